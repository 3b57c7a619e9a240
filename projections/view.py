"""What all read models have in common."""

from domain.words import Value


class View(Value, omit_defaults=False):
    """A read model as the API gives it: every field is always there."""
