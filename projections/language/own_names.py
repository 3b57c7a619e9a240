"""The names that a table has given its own things in each language."""

from collections.abc import Iterable

from domain.aggregates.field import Field
from domain.campaign.roster import Campaign
from domain.rules.rulebook import name_of
from domain.rules.stock import STOCK
from domain.words import Translations, titled
from projections.language.i18n import use_names


def use_names_of(field: Field) -> None:
    """For the rest of the request, `named` and `translated` know them."""
    shelves = (getattr(field.rules, section) for section in STOCK)
    given = [
        (name_of(shelf, id), item.names) for shelf in shelves for id, item in shelf.items() if item.names
    ]
    if field.battle or field.duel:
        given += [(each.name, each.names) for each in field.zones.values() if each.names]
        given += [(each.name, each.names) for each in field.units.values() if each.names]
        given += [(each.name, each.names) for each in field.squads.values() if each.names]
    use_names(tuple(given))


def use_names_at(campaign: Campaign) -> None:
    use_names(tuple(_given_at(campaign)))


def _given_at(campaign: Campaign) -> Iterable[tuple[str, Translations]]:
    for section in STOCK:
        for id, item in campaign.house_rules.get(section, {}).items():
            if item.get("names"):
                yield item.get("name") or titled(id), Translations(**item["names"])
    for id, member in campaign.members.items():
        if member.sheet.names:
            yield member.sheet.name or id, member.sheet.names
