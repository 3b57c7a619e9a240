"""The ruleset as data: its numbers, its content and the effects that content is made of."""
