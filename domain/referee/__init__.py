"""What follows from a declaration: a file for each step of the rules."""
