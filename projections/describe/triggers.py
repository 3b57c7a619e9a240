"""A trigger in words: its occasions, its price and its effects."""

from collections.abc import Sequence

from domain.messages import N_
from domain.rules.effects import Trigger
from domain.rules.when import Each
from projections.describe import terms
from projections.describe.phrases import Phrases
from projections.language.grammar import joined, noted, with_article
from projections.language.i18n import _
from projections.language.vocabulary import either, listed


def trigger_text(says: Phrases, trigger: Trigger, events: Sequence[str] = ()) -> str:
    """`events` are all that have this same answer."""
    prices = [
        terms.times(trigger.uses, trigger.per) if trigger.uses else "",
        terms.energy(trigger.cost) if trigger.cost else "",
        *terms.spent(trigger.spends),
        _("by choice") * trigger.optional,
    ]
    occasion = _moments(says, trigger.of, events or [trigger.event])
    if trigger.when:
        occasion = _("%(occasion)s, if %(test)s", occasion=occasion, test=says.test(trigger.when))
    return _(
        "%(occasion)s: %(effects)s",
        occasion=noted(occasion, listed(prices)),
        effects=says.effects(trigger.effects),
    )


def _moments(says: Phrases, of: Each | None, events: Sequence[str]) -> str:
    if of and list(events) == ["enters"] and of == Each(of.side, of.kind, others=of.others, when=of.when):
        who = says.that(with_article(says.members(of)), of.when)
        return _("when %(who)s enters %(zone)s", who=who, zone=says.zone("self"))
    who = says.group(of, "self", "a") if of else says.role("self")
    said = [_(terms.MOMENTS[event]) for event in events if event in terms.MOMENTS]
    if deeds := [terms.deed(event, who) for event in events if event not in terms.MOMENTS]:
        said.append(_("when %(who)s %(deed)s", who=who, deed=either(deeds)))
    return joined(N_("%(occasion)s and %(another)s"), said)
