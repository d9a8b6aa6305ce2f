"""What replies are made of. Each field is listed by name, so nothing is sent by accident."""
