"""Abilities, cues, actions and rolls in words."""
