"""Squads and their orders."""
