"""Whether any game has a dull way to win: `python -m benchmarks.balance`."""
