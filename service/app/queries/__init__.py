"""Reading an encounter."""
