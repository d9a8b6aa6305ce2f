"""Clubs: members, co-organizers, bans, announcements, and where their news is posted."""
