"""The reader's language, and what things are called in it."""
