"""What abilities, cues and rulings are made of, and what they cost."""
