"""The pages read files and boxes of YAML as the API does."""

import pytest

from tests.service.web.browsing import Browser
from tests.service.written.test_what_is_plain import FOE, HANA, SETUPS, WOUND, opened, wounded


@pytest.fixture
def host(server, gm):
    return Browser(server, gm)


@pytest.mark.parametrize(
    ("right", "wrong", "line"), [("wounds", "wonds", 10), ("enemy-front", "enemy-frnt", 9)]
)
def test_a_fault_in_a_file_or_in_pasted_text_is_told_by_its_line(gm, host, right, wrong, line):
    text = SETUPS["yaml"].replace(right, wrong)

    for sent in ({"file": ("ford.yaml", text.encode())}, {"typed": {"text": text}}):
        host.open(f"/campaigns/{gm.campaign}/setup")
        said = host.send("file", **sent).text
        assert f"(line {line})" in said and ") (line" not in said


def test_a_rulings_box_takes_names_and_gives_lines(gm, host):
    log = opened(gm, f"units: [{HANA}, {{id: bandit, name: Chief, {FOE}}}, {{id: b, name: Bandit, {FOE}}}]")
    host.open(f"/encounters/{log}/gm")

    refused = host.send(
        "ruling", {"reason": "x", "more": f"effects:\n- {WOUND % 'Bandit'}\n- {WOUND % 'nobody'}"}
    )
    host.do("ruling", {"reason": "x", "more": f"effects: {WOUND % 'Bandit'}"})

    assert "(line 3)" in refused.text and wounded(gm, log) == ["b"]


def test_a_slip_in_a_piece_is_marked_at_its_field(gm, host):
    host.open(f"/campaigns/{gm.campaign}/content/weapons")

    page = host.send("piece", {"piece.name": "Torch", "piece.tags": "fier、light"})

    assert page.marked == ["piece.tags"] and "fire" in page.text
