"""Seats that their coaches' own programs play, at open tables."""
