"""A forecast's figures, and their words."""
