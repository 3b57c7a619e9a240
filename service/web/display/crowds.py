"""On a crowded field, a page spells out the abilities and modifiers of only a few. A link leads to each other's."""

from projections.state.state import SquadView, StateView, UnitView

ROOM = 40_000  # characters


def spelled_out(state: StateView, about: str | None) -> set[str]:
    """Whoever was asked `about` and whoever has the breath, and then as many as there is room for."""
    everyone: dict[str, UnitView | SquadView] = {**state.units, **state.squads}
    found, room = {id for id in (about, state.turn) if id}, ROOM
    for id, who in everyone.items():
        size = sum([80 + len(each.text) for each in who.abilities]) + sum(
            [80 + len(each) for each in who.effects]
        )
        size += 40 * len(who.pools)
        if size <= room and (size or "abilities" not in state.left_out):
            found.add(id)
            room -= size
    return found
