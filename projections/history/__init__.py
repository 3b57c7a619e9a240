"""The history: each entry, told as a story."""
