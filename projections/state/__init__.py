"""An encounter's state as a seat sees it."""
