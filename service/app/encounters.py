"""Opening an encounter: from a setup, or from another server's export."""

from collections.abc import Sequence

from domain.campaign import marching
from domain.errors import Malformed, Refused, TooLarge
from domain.log import chain
from domain.log.audit import Auditor
from domain.log.encounter import Encounter, blank
from domain.messages import message
from domain.rules.rulebook import merged, standard
from domain.sheets import Setup
from service.app import by_name, shelf, validation
from service.app.caller import Caller
from service.app.idempotency import NO_KEY, Key, Once, key_reused
from service.app.rate_limit import RateLimit
from service.app.seats import new_id
from service.app.writing import Draft, Writer
from service.store.commit import Commit
from service.store.database import Statement
from service.store.encounters import encounter_row
from service.store.idempotency import opening, setup_request
from service.store.store import Store

MAX_IMPORT_BYTES = 64 * 1024 * 1024
MAX_IMPORT_LINE = 16 * 1024 * 1024


class Encounters:
    def __init__(self, store: Store, writer: Writer, limit: RateLimit) -> None:
        self._store, self._writer, self._limit = store, writer, limit

    def open(self, gm: Caller, setup: Setup, key: Key = NO_KEY) -> str:
        store, log = self._store, new_id()
        gm.must_be_gm("set up an encounter")
        self._limit.count(gm.seat.id)
        setup = self._resolved(gm, setup)
        once = Once(store, key, opening(gm.seat.id), setup_request(setup))

        def attempt() -> str:
            self.opening(gm, setup, log, key, once.rows(log)).store()
            return log

        def again(earlier: str) -> str:
            opened: Setup = next(store.logs.read(earlier, 1, 1)).value.body.declaration.actions[0].setup
            stated = (opened.gold | setup.gold, merged(opened.house_rules, setup.house_rules))
            if chain.canonical(stated) != chain.canonical((opened.gold, opened.house_rules)):
                raise key_reused()
            return earlier

        return once.run(gm.campaign, attempt, again)

    def opening(
        self,
        gm: Caller,
        setup: Setup,
        log: str,
        key: Key = NO_KEY,
        rows: Sequence[Statement] = (),
        at_home: bool = False,
    ) -> Draft:
        """Decided, and not yet stored. `rows` would be committed with it."""
        setup = self._resolved(gm, setup)
        campaign = self._store.states.campaign(gm.campaign)
        campaign = marching.at_home(campaign) if at_home else campaign
        validation.check_setup(self._store, campaign, log, setup)
        draft = self._writer.draft(blank(log, standard()), campaign)
        with shelf.suggesting(lambda: campaign.house_rules):
            draft.open(gm.seat, setup, key.text)
        draft.commit.statements += [*rows, encounter_row(log, gm.campaign)]
        return draft

    def opened(self, gm: Caller, setup: Setup, at_home: bool = True) -> Encounter:
        """As it would begin, with its secrets. Nothing is stored. `at_home` frees those who are in an encounter."""
        gm.must_be_gm("set up an encounter")
        return self.opening(gm, setup, new_id(), at_home=at_home).scribe.state

    def warnings(self, gm: Caller, setup: Setup, log: str = "") -> list[str]:
        gm.must_be_gm("set up an encounter")
        return validation.warnings_of(self._store, gm.campaign, self._resolved(gm, setup), log)

    def _resolved(self, gm: Caller, setup: Setup) -> Setup:
        return by_name.resolved(setup, self._store.states.campaign(gm.campaign))

    def take_in(self, gm: Caller, export: bytes, key: Key = NO_KEY) -> str:
        """Imports an export, if it verifies."""
        store, audited = self._store, Commit()
        gm.must_be_gm("import a log")
        self._limit.count(gm.seat.id)
        once = Once(store, key, f"import {gm.seat.id}", chain.digest(export))
        if _has_a_long_line(export):
            raise TooLarge(
                message(
                    "An entry of an import may be at most %(most)s bytes.", most=format(MAX_IMPORT_LINE, ",")
                )
            )
        auditor = Auditor(audited.add)
        report = auditor.audit([export])
        state, checkpoint = auditor.log.head, auditor.checkpoint
        if report.verdict != "sound" or not state or not checkpoint:
            raise Malformed(
                "", message("The export does not verify. %(why)s", why=report.detail), report.verdict
            )
        if not validation.ID.fullmatch(state.log):
            raise Malformed("log", message("must be an id of up to 64 ASCII letters, digits, '-' and '_'."))

        def attempt() -> str:
            if store.logs.size(state.log):
                raise Refused("already-here", message("This server holds log %(id)s already.", id=state.log))
            draft = self._writer.draft(state)
            draft.commit.events += audited.events
            draft.commit.statements += [
                *once.rows(state.log),
                *audited.rows(),
                encounter_row(state.log, gm.campaign),
            ]
            draft.scribe.take_in(gm.seat, checkpoint)
            draft.store()
            return state.log

        return once.run(state.log, attempt, lambda log: log)


def _has_a_long_line(export: bytes) -> bool:
    start = 0
    while (end := start + MAX_IMPORT_LINE + 1) <= len(export):
        if not (start := 1 + max(export.rfind(each, start, end) for each in (b"\n", b"\r"))):
            return True
    return False
