"""The map, movement, fear, and how a battle ends."""
