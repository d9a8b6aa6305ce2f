"""Everything that writes. A service locks, checks, writes, and only then sends tasks."""
