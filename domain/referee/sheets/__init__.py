"""What a unit, a squad or a zone has, and what is in force on it."""
