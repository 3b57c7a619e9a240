"""A seat's own language, and that of the table's channels."""

import re

import pytest

from projections.language.i18n import reading_in
from service.languages import spoken
from service.store.store import Store
from service.web.rendering import templates
from tests.service.web.browsing import Browser
from tests.support.serving import battlelog, new_campaign
from tests.support.table import elite, lord


def own(seat):
    return f"/campaigns/{seat.campaign}/seats/{seat.id}/language"


def choose(client, path, code):
    return client.send("PUT", path, {"language": code})


def language_of(page):
    return re.search('<html lang="(.*?)"', page.html)[1]


@pytest.mark.both_stores
def test_a_choice_is_kept_until_it_is_withdrawn(gm):
    player = gm.seat("Player")
    assert player.get(own(player)) == {"language": None}
    for code in ("ja", "ko", None):
        assert choose(player, own(player), code).json() == {"language": code} == gm.get(own(player))
    assert choose(player, own(player), "fr").json()["field"] == "language"


def test_only_the_gm_chooses_for_others(gm):
    player, table = gm.seat("Player"), f"/campaigns/{gm.campaign}/language"
    assert [choose(player, path, "ja").status_code for path in (own(gm), table)] == [403, 403]
    assert [choose(gm, path, "ko").status_code for path in (own(player), table)] == [200, 200]
    assert [gm.get(path)["language"] for path in (own(player), table, own(gm))] == ["ko", "ko", None]


@pytest.mark.parametrize(("code", "letters"), [("ja", "[ぁ-ん]"), ("ko", "[가-힣]"), ("en", "^[ -~]+$")])
def test_the_seats_choice_goes_before_what_a_call_accepts(gm, code, letters):
    player = gm.seat("Player")
    choose(player, own(player), code)
    refusal = player.send("GET", own(gm), headers={"Accept-Language": "ko" if code == "ja" else "ja"}).json()
    assert refusal["code"] == "forbidden" and re.search(letters, refusal["detail"])


def test_a_browser_reads_each_campaign_in_the_language_of_its_seat_there(server, gm):
    other, log = new_campaign(server), gm.battle(lord("hana"), elite("oni"))
    browser = Browser(server, gm, other)
    browser.http.headers["Accept-Language"] = "ko-KR,en;q=0.5"
    browser.open(f"/campaigns/{gm.campaign}/seat")
    assert "言語を保存しました" in browser.do("own-language", {"language": "日本語"}).text
    paths = (
        f"/encounters/{log}",
        f"/campaigns/{gm.campaign}/roster/nobody",
        "/",
        f"/campaigns/{other.campaign}",
    )
    assert [language_of(browser.open(path)) for path in paths] == ["ja", "ja", "ja", "ko"]
    browser.open(f"/campaigns/{gm.campaign}/seat")
    assert "언어를 저장했습니다" in browser.do("own-language", {"language": ""}).text
    browser.do("table-language", {"language": "日本語"})
    assert server.core.store.seats.language_of(gm.campaign) == "ja" and language_of(browser.page) == "ko"


@pytest.mark.both_stores
def test_a_backup_keeps_the_choices(own_server, new_db, tmp_path):
    gm, file, db = new_campaign(own_server), str(tmp_path / "backup"), new_db()
    choose(gm, own(gm), "ja")
    choose(gm, f"/campaigns/{gm.campaign}/language", "ko")
    for command in (["backup", file, "--db", own_server.db], ["restore", file, "--db", db]):
        battlelog(*command)
    store = Store(db)
    assert [store.seats.language_of(each) for each in (gm.id, gm.campaign)] == ["ja", "ko"]
    store.close()


def test_a_template_keeps_nothing_of_its_first_readers_language():
    template, said = templates.from_string('{{ "lord" | word }}'), []
    for code in ("ja", "ko", "en"):
        with reading_in(spoken(code)):
            said.append(template.render())
    assert said == ["将", "장", "Lord"]
