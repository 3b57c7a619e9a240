"""The clock never shortens a wait."""

from datetime import timedelta

import pytest

from domain.log.format import chain
from tests.recorded.editions import old_table
from tests.support.exports import KEY, assert_sound, audit, export_of
from tests.support.table import (
    GM,
    ONE,
    START,
    TWO,
    act,
    attack,
    battle,
    elite,
    lord,
    modifier,
    pass_,
    rollback,
)

HOUR, WEEK = timedelta(hours=1), timedelta(days=7)


def clock(**change):
    return {"type": "clock", **change}


@pytest.fixture(params=[old_table, battle], ids=["edition 1", "latest"])
def table(request):
    """Hana's breath began at START, with an hour for it."""
    units = [
        lord("hana", finesse=2, seat=ONE.id, policy={}),
        lord("goro", finesse=1, seat=TWO.id),
        elite("oni"),
    ]
    return request.param(*units, deadline_seconds=3600)


def extended(table):
    table.declare(clock(extend_seconds=7 * 86_400))
    assert table.state.due == START + HOUR + WEEK
    return table


def test_a_pause_moves_an_extended_wait_on(table):
    extended(table).declare(clock(paused=True))
    table.now += WEEK - timedelta(minutes=1)
    table.declare(clock(paused=False))
    assert table.state.due == START + HOUR + 2 * WEEK


def test_an_extension_during_a_pause_counts(table):
    table.declare(clock(paused=True))
    table.declare(clock(extend_seconds=7 * 86_400))
    resumed = table.now
    table.declare(clock(paused=False))
    assert table.state.due == resumed + HOUR + WEEK


def test_a_shorter_deadline_begins_with_the_next_wait(table):
    table.declare(clock(deadline_seconds=60))
    assert table.state.due == START + HOUR
    table.declare(pass_("hana"), seat=ONE)
    assert table.state.due == table.now


def test_switching_the_clock_off_drops_the_promise(table):
    extended(table).declare(clock(deadline_seconds=0))
    table.declare(clock(deadline_seconds=60))
    assert table.state.due == table.now


def test_an_extension_outlasts_a_rollback_and_a_question(table):
    extended(table).rule(modifier("oni", "defense", 1))
    table.declare(rollback(2))
    assert table.state.due == START + HOUR + WEEK
    table.declare(attack("hana", "oni"), dice=[9, 3], seat=ONE)
    assert table.state.due < table.now + HOUR
    table.answer("decline", seat=ONE)
    assert table.state.due == START + HOUR + WEEK


def test_an_extension_outlasts_an_import(table):
    state = extended(table).state
    checkpoint = chain.signed(state.log, state.seq, state.hash, KEY)
    table.write(lambda scribe: scribe.take_in(GM, checkpoint))
    assert table.state.due == START + HOUR + WEEK


def test_a_seat_that_is_handed_a_unit_gets_a_whole_wait_even_if_it_is_away(table):
    table.now = START + HOUR
    table.write(lambda scribe: scribe.time_out())
    assert (table.turn, table.state.table.away) == ("goro", (ONE.id,))
    table.now = handed = table.state.due - timedelta(seconds=1)
    table.declare(act("assign", "goro", seat=ONE.id))
    assert (table.turn, table.state.due) == ("goro", handed + HOUR)
    table.now = handed + HOUR
    table.write(lambda scribe: scribe.time_out())
    assert_sound(table)


def test_handing_over_another_unit_buys_no_time(table):
    table.declare(act("assign", "goro", seat=ONE.id))
    assert table.state.due == START + HOUR


def test_a_default_before_the_promised_end_is_unsound_from_edition_2(table):
    table.declare(clock(deadline_seconds=1))
    table.write(lambda scribe: scribe.time_out())
    assert audit(export_of(table)).verdict == ("sound" if table.state.field.edition == 1 else "unsound")
