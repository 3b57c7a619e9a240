"""The rules and the log. Pure: no I/O, clock or randomness of its own."""
