import re

from tests.service.web.browsing import Browser
from tests.support.serving import ADMIN, Client, Server, new_campaign


def link_on(page):
    return re.search(r"/join/\w+", page.html)[0]


def test_a_link_becomes_a_cookie_and_leaves_the_address_bar(server, gm):
    page = Browser(server).open(f"/join/{gm.token}")
    cookie = next(
        each for each in page.response.history[0].headers.get_list("set-cookie") if gm.token in each
    )
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and "Secure" not in cookie
    assert gm.token not in page.url + page.html
    assert "You are seated as GM." in page.text


def test_cookies_are_secure_behind_https(tmp_path):
    server = Server(str(tmp_path / "battlelog.db"), public_url="https://table.example")
    try:
        cookies = server.http.get(f"/join/{new_campaign(server).token}").headers.get_list("set-cookie")
    finally:
        server.stop()
    assert cookies and all("Secure" in cookie for cookie in cookies)


def test_a_wrong_link_leaves_the_address_bar_too(server):
    page = Browser(server).open(f"/join/{ADMIN}")
    assert page.status == 401 and ADMIN not in page.url + page.html


def test_one_browser_holds_seats_in_several_campaigns(server, gm, ford):
    browser = Browser(server, new_campaign(server, "The snow war"), ford.hana)
    assert {"The snow war", "The river war", "It is Hana's breath."} <= set(
        re.findall("The \\w+ war|It is Hana's breath.", browser.open("/").text)
    )
    assert "Seated as Hana's player" in browser.open(ford.url).text


def test_another_seats_link_replaces_the_seat_only_when_asked_to(server, gm, ford):
    browser = Browser(server, gm, ford.hana)
    assert "Stay as GM" in browser.page.text and f"/join/{gm.token}" in browser.page.html
    assert "Seated as GM" in browser.open("/").text
    browser.open("/join")
    assert "Stay as GM" in browser.do("join", {"link": ford.hana.token}).text
    assert "You are seated as Hana's player" in browser.do("join").text


def test_the_admin_makes_a_gm_a_new_link_on_a_page_and_nobody_else_one(server, gm, ford):
    admin = Browser(server)
    admin.open("/admin")
    assert admin.send("admin", {"admin_token": gm.token}).status == 403
    page = admin.do("admin", {"admin_token": ADMIN})
    assert "Hana" not in page.text
    first, again = (admin.post("/admin", page.filled("admin", {"seat": gm.id})) for _ in range(2))
    assert link_on(first) == link_on(again) and "Seated as GM" in Browser(server).open(link_on(first)).text
    assert gm.send("GET", "/me").status_code == 401
    path = f"/campaigns/{gm.campaign}/seats"
    by_api = [Client(server, ADMIN).send("POST", f"{path}/{seat.id}/token") for seat in (gm, ford.hana)]
    assert [each.status_code for each in by_api] == [201, 403]


def test_somebody_without_a_seat_is_told_what_to_do(server, ford):
    for browser, status in ((Browser(server), 401), (Browser(server, new_campaign(server)), 404)):
        page = browser.open(ford.url)
        assert page.status == status and "Open the link that your GM sent you" in page.text
        assert "The ford" not in page.text
        assert browser.open(f"{ford.url}/stream").status == status


def test_founding_takes_the_admin_token_and_a_double_click_founds_one(server):
    browser = Browser(server)
    browser.open("/")
    refused = browser.send("found", {"name": "The snow war", "admin_token": "a-wrong-one"})
    assert refused.status == 401 and refused.value("found", "name") == "The snow war"
    assert "a-wrong-one" not in refused.html
    pairs = refused.filled("found", {"admin_token": ADMIN})
    first, second = browser.post("/", pairs), browser.post("/", pairs)
    assert first.url == second.url and link_on(first) == link_on(second)


def test_a_seat_is_invited_once_and_revoked(server, gm):
    browser, guest = Browser(server, gm), Browser(server)
    form = browser.open(f"/campaigns/{gm.campaign}/seats")
    pairs = form.filled("invite", {"name": "花子"})
    link = link_on(browser.post(form.url, pairs))
    assert link_on(browser.post(form.url, pairs)) == link
    _, seat = gm.get(f"/campaigns/{gm.campaign}/seats")["seats"]
    assert "Seated as 花子" in guest.open(link).text
    assert link not in browser.open(form.url).html
    browser.do(f"seat-{seat['id']}", press="Revoke")
    assert guest.open(f"/campaigns/{gm.campaign}").status == 401


def test_a_gm_who_double_clicks_for_a_new_link_is_not_locked_out(server, gm):
    browser = Browser(server, gm)
    form = browser.open(f"/campaigns/{gm.campaign}/seats")
    pairs, cookies = form.filled(f"seat-{gm.id}", press="new link"), dict(browser.http.cookies)
    browser.post(form.url, pairs)
    again = Browser(server)  # the first answer never arrived
    again.post(form.url, pairs, Cookie="; ".join(map("=".join, cookies.items())))
    assert again.open(form.url).status == 200


def test_a_seat_sets_its_notices_and_leaves(server, gm, ford):
    browser = Browser(server, ford.hana)
    browser.open(f"/campaigns/{gm.campaign}/seat")
    assert browser.send("own", {"webhook": "not an address"}).status == 422
    saved = browser.do("own", {"webhook": "https://discord.com/api/webhooks/1/marker"})
    assert "https://discord.com/…" in saved.text and "marker" not in saved.html
    assert "discord.com" not in browser.do("own", {"remove[]": "webhook"}).text
    assert link_on(browser.do("link")) == f"/join/{ford.hana.token}"
    browser.do("leave")
    assert browser.open(ford.url).status == 401
