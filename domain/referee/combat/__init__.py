"""Attacks, defences and maneuvers."""
