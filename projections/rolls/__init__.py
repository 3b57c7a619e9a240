"""Rolls, their disputes, and luck."""
