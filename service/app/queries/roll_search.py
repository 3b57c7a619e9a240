"""Finding rolls through the index, so that only the entries which hold them are read."""

from collections.abc import Iterator
from functools import lru_cache

from domain.aggregates.rolls import Roll
from domain.log.state.encounter import Encounter
from domain.log.state.past import Past
from domain.log.state.timeline import Timeline
from projections.describe.wording import Names
from projections.history.story import rolls_in
from projections.rolls.roll_list import ListedRoll, listed
from service.store.logs.rolls import Position, RollFilter, RollIndex, RollRow

ENTRIES_AT_ONCE = 32


def search(
    index: RollIndex,
    head: Encounter,
    past: Past,
    name: Names,
    wanted: RollFilter,
    beyond: Position,
    latest_first: bool,
) -> Iterator[ListedRoll]:
    """Voided rolls too, each as it was settled."""
    timeline = past.timeline()

    @lru_cache(maxsize=1)
    def rolls_of(seqs: tuple[int, ...]) -> dict[tuple[int, str], Roll]:
        return {(entry.seq, roll.id): roll for entry in past.pick(seqs) for roll in rolls_in(entry)}

    for batch in index.candidates(head.log, head.seq, wanted, beyond, latest_first):
        rows = [
            row
            for row in (_standing(forms, timeline) for forms in batch)
            if wanted.outcome in (None, row.outcome) and (wanted.seats is None or row.seat in wanted.seats)
        ]
        for some in (rows[n : n + ENTRIES_AT_ONCE] for n in range(0, len(rows), ENTRIES_AT_ONCE)):
            rolls = rolls_of(tuple(sorted({row.seq for row in some})))
            for row in some:
                yield listed(rolls[row.seq, f"{row.drawn}.{row.number}"], row.seat or None, timeline, name)


def _standing(forms: list[RollRow], timeline: Timeline) -> RollRow:
    """Of several answers to one Fate prompt the live one counts, or the last if the roll itself is voided."""
    drawn = forms[0]
    live = [form for form in forms if not timeline.voided_by(form.seq)]
    return (forms if timeline.voided_by(drawn.seq) else live)[-1]._replace(seat=drawn.seat)
