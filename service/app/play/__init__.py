"""Writing to an encounter's log."""
