"""Seasons: a club's tables or cups on a schedule, with points and a champion."""
