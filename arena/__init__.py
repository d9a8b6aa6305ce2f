"""The rules of every game: pure, deterministic, and unaware of who is playing."""
