"""Channels, and what they have yet to be sent."""
