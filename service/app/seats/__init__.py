"""Seats, and where their notices go."""
