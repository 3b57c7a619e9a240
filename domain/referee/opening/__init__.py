"""Opening an encounter, and bringing somebody onto its field."""
