"""What follows from a declaration: a file for each step of the rules."""

from domain.referee.editions import first, second

# Whoever imports any rule has its older forms too.
OLD_EDITIONS = (first, second)
