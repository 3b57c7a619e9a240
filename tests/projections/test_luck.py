import random
from collections import Counter

from projections.language.names import Names
from projections.rolls.luck import luck_from


def verdicts(*seats):
    tally = {f"seat-{n}": Counter(map(sum, throws)) for n, throws in enumerate(seats)}
    return luck_from(tally, [], Names({})).seats


def test_a_few_rolls_say_nothing():
    assert verdicts([(1, 1)] * 9)[0].verdict == "too-few"


def test_a_losing_streak_among_fair_rolls_is_ordinary():
    seat = verdicts([(2, 3)] * 6 + [(5, 6), (9, 3), (8, 7), (2, 6)] * 8)[0]
    assert (seat.verdict, seat.mean, seat.usual_mean) == ("ordinary", 10.47, (9.7, 12.3))
    assert next(each for each in seat.totals if each.total == 11).expected == 3.8


def test_loaded_dice_are_remarkable():
    assert verdicts([(3, 4)] * 40)[0].verdict == "remarkable"


def test_about_one_fair_table_in_a_hundred_hears_anything_else_than_ordinary():
    dice = random.Random(1)
    tables = (
        verdicts(*([(dice.randint(1, 10), dice.randint(1, 10)) for _ in range(30)] for _ in range(5)))
        for _ in range(500)
    )
    assert sum(any(seat.verdict != "ordinary" for seat in table) for table in tables) <= 10
