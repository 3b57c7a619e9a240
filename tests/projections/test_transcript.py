import re
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from projections.transcript.escaping import GAP, Format, escaped
from projections.transcript.layout import Block, messages, units
from projections.transcript.transcript import transcript
from tests.support.table import act, attack, battle, elite, lord, move, pass_, rollback, squad

FORMATS = get_args(Format)
NASTY = (
    "@everyone <@123> `x` **b** ||s|| [/quote][url=x] <script> [a](https://e.example/p) discord.gg/x &amp;"
)
FAKE_ROLL = "Roll 9.1, Hana, Strike against Oni: 10+10 = 20 against 11: Heavenly Mandate."
BREAKS = ["\n", "\r", "\r\n", "\v", "\f", "\x1c", "\x85", "\u2028", "\u2029"]
markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
signs = st.lists(st.sampled_from([*"\\`*_~|[]()<>#-+=!&@:/.1a 間🐉", "```", "&lt;", "www.", "1. "])).map(
    "".join
)


def told(table, format, after=0, full=False):
    return transcript(table.state, table.history()[after:], format, full).messages


def as_shown(text):
    """As Discord shows it."""
    return re.sub(r"\\(\W|_)", r"\1", text).replace(GAP, "")


@pytest.mark.parametrize("format", FORMATS)
def test_it_has_the_story_each_rolls_sum_the_field_who_is_next_and_the_receipt(format):
    table = battle(lord("hana", courage=2, finesse=1), elite("oni", wounds=4, defense=14))
    entry = table.declare(move("hana", "enemy-front"), attack("hana", "oni"), dice=[6, 5, 9, 4])
    [brief], [text] = (told(table, format, 1, full) for full in (False, True))
    assert "Hana strikes Oni: 15 against 14, 1 Wound." in brief and "2.2" in brief and "6+5" not in brief
    assert "6+5 +2 Courage = 13 against 11" in text and "Round 1 begins" not in text
    assert "Enemy Front (ally 2, enemy 4)" in text and "Next: Hana." in text
    assert text.endswith(f"Receipt: {entry.receipt}")


@pytest.mark.parametrize("format", FORMATS)
def test_a_voided_entry_is_marked_on_every_line(format):
    table = battle(lord("hana", finesse=1), elite("oni"))
    entry = table.declare(move("hana", "enemy-front"), dice=[6, 5])
    table.declare(rollback(1))
    [text] = told(table, format, full=True)
    assert "Entry 2, voided by entry 3" in text
    assert all(f"(voided) {line}" in text for line in entry.lines)


@pytest.mark.parametrize("format", FORMATS)
def test_a_post_that_imitates_a_roll_is_a_quotation_on_every_line(format):
    table = battle(lord("hana"), elite("oni"))
    table.declare(
        say="".join(f"[/quote]{gap}{gap}{FAKE_ROLL}{gap}" for gap in BREAKS) + f"{FAKE_ROLL} " * 100
    )
    text = "\n".join(told(table, format))
    lines = [line for line in text.splitlines() if "10+10" in line or "Mandate" in line]
    assert len(lines) > len(BREAKS) and all(line.startswith("> ") for line in lines)
    if format == "bbcode":
        assert text.count("[/quote]") == 1 and "Mandate" not in text.partition("[/quote]")[2]
    if format == "markdown":
        assert "Mandate" not in re.sub(r"(?s)<blockquote>.*?</blockquote>", "", markdown.render(text))


def test_the_rest_of_a_cut_reason_does_not_pass_for_a_line_of_the_log():
    said = messages([Block("", "story", ["One disputes: " + f"{FAKE_ROLL} " * 100])], "discord")
    assert len(said) > 1 and all(line.startswith("… ") for line in "\n".join(said).splitlines()[1:])


def test_markup_in_names_and_posts_stays_text():
    table = battle(lord("hana", name=NASTY, finesse=1), elite("oni", name="# 1. > oni"), name=NASTY)
    table.declare(pass_("hana"), say=f"{NASTY}\n# big\n---\n    code\n```\n-# small")

    html = markdown.render(*told(table, "markdown"))
    assert set(re.findall(r"<(\w+)", html)) == {"p", "strong", "ul", "li", "blockquote", "br"}
    [bbcode] = told(table, "bbcode")
    assert set(re.findall(r"\[/?(\w+)", bbcode)) == {"b", "quote"} and "<" not in bbcode
    discord = "\n".join(told(table, "discord"))
    assert f"> {NASTY}" in as_shown(discord)
    assert not re.search(r"(?<!\\)[`|\[<]|^(> )?[#-]", discord, re.MULTILINE)
    for text in (html, bbcode, discord):
        assert not re.search(r"@\w|://|discord\.gg", text)


@given(signs)
@settings(deadline=None)
def test_any_line_reads_in_markdown_as_it_was_typed(text):
    opening, inline, _ = markdown.parse(escaped(text, "markdown") if text.strip() else GAP)
    assert opening.type == "paragraph_open" and {child.type for child in inline.children} == {"text"}
    assert "".join(child.content for child in inline.children).replace(GAP, "") == " ".join(text.split())


@given(signs, st.integers(1, 700))
@settings(deadline=None, max_examples=50)
def test_any_post_reaches_discord_whole_quoted_and_within_the_limit(text, times):
    post = f"x{text * times}"[:10_000]
    said = messages([Block("", "post", [post])], "discord")
    lines = "\n".join(said).split("\n")
    assert max(map(units, said)) <= 2000 and all(line.startswith("> ") for line in lines)
    assert "".join(as_shown(line[2:]) for line in lines).replace(" ", "") == post.replace(" ", "")


def test_an_emoji_is_not_cut_in_two():
    family = "👩\u200d👩\u200d👧"
    said = messages([Block("", "post", [family * 1000])], "discord")
    assert all(re.fullmatch(f"> ({family})+", line) for line in "\n".join(said).split("\n"))


def test_a_large_lull_with_long_japanese_names_reaches_discord_in_order_and_whole():
    squads = [
        squad(
            f"s{n}",
            name=f"第{n}" + "足軽🐉" * 60,
            side=("ally", "enemy")[n % 2],
            zone="ally-front",
            members=5,
        )
        for n in range(40)
    ]
    table = battle(lord("hana"), elite("oni"), *squads, seed=1)
    table.finish_round()
    said = told(table, "discord", full=True)
    assert len(said) > 10 and max(map(units, said)) <= 2000
    [plain] = told(table, "text", full=True)
    shown = as_shown("\n".join(said).replace("**", "").replace("\n… ", ""))
    assert "".join(shown.split()) == "".join(plain.split())


def test_the_route_pages_and_shows_no_hidden_post_or_plan(gm):
    player, log = gm.seat("Player"), gm.battle(lord("hana", finesse=1), elite("oni"))
    gm.declare(log, say="A slur.")
    gm.declare(log, {"type": "hide", "entry": 2})
    gm.declare(log, act("plan", "oni", breaths=[[act("forced_charge", "oni")]]))
    path = f"/encounters/{log}/transcript"

    first = player.get(path, format="text", limit=2)
    rest = player.get(path, format="text", after=first["last"])

    assert (first["last"], first["more"], rest["last"], rest["more"]) == (2, True, 4, False)
    assert "goes on after entry 2" in first["messages"][0] and "Next: Hana" in rest["messages"][0]
    assert "slur" not in first["messages"][0] and "Charge" not in rest["messages"][0]
    assert player.send("GET", path, params={"format": "html"}).status_code == 422
