"""Between stored rows and entries. An entry is stored as its line of the export; no row names a class."""

from typing import Any, NamedTuple

import msgspec
from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import JSONTranscoder, Mapper, StoredEvent

from domain.campaign.ledger import RosterEntry
from domain.campaign.roster import Campaign
from domain.log.format.entry import Entry
from domain.log.state.encounter import Encounter
from service.errors import Unreadable

ENCOUNTER, CAMPAIGN = "encounter/1", "campaign/1"
# A change to the shape of a state needs a new number here: older snapshots are then passed over.
SNAPSHOT_OF = {ENCOUNTER: "encounter-state/1", CAMPAIGN: "campaign-state/1"}
DECODERS: dict[str, msgspec.json.Decoder[Any]] = {
    ENCOUNTER: msgspec.json.Decoder(Entry),
    CAMPAIGN: msgspec.json.Decoder(RosterEntry),
    SNAPSHOT_OF[ENCOUNTER]: msgspec.json.Decoder(Encounter),
    SNAPSHOT_OF[CAMPAIGN]: msgspec.json.Decoder(Campaign),
}


class Event(NamedTuple):
    originator_id: str
    originator_version: int
    topic: str
    value: Any  # an entry or a state
    data: bytes


class LineMapper(Mapper[str]):
    def __init__(self, unreadable: type[Exception] = Unreadable) -> None:
        super().__init__(JSONTranscoder())
        self._unreadable = unreadable

    def to_stored_event(self, domain_event: DomainEventProtocol[str]) -> StoredEvent:
        assert isinstance(domain_event, Event)
        log, seq, topic, _, line = domain_event
        return StoredEvent(log, seq, topic, line)

    def to_domain_event(self, stored_event: StoredEvent) -> DomainEventProtocol[str]:
        log, seq = str(stored_event.originator_id), stored_event.originator_version
        try:
            value = DECODERS[stored_event.topic].decode(stored_event.state)
        except (KeyError, TypeError, ValueError) as error:
            raise self._unreadable(log, seq) from error
        if value.seq != seq:
            raise self._unreadable(log, seq)
        return Event(log, seq, stored_event.topic, value, stored_event.state)
