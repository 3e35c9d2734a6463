"""Numbers that do not round, all built on Python's integers."""
