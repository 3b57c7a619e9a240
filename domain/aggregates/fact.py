"""What all facts have in common."""

from domain.words import Value


class Fact(Value, kw_only=True, tag_field="type"):
    """Something that happened to one aggregate. The referee fills in which, as it records the fact."""

    aggregate: str = ""
    id: str = ""
