"""The campaign roster: what outlives an encounter."""
