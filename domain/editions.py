"""The editions of the referee, and every flag by which they differ.

An encounter keeps for life the edition that opened it. Where a rule has changed, it asks a flag here.
"""

from typing import cast

from msgspec import Meta

LATEST = 3
# On a field that an earlier edition does not have. A struct says `since = 2`. See `domain/additions.py`.
SINCE_2 = Meta(extra={"since": 2})
SINCE_3 = Meta(extra={"since": 3})

# Words that were added to lists which edition 1 has.
WORDS_SINCE = dict.fromkeys(
    (
        "all_rolls", "saves", "damage", "damage_taken", "pierce", "direct", "critical_window", "range", "count",
        "move_cost", "order_cost", "maneuver_cost", "reserve_cost", "improvise_cost", "armor", "roll", "squad_attacks",
        "stunned", "undying", "immune", "unerring", "untargetable", "gravely-wounded", "withdrawn", "object",
        "interlude", "test",
    ),
    2,
)  # fmt: skip


def since(number: int) -> bool:
    return cast(bool, property(lambda edition: edition >= number))


class Edition(int):
    # Content that is renamed is still known to `remedies` and `clear` by the name that it had.
    renames_are_harmless = since(2)
    # Whatever content states has its effect: `lulls` alone, `wounds: 0`, `each` in `always`, a defence's `cost`
    # and `on_hit`, any modifier on a zone, `where` and `against` on any modifier.
    all_that_is_stated_counts = since(2)
    # Dropping a Stance ends what it laid on anybody, but for conditions that have a time of their own.
    stances_end_whole = since(2)
    # Gold or Fate that a Kata takes from its user must be there to take.
    kata_pay_in_full = since(2)
    # The effects of one entry are counted, and lapse past a budget.
    effects_have_a_budget = since(2)
    # A sheet may name skills that are no technique, and a plan's test may name a zone alone.
    skills_have_names = since(2)
    # In a duel each keeps the side on their sheet, and the other takes the side that is left.
    duelists_keep_their_side = since(2)
    # The log says so when a rollback takes away what a request was about.
    lapsed_requests_are_told = since(2)
    # A default is sound only after the whole wait that was promised. In any edition, none is made sooner.
    promised_waits_are_verified = since(2)
    # Undoing a ruling in the middle of a correction leaves the same turns to be played again.
    corrections_outlast_undo = since(2)
    # Only a Blockade Breakthrough passes a blockade: neither Wind Blade nor a Forced Charge does.
    blockades_stop_all = since(2)
    # Whoever passes a survival check is gravely wounded, and anybody felled in an ikkiuchi makes one.
    survival_is_by_the_book = since(2)
    # Before a lord, coming late costs Regard.
    lateness_costs_regard = since(2)
    # A commander may order all squads at once, or have one drop its Stance. Each Kata's own limit is counted.
    orders_are_complete = since(2)
    # Every event is offered to the cues, and the first entry commits to secrets, whether there are any or not.
    keeps_secrets = since(2)
    # A plan may aim at the nearest or the weakest, and takes the half-step that opens a level duel.
    plans_look_around = since(2)
    # A player's own undo does not stand in the way of their next.
    undo_goes_step_by_step = since(2)
    # One attribute, skill or policy on a sheet leaves the others of its type and roster entry, in a duel too.
    # A squad has its type's name.
    sheets_inherit_in_full = since(3)
    # An effect counts for more towards the budget by the tests that it judges, and so does an aura towards the load.
    tests_count_as_work = since(3)
    # A replay of heavy entries stops early, and another goes on from there.
    replays_go_in_parts = since(3)
    # A dispute is closed only with an outcome that is true, and opens again if a rollback makes it untrue.
    outcomes_of_disputes_are_true = since(3)
    # Whoever may see a secret check may dispute it.
    secret_checks_are_disputed = since(3)
    # A body says that its post is a whisper, so no other post can be left out unnoticed.
    whispers_are_marked = since(3)
    # Secret cues fire in the order in which they were written, and not by their ids.
    secrets_keep_their_order = since(3)
    # Setting a unit's conduct in its policies ends one that it was given for the round.
    policies_take_over = since(3)
    # A summons that fails goes to the GM at once, and not as one more effect with its reason in English.
    failed_summons_go_to_the_gm = since(3)
    # Facts hold messages, and not their English.
    logs_store_messages = since(3)
