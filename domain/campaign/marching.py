"""Between the roster and an encounter: who marches out, and what the seal brings home."""

from msgspec.structs import replace

from domain.aggregates.fight import Unit
from domain.aggregates.squad import Squad
from domain.campaign.ledger import Ledger
from domain.campaign.roster import Campaign, Character, Company, Served, TreasuryChanged
from domain.errors import Refused, look_up
from domain.log.encounter import Encounter
from domain.referee.referee import Roster
from domain.rules.rulebook import merged
from domain.sheets import Setup


def free_for(campaign: Campaign, encounter: str) -> Roster:
    """The sheets that this encounter may deploy."""
    return {id: member.sheet for id, member in campaign.members.items() if not _hindrance(member, encounter)}


def check_free(campaign: Campaign, encounter: str, id: str, where: str) -> None:
    if refusal := _hindrance(look_up(campaign.members, id, where, "roster entry"), encounter):
        raise refusal


def _hindrance(member: Character | Company, encounter: str) -> Refused | None:
    name = member.sheet.name or member.id
    if member.encounter not in (None, encounter):
        return Refused(
            "in-an-encounter", f"{name} is in encounter {member.encounter}; nobody is in two at once."
        )
    if member.status not in ("alive", "ready"):
        return Refused("cannot-deploy", f"{name} is {member.status}, and cannot be deployed.")
    return None


def prepared(setup: Setup, campaign: Campaign) -> Setup:
    """With the campaign's house rules under its own, and the treasury at hand if it draws on the roster."""
    from_roster = setup.kind == "battle" and any(sheet.roster for sheet in (*setup.units, *setup.squads))
    gold = {"ally": max(0, min(9_999, campaign.gold))} if from_roster else {}
    return replace(setup, house_rules=merged(campaign.house_rules, setup.house_rules), gold=gold | setup.gold)


def march(ledger: Ledger, encounter: str, id: str) -> None:
    member = ledger.campaign.members.get(id)
    if member and member.encounter is None:
        ledger.put("marched", replace(member, encounter=encounter))


def bring_home(ledger: Ledger, opened: Encounter, state: Encounter) -> None:
    """Writes a sealed encounter's results. `opened` is its state at entry 1."""
    field = state.field
    away = [member for member in ledger.campaign.members.values() if member.encounter == state.log]
    units = {unit.roster: unit for unit in field.units.values()}
    squads = {squad.roster: squad for squad in field.squads.values()}
    for member in away:
        if isinstance(member, Character) and member.id in units:
            _character_returns(ledger, member, units[member.id], state)
    for member in away:
        if isinstance(member, Company) and member.id in squads:
            _squad_returns(ledger, member, squads[member.id], state)
        elif member.id not in units:  # its deployment was rolled back
            ledger.put("returned", replace(ledger.campaign.members[member.id], encounter=None))
    if away and field.battle and opened.field.battle:
        if gained := field.battle.gold.get("ally", 0) - opened.field.battle.gold.get("ally", 0):
            ledger.record(TreasuryChanged(gained, ledger.campaign.gold + gained, state.table.name))


def _character_returns(ledger: Ledger, character: Character, unit: Unit, state: Encounter) -> None:
    sheet = replace(character.sheet, injuries=unit.injuries or None)
    home = replace(character, sheet=sheet, encounter=None)
    if unit.status == "dead":
        ledger.put("died", replace(home, status="dead"))
    else:
        ledger.put("returned", replace(home, battles=character.battles + (state.kind == "battle")))


def _squad_returns(ledger: Ledger, company: Company, squad: Squad, state: Encounter) -> None:
    fight, home = state.field.host.fight, replace(company, encounter=None)
    won = fight.winner == squad.side if fight.winner else None
    before = replace(squad, strength=max(1, squad.max_strength - (company.sheet.losses or 0))).members
    ledger.record(
        Served(
            company.id,
            state.log,
            state.table.name,
            fight.round,
            won,
            squad.status,
            squad.routs,
            before,
            squad.members,
        )
    )
    if squad.status != "destroyed":
        weary = squad.routs > 0 and squad.cohesion <= state.field.rules.cohesion.rallied
        full = {"members" if squad.grade == "minion" else "wounds": squad.max_strength}
        sheet = replace(
            company.sheet,
            grade=squad.grade,
            losses=squad.max_strength - squad.strength or None,
            weary=weary or None,
            **full,
        )
        ledger.put("returned", replace(home, sheet=sheet, battles=company.battles + 1))
        return
    sheet = replace(company.sheet, losses=None, weary=None, lieutenant=None)
    ledger.put("destroyed", replace(home, sheet=sheet, status="destroyed"))
    lieutenant = ledger.campaign.characters.get(company.sheet.lieutenant or "")
    if lieutenant and squad.lieutenant is None and lieutenant.status == "alive" and not lieutenant.encounter:
        ledger.put("died", replace(lieutenant, status="dead"))  # marched in its ranks, not as a unit
