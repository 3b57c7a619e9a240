from types import SimpleNamespace

import pytest

from service.app.content.samples import sample
from tests.service.web.browsing import Browser


@pytest.fixture
def host(server, gm):
    return Browser(server, gm)


@pytest.fixture
def ford(gm):
    """The sample battle with manual dice, at Hana's breath."""
    hana, goro, onlooker = (
        gm.seat("Hana's player"),
        gm.seat("Goro's player"),
        gm.seat("Onlooker", "spectator"),
    )
    setup = sample("ford") | {"manual_dice": True}
    setup["units"][0]["seat"], setup["units"][1]["seat"] = hana.id, goro.id
    log = gm.open(setup)
    return SimpleNamespace(log=log, url=f"/encounters/{log}", hana=hana, goro=goro, onlooker=onlooker)
