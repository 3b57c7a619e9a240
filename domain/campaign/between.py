"""Between battles: decides the roster's actions, under the campaign's house rules."""

from functools import lru_cache

import msgspec
from msgspec.structs import replace

from domain import work
from domain.campaign import actions
from domain.campaign.actions import Edit, Enrol, Hire, Promote, Rest, RosterAction
from domain.campaign.enrolling import MAX_MEMBERS as MAX_MEMBERS
from domain.campaign.enrolling import check_sheet, edit, enrol, hire, promote
from domain.campaign.ledger import Ledger
from domain.campaign.recovery import next_season, reform, rest
from domain.campaign.roster import (
    Campaign,
    CarrySet,
    Dismissed,
    HouseRulesSet,
    Loaded,
    called,
    must_be_home,
    name_of,
)
from domain.campaign.treasury import pay
from domain.errors import Malformed, Refused, look_up
from domain.messages import message
from domain.referee.sheets.copies import copies_of
from domain.rules.checking import check_fit
from domain.rules.in_play import Items, completed, lacking
from domain.rules.rulebook import merged, standard
from domain.rules.ruleset import Ruleset
from domain.sheets import SquadSheet, UnitSheet


def rules_of(campaign: Campaign) -> Ruleset:
    return _rules(msgspec.json.encode(campaign.house_rules))


@lru_cache(maxsize=32)
def _rules(house_rules: bytes) -> Ruleset:
    return standard().amended(msgspec.json.decode(house_rules)).values


def decide(ledger: Ledger, declared: tuple[RosterAction, ...], shelf: Items | None = None) -> None:
    rules = rules_of(ledger.campaign)
    try:
        with work.share(work.REQUEST):
            _decide(ledger, declared, rules, shelf)
    except work.Overrun:
        raise Refused(
            "over-limit",
            message(
                "That is more content than a campaign can hold, so nothing was stored. Remove some, or load less at"
                " once."
            ),
        ) from None


def _decide(ledger: Ledger, declared: tuple[RosterAction, ...], rules: Ruleset, shelf: Items | None) -> None:
    for n, action in enumerate(declared):
        try:
            if isinstance(action, actions.SetHouseRules):
                rules = _set_house_rules(ledger, action, shelf or {})
            elif isinstance(action, actions.Load):
                rules = _load(ledger, action, shelf or {})
            else:
                if pieces := lacking(action, rules, {}, shelf or {}):
                    ledger.record(HouseRulesSet(merged(ledger.campaign.house_rules, pieces)))
                    rules = rules_of(ledger.campaign)
                _carry_out(ledger, action, rules)
        except Malformed as error:
            raise error.within(f"actions[{n}]") from None


def _carry_out(ledger: Ledger, action: RosterAction, rules: Ruleset) -> None:
    campaign = ledger.campaign
    match action:
        case Enrol(unit=UnitSheet() as unit):
            for each in copies_of(unit, rules, campaign.members, "unit"):
                enrol(ledger, replace(action, unit=each), rules)
        case Enrol(squad=SquadSheet() as squad):
            for copy in copies_of(squad, rules, campaign.members, "squad"):
                enrol(ledger, replace(action, squad=copy), rules)
        case Enrol():
            enrol(ledger, action, rules)
        case Hire():
            for copy in copies_of(action.squad, rules, campaign.members, "squad"):
                hire(ledger, replace(action, squad=copy), rules)
        case Edit():
            edit(ledger, action, rules)
        case Promote():
            promote(ledger, action, rules)
        case actions.Reform():
            reform(ledger, look_up(campaign.squads, action.squad, "squad", message("squad")), rules)
        case actions.Dismiss():
            member = look_up(campaign.members, action.id, "id", message("roster entry"))
            must_be_home(member)
            if led := [
                called(each)
                for each in campaign.squads.values()
                if action.id in (each.sheet.commander, each.sheet.lieutenant)
            ]:
                raise Refused(
                    "still-commands",
                    message(
                        "Give %(list)s another officer before dismissing %(name)s.",
                        list=tuple(led),
                        name=called(member),
                    ),
                )
            ledger.record(Dismissed(action.id, name_of(member)))
        case actions.ChangeGold():
            pay(ledger, -action.by, action.reason, message("That"))
        case actions.NextSeason():
            next_season(ledger)
        case actions.SetCarry():
            ledger.record(CarrySet(tuple(dict.fromkeys(action.carry))))
        case Rest():
            rest(ledger, action)


def _load(ledger: Ledger, action: actions.Load, shelf: Items) -> Ruleset:
    before, added, overwritten = ledger.campaign.house_rules, list[str](), list[str]()
    if not any(action.house_rules.values()):
        raise Malformed("house_rules", message("holds nothing to load."))
    for section, part in action.house_rules.items():
        had = before.get(section, {})
        added += (f"{section}.{id}" for id in part if id not in had)
        overwritten += (f"{section}.{id}" for id in part if id in had and had[id] != part[id])
    after = before | {section: before.get(section, {}) | part for section, part in action.house_rules.items()}
    ledger.record(Loaded(tuple(added), tuple(overwritten)))
    rules = _set_house_rules(ledger, actions.SetHouseRules(after), shelf)
    check_fit(rules, action.house_rules)
    return rules


def _set_house_rules(ledger: Ledger, action: actions.SetHouseRules, shelf: Items) -> Ruleset:
    sheets = tuple(member.sheet for member in ledger.campaign.members.values())
    ledger.record(HouseRulesSet(completed(action.house_rules, sheets, shelf)))
    rules = rules_of(ledger.campaign)
    for member in ledger.campaign.members.values():  # none may lose a technique or Tactic that it holds
        check_sheet(ledger.campaign, member.sheet, rules, f"house_rules (for {member.id})")
    return rules
