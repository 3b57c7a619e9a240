"""The crawl's checks can fail."""

import httpx
import jinja2
import pytest

from domain.aggregates.table import Hidden
from service.web.rendering import templates
from tests.service.crawl import kinds, scenes
from tests.service.crawl.crawler import READERS, Crawler
from tests.service.crawl.flaws import flaws_in
from tests.service.crawl.tables import Campaign
from tests.service.crawl.undefined import undefined_in
from tests.service.web.browsing import Page
from tests.support.serving import Server


def flaws_of(html, language):
    page = Page(httpx.Response(200, text=html, request=httpx.Request("GET", "/")))
    return {*flaws_in(page, language, {"ally-rear"})}


@pytest.mark.parametrize(
    ("html", "flaw"),
    [
        ("<p>Held by None.</p>", "a Python value"), ("<dd>None</dd>", "a Python value"),
        ('<a href="/rolls/None">Roll</a>', "a Python value"), ("<p>[&#39;hana&#39;]</p>", "a Python value"),
        ("<p>Seat(id=1)</p>", "a Python value"), ("<p>{{ name }}</p>", "a template's leftovers"),
        ("<p>%(name)s falls.</p>", "a template's leftovers"), ("<p>A &amp;amp; B</p>", "a template's leftovers"),
        ("<p>It touches ally-rear.</p>", "a raw id"), ('<p title="unit_types.kappa">A</p>', "a raw id"),
        ("<p>Played by 0279a1b2c3d4e5f6.</p>", "a raw id"), ("<p>Hana () falls.</p>", "a gap"),
        ("<p><b>Ikkiuchi</b> , sparring</p>", "a gap"), ("<label> </label>", "an empty label"),
        ('<button aria-label="">×</button>', "an empty label"), ("<select></select>", "an empty menu"),
        ('<select><option value="">—</option></select>', "an empty menu"), ("<p>1 Veterans</p>", "bad grammar"),
        ("<p>Spears&#39;s guard</p>", "bad grammar"),
    ],
)  # fmt: skip
def test_each_flaw_is_found(html, flaw):
    html = html.replace("<select", '<form><select name="a"')
    assert {each for each, _ in flaws_of(html, "en")} == {flaw}


def test_english_is_found_wherever_a_reader_meets_it():
    html = '<p title="Tip">GMの<code>verify</code> and</p><textarea placeholder="Name" aria-label="Said">'
    assert flaws_of(html, "ja") == {("English", each) for each in ("Tip", "and", "Name", "Said")}
    assert flaws_of("<p>부상 ハナ</p>", "ko") == {("Japanese", "ハナ")}
    assert flaws_of("<p>부상 ハナ</p>", "ja") == {("Korean", "부상")}


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("{{ given }}{{ maybe | default(1) }}{% if given %}{% set own = 1 %}{% endif %}{{ own }}", None),
        ("{% if false %}{{ zones }}{% endif %}", "page: zones"),
        ('{% import "part" as part with context %}{{ part.outer() if false }}', "part: zones"),
        ('{% import "part" as part with context %}{{ part.gone() if false }}', "page: part's gone"),
        ('{% extends "layout" %}', "layout: zones"),
        ("{% if false %}{{ given | wrong }}{% endif %}", "page: wrong"),
        ('{{ _("%(name)s falls.", unit=given) if false }}', "page: %(name)s"),
    ],
)
def test_what_is_undefined_is_found_in_a_branch_that_is_never_taken(source, found):
    part = "{% macro outer() %}{{ inner() }}{% endmacro %}{% macro inner() %}{{ zones }}{% endmacro %}"
    loader = jinja2.DictLoader({"page": source, "part": part, "layout": "{{ zones if false }}"})
    assert undefined_in(templates.overlay(loader=loader), "page", {"given"}) == {found} - {None}


def test_an_undefined_name_is_an_error_on_a_page():
    with pytest.raises(jinja2.UndefinedError):
        templates.from_string("{{ zones }}").render()


def test_the_crawl_finds_a_page_that_fails_and_a_kind_that_it_has_not_reached(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "projections.zones.ZoneView.leads_to", property(lambda zone: jinja2.StrictUndefined())
    )
    server = Server(str(tmp_path / "battlelog.db"))
    try:
        crawler, campaign = Crawler(server), Campaign(server, lambda table: None)
        crawler.take_seats(campaign.tokens)
        crawler.crawl(here := f"/encounters/{scenes.ground(campaign).id}/rolls", within=here)
    finally:
        server.stop()
    assert [*crawler.flaws] == [("status 500", "/encounters/{id}/rolls/{roll}")]
    missed = kinds.every_kind(with_the_campaigns_log=False) - crawler.reached[READERS[0]]
    assert {"roll for breakthrough", f"fact {Hidden.__name__}", "prompt fate"} <= missed
    assert "roll for forced_charge" not in missed
