"""A campaign played through the API, and what a server answers about it."""

from domain.rules.rulebook import merged
from service.app.idempotency import NO_KEY
from tests.recorded.pins import WORDING, without
from tests.recorded.stores import run
from tests.support.cues import AMBUSH, HOLD, HORNS, PIT
from tests.support.serving import Client, succeeded, until
from tests.support.table import act, adjust, attack, elite, lord, order, pass_, rollback, squad

HOUSE_RULES = {"techniques": {"flurry": {"strikes": 2}}, "duel": {"feint_target": 9}}
CONTENT = {
    "techniques": {"cut": {"cost": 3, "on_hit": [{"type": "trait", "target": "target", "trait": "gash"}]}},
    "traits": {"gash": {"name": "切り傷", "always": [{"type": "modifier", "stat": "hazard", "by": 1}]}},
}
ACCOUNT = "2" * 18


def ruling(*effects):
    return {"type": "ruling", "reason": "The ground is wet", "effects": effects}


def gold(by):
    return {"type": "gold", "by": by, "reason": "Tribute"}


class Campaign:
    def __init__(self, server):
        self.server, self.admin = server, run("admin-token", "--db", server.db)
        made = Client(server, self.admin).post("/campaigns", {"name": "The river war"})
        self.gm = gm = Client(server, made["token"], made["id"], made["seat"])
        self.path, self.logs, self.keyed = f"/campaigns/{gm.campaign}", {}, []
        self.seats = {"gm": gm, "aiko": gm.seat("Aiko"), "ben": gm.seat("弁慶"), "left": gm.seat("Left")}
        self.seats["watcher"] = gm.seat("Watcher", "spectator")

    def play(self, foreign_export):
        self.enrol()
        self.sealed_battle()
        run("rotate-key", "--db", self.server.db)
        self.logs["imported"] = self.gm.post(f"{self.path}/imports", content=foreign_export)["id"]
        self.paused_duel()
        self.set_channels()
        self.running_battle()
        self.load_content()
        self.interlude()
        self.prepare()
        self.set_languages_and_discord()
        # The campaign no longer adds to a setup what it added when the keys were used.
        self.gm.change_roster(
            gold(7),
            {"type": "house_rules", "house_rules": merged(HOUSE_RULES, CONTENT) | {"move": {"cost": 1}}},
        )
        self.gm.send("DELETE", f"{self.path}/seats/{self.seats['left'].id}").raise_for_status()

    def with_key(self, seat, path, body, other):
        """`other` is a body that the key must refuse from now on."""
        key = f"key-{len(self.keyed) + 1}"
        answer = self.seats[seat].post(path, body, headers={"Idempotency-Key": key})
        lasting = without(
            {name: each for name, each in answer.items() if name != "roster"}, {*WORDING, "legal"}
        )
        self.keyed.append(
            {"seat": seat, "path": path, "key": key, "body": body, "other": other, "answer": lasting}
        )
        return answer

    def open(self, name, setup):
        setup = {"name": name.title(), **setup}
        self.logs[name] = self.with_key("gm", f"{self.path}/encounters", setup, setup | {"name": "Other"})[
            "id"
        ]
        return self.logs[name]

    def declare(self, seat, log, *actions, **more):
        self.server.clock.advance(minutes=1)
        return self.seats[seat].declare(log, *actions, **more)

    def checks(self, log, count):
        """Dice for the luck page, and entries enough for a snapshot."""
        for n in range(count):
            seat, unit = [("aiko", "hana"), ("ben", "goro")][n % 2]
            check = act("check", unit, attribute="wisdom", target_number=11)
            last = self.declare(seat, log, check, nonce=f"{log}-{n}", fate="never")
        return last["entry"]

    def enrol(self):
        aiko, ben = self.seats["aiko"].id, self.seats["ben"].id
        self.gm.change_roster(
            gold(30),
            {"type": "house_rules", "house_rules": HOUSE_RULES},
            {"type": "enrol", "unit": lord("hana", seat=aiko, finesse=3, fate=2, techniques=["flurry"])},
            {
                "type": "enrol",
                "unit": lord("goro", seat=ben, finesse=1, weapon="yari"),
                "notes": "Owes a debt",
            },
            {"type": "enrol", "unit": elite("oni", wounds=9)},
            {"type": "enrol", "unit": elite("kappa"), "notes": "Not met yet"},
            {"type": "hire", "squad": squad("militia", type="militia", commander="goro")},
        )
        hire = {"type": "hire", "squad": squad("hired", type="mercenary-band", commander="hana")}
        self.with_key("gm", f"{self.path}/entries", {"actions": [hire]}, {"actions": [gold(1)]})

    def from_roster(self, **more):
        units, squads = ("hana", "goro", "oni"), ("hired", "militia")
        return {
            "units": [{"roster": id} for id in units],
            "squads": [{"roster": id} for id in squads],
            **more,
        }

    def sealed_battle(self):
        log = self.open("sealed", self.from_roster())
        self.declare(
            "aiko", log, order("hana", "hired", "attack", target="oni"), pass_("hana"), say="Earn your pay!"
        )
        self.declare("ben", log, pass_("goro"))
        self.declare("gm", log, pass_("oni"))
        last = self.checks(log, 22)
        self.declare("gm", log, rollback(last["seq"] - 3))
        self.declare("gm", log, ruling(adjust("militia", "members", -2)))
        self.declare("gm", log, {"type": "end", "winner": "ally"})
        self.declare("gm", log, {"type": "seal"})
        self.gm.change_roster({"type": "season"})

    def paused_duel(self):
        units = [
            lord("yuki", seat=self.seats["aiko"].id, finesse=1, policy={"fate": "ask"}),
            lord("rival", seat=self.seats["left"].id),
        ]
        units = [unit | {"zone": None} for unit in units]
        log = self.open("paused", {"kind": "duel", "units": units, "distance": "near", "manual_dice": True})
        paused = self.declare("aiko", log, attack("yuki", "rival"), act("end_breath", "yuki"), dice=[4, 5])
        assert paused["state"]["prompts"][0]["kind"] == "fate"

    def set_channels(self):
        """They point at the recording server itself, which runs no courier."""
        url, mine = self.server.url, f"{self.path}/seats/{self.seats['aiko'].id}/notices"
        addresses = {
            "signed_webhook": f"{url}/aiko",
            "email": "aiko@localhost.localdomain",
            "discord_user": "1" * 18,
        }
        succeeded(self.seats["aiko"].send("PUT", mine, addresses))
        succeeded(self.gm.send("PUT", f"{self.path}/notices", {"webhook": f"{url}/table"}))
        self.gm.post(f"{self.path}/notices/test")

    def running_battle(self):
        log = self.open(
            "running", self.from_roster(deadline_seconds=86_400, house_rules={"move": {"cost": 3}})
        )
        path = f"/encounters/{log}/entries"
        strike = {
            "actions": [attack("hana", "oni", technique="flurry")],
            "say": "花は進む。",
            "nonce": "f3a9c1",
        }
        self.with_key("aiko", path, strike, strike | {"say": "Another post"})
        last = self.checks(log, 26)
        self.declare("gm", log, rollback(last["seq"] - 6))
        last = self.checks(log, 2)
        self.declare("ben", log, {"type": "dispute", "roll": last["rolls"][0]["id"], "reason": "Too high"})
        hidden = self.declare("ben", log, say="Something rude")["entry"]["seq"]
        self.declare("gm", log, {"type": "hide", "entry": hidden})
        breaths = [[attack("goro", "oni", when={"wounds_at_least": 2})], [pass_("goro")]]
        plan = act("plan", "goro", breaths=breaths, alarms=["wounded"], fate="auto")
        self.with_key("ben", path, {"actions": [plan]}, {"actions": [plan | {"breaths": breaths[1:]}]})
        assert any(wait["deadline"] for wait in self.seats["aiko"].get("/waiting")["items"])

    def load_content(self):
        self.gm.post(f"{self.path}/content", {"house_rules": CONTENT})
        sayo = {
            "id": "sayo",
            "name": "小夜",
            "type": "onmyoji",
            "grade": "lord",
            "seat": self.seats["aiko"].id,
        }
        self.gm.change_roster(
            {"type": "enrol", "unit": sayo}, {"type": "carry", "carry": ["wounds", "pools"]}
        )

    def interlude(self):
        log = self.open("interlude", {"kind": "interlude", "units": [{"roster": "sayo"}]})
        self.declare("aiko", log, act("check", "sayo", attribute="wisdom", target_number=11, secret=True))
        self.declare("gm", log, say="You are followed.", to=[self.seats["aiko"].id])
        self.declare("gm", log, {"type": "seal"})

    def prepare(self):
        """A draft that has begun and one that has not, with a forecast that is done and one that waits."""
        drafts, forecasts = f"{self.path}/drafts", f"{self.path}/forecasts"
        oni = {"type": "oni", "side": "enemy", "zone": "enemy-front", "policy": {"conduct": "fierce"}}
        sayo = {"roster": "sayo", "zone": "ally-front", "initiative": 9, "techniques": ["cut"]}
        setup = {"name": "葦の原", "units": [sayo, oni | {"id": "demon"}], "cues": [HOLD, PIT, AMBUSH]}
        begun = self.gm.post(drafts, {"setup": setup, "notes": "The kappa fears cucumbers."})["id"]
        self.logs["cued"] = log = self.gm.post(f"{drafts}/{begun}/begin")["id"]
        self.declare("gm", log, {"type": "cues", "cues": [HORNS], "drop": ["reeds"]})
        self.declare("aiko", log, act("check", "sayo", attribute="wisdom", target_number=11, secret=True))
        self.declare("aiko", log, say="I trust nobody.", to=[])
        succeeded(self.gm.send("PUT", f"/encounters/{log}/notes", {"version": 1, "notes": "河童"}))
        ready = self.gm.post(drafts, {"sample": "ford", "notes": "For next week"})["id"]
        unready = self.gm.post(drafts, {"setup": {"units": [oni, oni]}})["id"]
        done = self.gm.post(forecasts, {"draft": ready, "runs": 3})["id"]
        forecaster = self.server.core.forecaster()
        until(lambda: forecaster.tick() or self.gm.get(f"{forecasts}/{done}")["status"] == "done", 300)
        self.gm.post(forecasts, {"encounter": log, "runs": 2})
        self.prepared = [
            drafts, f"{drafts}/{ready}", f"{drafts}/{unready}", f"/encounters/{log}/notes",
            f"{self.path}/content?format=json", forecasts, f"{forecasts}/{done}", f"{forecasts}/{done}/replay?at=2",
        ]  # fmt: skip

    def set_languages_and_discord(self):
        watcher = f"{self.path}/seats/{self.seats['watcher'].id}/language"
        for path, code in ((watcher, "ko"), (f"{self.path}/language", "ja")):
            succeeded(self.gm.send("PUT", path, {"language": code}))
            self.prepared.append(path)
        discord = self.server.core.app.discord
        discord.link(ACCOUNT, self.gm.post(f"{self.path}/discord/code")["code"], NO_KEY)
        discord.bind(discord.callers(ACCOUNT)[0], self.logs["cued"], "3" * 18, NO_KEY)
        self.seats["ben"].post(f"{self.path}/discord/code")
        self.prepared.append(f"{self.path}/discord")

    def reads(self):
        yield from (("gm", path) for path in self.prepared)
        ours = ["", "/seats", "/encounters", "/squads/hired", "/squads/militia"]
        for seat in ("gm", "aiko", "ben", "watcher"):
            yield from ((seat, path) for path in ("/me", "/waiting", *(self.path + each for each in ours)))
            yield from ((seat, f"/encounters/{log}/state") for log in self.logs.values())
        yield from (("gm", path) for path in ("/keys", f"{self.path}/history", f"{self.path}/notices"))
        yield "aiko", f"{self.path}/seats/{self.seats['aiko'].id}/notices"
        for log in self.logs.values():
            size = self.gm.state(log)["seq"]
            pages = ["rolls", "luck", f"history?limit={size}", f"state?at={min(size, 26)}", "state?at=1"]
            yield from (("gm", f"/encounters/{log}/{page}") for page in pages)

    def answer_to(self, seat, path):
        # `mail` and `enabled` are settings, and a seat's luck is headed in words.
        unpinned = {
            *WORDING,
            "legal",
            "mail",
            "enabled",
            "detail",
            *(["name"] if path.endswith("/luck") else []),
        }
        return without(succeeded(self.seats[seat].send("GET", path)), unpinned)

    def recorded(self):
        exports = {
            seat: {log: self.seats[seat].export(log).decode() for log in self.logs.values()}
            for seat in ("gm", "aiko")
        }
        return {
            "now": self.server.clock().isoformat(),
            "campaign": self.gm.campaign,
            "admin_token": self.admin,
            "tokens": {name: seat.token for name, seat in self.seats.items() if name != "left"},
            "revoked_token": self.seats["left"].token,
            "logs": self.logs,
            "keyed": self.keyed,
            "reads": [
                {"seat": seat, "path": path, "answer": self.answer_to(seat, path)}
                for seat, path in self.reads()
            ],
            "exports": exports,
        }
