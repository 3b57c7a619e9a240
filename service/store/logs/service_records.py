"""Which entries of a campaign's log a squad's service record is made from."""

from domain.campaign.ledger import RosterEntry
from domain.campaign.roster import Dismissed, MemberSet, SeasonBegan, Served
from service.store.database.database import Database

SEASON = "season"


def squad_tag(squad: str) -> str:
    return f"squad {squad}"


def roster_tags(entry: RosterEntry) -> set[str]:
    tags = set()
    for fact in entry.body.facts:
        match fact:
            case SeasonBegan():
                tags.add(SEASON)
            case Dismissed():
                tags.add(squad_tag(fact.member))
            case Served():
                tags.add(squad_tag(fact.squad))
            case MemberSet() if fact.squad:
                tags.add(squad_tag(fact.squad.id))
    return tags


def entries_about(db: Database, campaign: str, squad: str, size: int) -> list[int]:
    """Those that name the squad, and for each the one that began its season."""
    season = "SELECT MAX(seq) FROM tags WHERE log = own.log AND tag = ? AND seq < own.seq"
    sql = f"SELECT seq, ({season}) FROM tags AS own WHERE log = ? AND tag = ? AND seq <= ?"
    return sorted(
        {seq for row in db.query(sql, SEASON, campaign, squad_tag(squad), size) for seq in row if seq}
    )
