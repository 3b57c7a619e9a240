from itertools import combinations
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from domain.referee.battle import maps
from domain.setups import MapSheet
from service.web.display.drawing import draw, fitted


def zone(links, occupants=0, kind="open", side=None):
    return SimpleNamespace(links=links, occupants=["someone"] * occupants, kind=kind, side=side)


def test_the_default_map_runs_from_the_enemys_rear_to_ones_own():
    boxes = draw(
        {each.id: zone(each.links, 0, each.kind, each.side) for each in maps.drawn(MapSheet())}
    ).boxes
    assert sorted(boxes, key=boxes.get) == [
        "enemy-rear",
        "enemy-front",
        "ally-front",
        "ally-rear",
        "core",
        "flank",
    ]


@given(
    st.lists(st.integers(0, 9), min_size=1, max_size=12),
    st.sets(st.frozensets(st.integers(0, 11), min_size=2, max_size=2)),
)
def test_any_map_is_drawn_whole_and_without_overlap(crowds, links):
    links = {link for link in links if max(link) < len(crowds)}
    drawn = draw({
        str(n): zone([str(other) for link in links if n in link for other in link - {n}], crowd)
        for n, crowd in enumerate(crowds)
    })  # fmt: skip
    assert (len(drawn.boxes), len(drawn.links)) == (len(crowds), len(links))
    for box in drawn.boxes.values():
        assert box.y >= 0 and box.y + box.height <= drawn.height and box.x + box.width <= drawn.width
    for upper, lower in combinations(sorted(drawn.boxes.values()), 2):
        assert upper.x != lower.x or upper.y + upper.height < lower.y


def test_a_wide_letter_takes_the_room_of_two():
    assert (fitted("hungry ghosts", 90), fitted("餓鬼の群れと川の主", 90)) == (
        "hungry ghosts",
        "餓鬼の群れと…",
    )
