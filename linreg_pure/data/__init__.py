"""Every container that holds data in memory, turned into checked columns."""
