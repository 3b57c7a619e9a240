"""What was typed comes back after any refusal, and a whisper arrives whole."""

import pytest

from service.app.play.declare import Declarations
from service.discord import endpoint
from service.errors import StoreAway
from service.store.database.sqlite import SQLite
from service.store.records.discord import MOST_UNSENT
from tests.service.discord.game import text_of
from tests.support.serving import until
from tests.support.table import adjust

EDIT, WITH_A_POST = "Edit and send again…", "End the breath with a post…"


def prose(letters, word="w"):
    """No two words are alike, and no format would leave its spaces and signs alone."""
    return "".join(f"{word}{n}*  " + "\n\n" * (n % 40 == 39) for n in range(letters))[: letters - 1] + "."


def arrives(reply, text):
    """Waits until the reply and its further messages hold every word of it."""
    return until(lambda: set(text.split()) <= set(text_of([reply, *reply.followups]).split()))


def last_entry(game):
    return game.gm.seat.history(game.log)[-1]


def change_the_field(game):
    game.gm.seat.declare(
        game.log, {"type": "ruling", "reason": "Rain", "effects": [adjust("oni", "energy", 1)]}
    )


@pytest.mark.both_stores
def test_a_long_post_that_the_field_has_overtaken_comes_back_and_waits_in_the_next_form(game):
    post = prose(2249)
    game.battle()
    form = game.one.open(game.one("turn"), WITH_A_POST)
    change_the_field(game)

    refusal = game.one.submit(form, post=post)
    assert refusal.text.startswith("Play has moved on") and arrives(refusal, post)
    game.server.restart()
    assert game.two.open(refusal, WITH_A_POST).values["post"] == ""
    game.one.fill_in(game.one.choose(refusal, "Reserve Parry"), WITH_A_POST)

    assert last_entry(game)["say"] == post
    assert game.one.open(game.one("turn"), WITH_A_POST).values["post"] == ""


@pytest.mark.parametrize("letters", [30, 2249, 6000])
def test_after_a_typo_the_line_is_corrected_and_the_post_goes_as_it_was_typed(game, letters):
    game.battle()
    refusal = game.one("do", actions="atack oni", post=(post := prose(letters)), dice="8 7")
    assert "atack oni" in refusal.text and arrives(refusal, post)

    again = game.one.fill_in(refusal, EDIT, actions="attack kappa")
    assert "That is entry 2" in game.one.fill_in(again, EDIT, actions="attack oni").text

    assert (last_entry(game)["say"], last_entry(game)["rolls"][0]["dice"]) == (post, [8, 7])


@pytest.mark.parametrize(
    ("command", "options", "mended"),
    [
        ("plan", {"steps": "atack nearest; end"}, {"steps": "attack nearest; end"}),
        ("dispute", {"roll": "9.9", "reason": prose(3000)}, {"roll": "2.1"}),
        ("undo", {"reason": prose(3000), "to": 99}, None),
        ("settle", {"roll": "2.1", "resolution": "upheld", "reason": prose(3000)}, None),
    ],
    ids=["plan", "dispute", "undo", "settle"],
)
def test_every_command_that_takes_words_hands_them_back(game, command, options, mended):
    game.battle()
    game.one("do", actions="check wisdom 9")
    refusal = game.two(command, **options)
    assert arrives(refusal, options.get("reason") or options["steps"])
    assert ("That is entry 3" in game.two.fill_in(refusal, EDIT, **mended or {}).text) == bool(mended)


def test_a_refused_whisper_stays_a_whisper_to_the_same_person(game):
    game.battle()
    late = game.stranger()
    refusal = game.one("whisper", post="The key is under the mat.", to=late.id)
    assert game.one.open(game.one("turn"), WITH_A_POST).values["post"] == ""
    seat = game.gm.seat.seat("Late")
    late("link", code=seat.post(f"/campaigns/{seat.campaign}/discord/code")["code"])

    game.one.fill_in(refusal, EDIT)

    assert (last_entry(game)["say"], last_entry(game)["to"]) == ("The key is under the mat.", [seat.id])


