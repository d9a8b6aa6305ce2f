"""The arena and `simulate`, each measured as a ratio within one run."""
