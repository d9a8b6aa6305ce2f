"""Emails about seats and tables, and posts of a club's news."""
