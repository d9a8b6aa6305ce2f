"""The tests that every game must pass. They ship, so that a game's own package can run them."""