@pytest.mark.both_stores
def test_a_form_whose_kept_text_is_gone_hands_back_its_own_and_sends_nothing(game):
    game.battle()
    form = game.one.open(game.one("whisper", post="Psst", to=game.stranger().id), EDIT)
    for n in range(MOST_UNSENT):
        game.one("do", actions=f"typo {n}")

    refusal = game.one.submit(form, post="Psst, again")

    assert "Psst, again" in refusal.text and not refusal.buttons and game.state["seq"] == 1


def test_the_same_breath_sent_with_other_words_keeps_those_words(game):
    game.battle()
    panel = game.one("turn")
    forms = [game.one.open(panel, WITH_A_POST) for _ in range(2)]
    game.one.submit(forms[0], post="First.")
    game.one.fill_in(game.one.submit(forms[1], post="Second."), EDIT)
    assert last_entry(game)["say"] == "Second."


@pytest.mark.parametrize("trouble", ["no seat", "no encounter", "no store", "a bug"])
def test_where_nothing_can_be_kept_it_is_all_handed_back(game, monkeypatch, trouble):
    def fail(*arguments):
        raise StoreAway if trouble == "no store" else ZeroDivisionError

    if trouble != "no encounter":
        game.battle()
    person = game.stranger() if trouble == "no seat" else game.one
    interaction = person.command("do", post=(post := prose(6000)))
    with monkeypatch.context() as patch:
        if trouble in ("no store", "a bug"):
            patch.setattr(*((SQLite, "query") if trouble == "no store" else (Declarations, "declare")), fail)
        first = game.discord.deliver(interaction)["data"]["content"].replace("\\", "")
    further = game.discord.followups[interaction["token"]]
    until(lambda: set(post.split()) <= set(f"{first} {text_of(further)}".split()))


def test_a_whisper_that_comes_after_the_panel_is_shown_by_any_button(game):
    game.battle()
    panel = game.one("turn")
    game.gm("whisper", post="Look up.", to=game.one.id)

    assert "Look up." in game.one.choose(panel, "Reserve Parry").text
    assert "Look up." in game.one.press(panel, "End the breath").text
    until(lambda: "Look up." not in game.one("turn").text)
    assert "Look up." in game.one.press(game.one("turn"), "Whispers").text
    assert "Whispers" not in game.two("turn").buttons and "Look up." not in game.gm("turn").text


@pytest.mark.both_stores
def test_an_old_whisper_is_shown_whatever_was_written_since(game):
    game.battle()
    game.gm("whisper", post="Look up.", to=game.one.id)
    for n in range(40):
        game.one.seat.declare(game.log, say=f"On the pages, {n}.")
    assert "Look up." in game.one("turn").text


def test_long_whispers_arrive_whole_and_in_order_and_once(game):
    game.battle()
    whispers = [prose(10_000, word) for word in "ab"]
    for each in whispers:
        game.gm.seat.declare(game.log, say=each, to=[game.one.seat.id])

    first = game.one("turn")
    assert first.options and arrives(first, f"{whispers[0]} More whispers wait.")
    second = until(lambda: "entry 3:" in (reply := game.one("turn")).text and reply)
    assert arrives(second, whispers[1])
    until(lambda: "whispers in" not in game.one("turn").text)


def test_a_whisper_whose_end_did_not_reach_discord_comes_again(game, monkeypatch, caplog):
    monkeypatch.setattr(endpoint, "PAUSES", ())
    game.battle()
    game.gm("whisper", post=(whisper := prose(3000)), to=game.one.id)
    game.discord.script.append((502, "Bad Gateway"))
    game.one("do", post="Hm.")
    until(lambda: "did not reach Discord" in caplog.text)

    assert arrives(game.one("turn"), whisper)


def test_a_hidden_whisper_is_not_shown(game):
    game.battle()
    game.two("whisper", post="Rude words.", to=game.one.id)
    game.gm.seat.declare(game.log, {"type": "hide", "entry": 2})
    assert "Rude words." not in game.one("turn").text
