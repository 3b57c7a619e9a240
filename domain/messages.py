"""Marks the referee's own words for translation.

They stay English here, since a log stores some of them. `projections.i18n.translated` finds them again for a reader.
"""


def message(template: str, /, **values: object) -> str:
    """A whole sentence with named values: `message("%(name)s has no plan.", name=unit.name)`."""
    return template % values


def N_(template: str) -> str:
    """For a table of phrases, which are translated where they are used."""
    return template


def shipped(text: str) -> str:
    """A name or a text of the samples. `projections.i18n.named` finds it again."""
    return text


# Released logs store these, so they stay in the catalogues.
REWORDED = (
    N_("%(name)s has no %(word)s technique '%(id)s', only: %(list)s."),
    N_(
        "%(name)s has spent %(spent)s of a Breath Limit of %(most)s, and %(label)s costs %(cost)s."
        " End the breath, or add overload: true."
    ),
)
