"""Playing with nothing at stake: sparring, and practice tables."""
