"""Cups: one entry list, drawn into heats that lead to a final."""
