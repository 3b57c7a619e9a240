"""The logs, and what is derived from them."""
