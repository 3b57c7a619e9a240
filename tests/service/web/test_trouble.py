"""A failure on a page is a page, which hands back what was typed."""

import pytest

from service.http import queues
from tests.service.web.browsing import Browser
from tests.support.table import act, elite, lord

POST = "Hana draws <b>her</b> blade.\n二行目"


def fail(*args):
    raise KeyError("a marker")


def is_a_page(page, status):
    headers = page.response.headers
    assert (page.status, headers["content-type"]) == (status, "text/html; charset=utf-8")
    assert (
        "default-src 'none'" in headers["content-security-policy"] and headers["cache-control"] == "no-store"
    )
    return "marker" not in page.html


def hands_back(page):
    return "readonly>Hana draws &lt;b&gt;her&lt;/b&gt; blade.\n二行目</textarea>" in page.html


def test_a_breakthroughs_page_shows_the_zones_behind_its_number(server, gm):
    log = gm.battle(lord("hana", zone="core"), elite("oni", zone="enemy-front"))
    gm.declare(log, act("move", "hana", to="enemy-front"), dice=[9, 8], fate="never")
    page = Browser(server, gm).open(f"/encounters/{log}/rolls/2.1")
    assert page.status == 200 and "Breakthrough" in page.text and "dispute" in page.forms
    assert "Enemy Front: ally 0" in page.text and "Leads to Ally Front, Enemy Rear" in page.text


def test_an_unexpected_failure_is_a_page_in_the_seats_language(server, ford, monkeypatch):
    hana = ford.hana
    hana.send("PUT", f"/campaigns/{hana.campaign}/seats/{hana.id}/language", {"language": "ja"})
    monkeypatch.setattr("service.web.display.drawing.map_for", fail)
    page = Browser(server, hana).open(ford.url)
    assert is_a_page(page, 500) and '<html lang="ja">' in page.html and "server" not in page.text


@pytest.mark.parametrize(
    "broken",
    ["service.web.pages.breath.declared_in", "service.web.visit.Visit.go", "service.web.routing._allowance"],
    ids=["before it is stored", "after it is stored", "before it is read"],
)
def test_a_form_that_met_a_failure_can_be_sent_again_and_acts_once(server, gm, ford, monkeypatch, broken):
    browser = Browser(server, ford.hana)
    browser.open(ford.url)
    with monkeypatch.context() as patch:
        patch.setattr(broken, fail)
        page = browser.send("turn-form", {"say": POST})
    assert is_a_page(page, 500) and hands_back(page)
    browser.do("again")
    assert [each["say"] for each in gm.history(ford.log)[1:]] == [POST]


def test_a_form_that_found_no_turn_in_the_queue_is_handed_back(server, ford, monkeypatch):
    browser = Browser(server, ford.hana)
    browser.open(ford.url)
    monkeypatch.setattr(queues, "MAX_QUEUED", 0)
    page = browser.send("turn-form", {"say": POST})
    assert is_a_page(page, 429) and hands_back(page) and "again" in page.forms
    assert ford.hana.send("GET", f"/encounters/{ford.log}/state").json()["code"] == "rate-limited"


def test_a_revoked_seat_gets_its_post_back(server, gm, ford):
    browser = Browser(server, ford.hana)
    browser.open(ford.url)
    gm.send("DELETE", f"/campaigns/{gm.campaign}/seats/{ford.hana.id}").raise_for_status()
    page = browser.send("turn-form", {"say": POST})
    assert is_a_page(page, 401) and hands_back(page) and "again" not in page.forms


def test_another_site_cannot_put_its_words_on_the_page(server, ford):
    page = Browser(server, ford.hana).post(ford.url, {"say": "A marker"}, **{"Sec-Fetch-Site": "cross-site"})
    assert is_a_page(page, 403)
