"""All that the commands and their replies say in words of their own. Each is translated where it is used."""

from domain.messages import N_
from projections.language.i18n import pgettext

# The commands and their options, in at most 100 characters each
LINK = N_("Play as your battlelog seat from this Discord account")
LINK_CODE = N_("The one-time code from your seat's page")
UNLINK = N_("Unlink this account from its seat here. Outside a bound thread, from all its seats")
BIND = N_("For the GM: play an encounter in this channel or thread")
BIND_ENCOUNTER = N_("Its name or id")
UNBIND = N_("For the GM: stop playing in this channel or thread")
TURN = N_("See the field, and choose your actions with their odds")
DO = N_("Declare actions, write a post, or both")
DO_ACTIONS = N_("For example: move enemy front; attack oni; end")
DO_POST = N_("What your character says or does, for all to read")
DO_NONCE = N_("Any text that nobody could guess. It goes into your dice")
DO_DICE = N_("Faces that you rolled by hand, if this encounter takes them")
PLAN = N_("Write a secret plan, or see your plans")
PLAN_STEPS = N_("For example: attack nearest; end; then wary. Leave it out to see your plans")
WHISPER = N_("Write a post that only one seat and the GM can read")
WHISPER_POST = N_("What you whisper")
WHISPER_TO = N_("Who may read it. Leave it out for the GM alone")
UNDO = N_("Take back your last entry, or ask the GM to")
UNDO_REASON = N_("Why")
UNDO_TO = N_("Go back to just after this entry instead")
FIELD = N_("See the field")
ROLL = N_("See a roll's record and its proof")
ROLL_ID = N_("Its entry and its number there, such as 12.1")
DISPUTE = N_("Tell the GM that a roll is wrong. Play goes on")
DISPUTE_REASON = N_("What is wrong with it")
SETTLE = N_("For the GM: close a dispute")
SETTLE_RESOLUTION = N_("What became of the roll")
SETTLE_REASON = N_("Your answer to the dispute")

# Linking and binding
LINKED = N_("This account now plays as %(seat)s. Use /turn in your encounter's thread.")
UNLINKED = N_("This account is no longer linked to %(seat)s.")
NO_SEAT = N_("This account is linked to no seat.")
NOT_LINKED = N_(
    "This account has no seat at this table. Get a code on your seat's page, under My seat, and use /link."
)
NOT_BOUND = N_("No encounter is played here. The GM can choose one with /bind.")
NOT_A_GM = N_(
    "Only a GM may bind a thread. Get a code on your seat's page, under My seat, and use /link first."
)
NO_SUCH_ENCOUNTER = N_("None of your encounters goes by that. Choose one of those that /bind suggests.")
SEVERAL_ENCOUNTERS = N_("Several of your encounters go by that. Choose one of those that /bind suggests.")
ENCOUNTER = N_("%(name)s (%(campaign)s, %(date)s)")
BOUND = N_("%(name)s is now played here. If no message follows within a few seconds, /turn tells you why.")
UNBOUND = N_("Nothing is played here any more.")
NOT_DELIVERED = N_("The story does not reach this thread. %(reason)s")

# Refusals
UNKNOWN = N_(
    "This server does not know that command or button. Its operator may have to run battlelog discord again."
)
OTHER_ENCOUNTER = N_("That button is from an encounter that is no longer played here.")
STALE = N_("Play has moved on since then, so nothing was done.")
ANSWERED = N_("That question is no longer open, so nothing was done.")
NOT_YOURS = N_("That question is for somebody else.")
NOTHING_TO_SEND = N_("There is nothing to send. Give actions, a post, or both.")
WHISPER_TO_NOBODY = N_("That account has no seat at this table, so nothing was sent.")
STORE_AWAY = N_("The server cannot reach its store just now. Look at /turn shortly, before you try again.")
FAILED = N_("The server failed. Look at /turn before you try again, and tell its operator if it goes on.")
READ_AS = N_("Nothing was done. Your line was read like this:")
YOUR_LINE = N_("This was your line:")
YOUR_POST = N_("This was your post:")
YOUR_REASON = N_("This was your reason:")
EDIT = N_("Edit and send again…")
CONTINUED = N_("This goes on from the box above")
NO_LONGER_KEPT = N_("That text is no longer kept. Copy it from the message that handed it back.")

# After a declaration
WRITTEN = N_("That is entry %(seq)s.")
WRITTEN_BEFORE = N_("That was sent already, and is entry %(seq)s.")
REQUESTED = N_("That takes the GM's consent, so the GM has been asked.")

# The turn
HEADING = N_("%(name)s, after entry %(seq)s")
YOUR_BREATH = N_("It is the breath of %(name)s, with %(energy)s Energy and a Breath Limit of %(limit)s.")
SO_FAR = N_("So far, for %(cost)s Energy, and not yet sent:")
STEP = N_("%(number)s. %(text)s")
STEP_WITH_ODDS = N_("%(number)s. %(text)s (%(odds)s)")
STEP_LAPSES = N_("%(number)s. %(text)s would lapse. %(reason)s")
FULL = N_("No more fits here. Send this much, and then go on.")
OPEN_DISPUTE = N_("%(seat)s disputes roll %(roll)s: %(reason)s")
WHISPERED = N_("%(seat)s whispers in entry %(seq)s:")
WHISPERS = N_("Whispers")
MORE_WHISPERS = N_("More whispers wait. Use /turn for the next.")
NO_WHISPERS = N_("Nobody has whispered to you here.")
CUT = N_("There is more than fits here. The pages show it all, and /field the whole field.")
ATTACKS = N_("Attack")
MOVES = N_("Move, or give an order")
OTHERS = N_("Defend, and more")
COST = N_("%(cost)s Energy")
CHANCE = N_("%(chance)s (%(bonus)s against %(target)s)")
CHANCE_OF_A_SAVE = N_("its save %(chance)s (%(bonus)s against %(target)s)")
CHANCE_OF_AN_OVERLOAD = N_("Overload %(chance)s (%(bonus)s against %(target)s)")
CHANCE_OPPOSED = N_("%(chance)s (%(bonus)s in an opposed roll)")
CONTEST = N_("%(bonus)s in a contest")
END = N_("Send, and end the breath")
END_AT_ONCE = N_("End the breath")
SEND = N_("Send")
SEND_AND_GO_ON = N_("Send, and go on")
WITH_A_POST = N_("Send with a post…")
END_WITH_A_POST = N_("End the breath with a post…")
BACK = N_("Back")
REFRESH = N_("Refresh")
POST_TITLE = N_("Send with a post")
POST = N_("Your post")
NONCE = N_("Your own randomness")
NEXT_PAGE = N_("Next page")
PAGE = N_("Page %(page)s of %(pages)s")

# Plans
NO_PLANS = N_("You have no plan. Write one with the option steps.")
PLAN_PLAYED = N_("It has been played up to breath %(number)s.")
PLAN_HELP = N_("To change that, write a new plan, or use /do with “withdraw plan” or “resume plan”.")
PLAN_PAUSED = N_("It is paused.")

# A roll's record
ROLL_HEADING = N_("Roll %(id)s")
VOIDED = N_("Entry %(seq)s has voided it.")
THE_SUM = N_("The sum is %(total)s")
DICE = N_("The dice as they fell: %(dice)s")
DICE_AFTER_FATE = N_("The dice after Fate Intervention: %(dice)s")
PART = N_("%(value)s %(label)s (%(origin)s)")
THE_TARGET = N_("The number to reach is %(target)s")
ODDS = N_("The odds of any success were %(chance)s.")
FOLLOWED = N_("What followed")
DISPUTES = N_("Disputes")
DISPUTED = N_("%(seat)s: %(reason)s")
SETTLED = N_("%(resolution)s. The GM: %(answer)s")
FAIRNESS = N_("Were the dice fair?")
PROOF_LINK = N_("Link: %(link)s")
PROOF_FOLLOWS = N_("Its SHA-256: %(follows)s")
RECEIPT = N_("Receipt: %(receipt)s")


def command_name(name: str) -> str:
    """As Discord shows it: at most 32 letters, without spaces. An interaction still brings the English."""
    return {
        "link": pgettext("command", "link"),
        "unlink": pgettext("command", "unlink"),
        "bind": pgettext("command", "bind"),
        "unbind": pgettext("command", "unbind"),
        "turn": pgettext("command", "turn"),
        "do": pgettext("command", "do"),
        "plan": pgettext("command", "plan"),
        "whisper": pgettext("command", "whisper"),
        "undo": pgettext("command", "undo"),
        "field": pgettext("command", "field"),
        "roll": pgettext("command", "roll"),
        "dispute": pgettext("command", "dispute"),
        "settle": pgettext("command", "settle"),
    }[name]


def option_name(name: str) -> str:
    return {
        "code": pgettext("option", "code"),
        "encounter": pgettext("option", "encounter"),
        "actions": pgettext("option", "actions"),
        "post": pgettext("option", "post"),
        "nonce": pgettext("option", "nonce"),
        "dice": pgettext("option", "dice"),
        "steps": pgettext("option", "steps"),
        "to": pgettext("option", "to"),
        "reason": pgettext("option", "reason"),
        "roll": pgettext("option", "roll"),
        "resolution": pgettext("option", "resolution"),
    }.get(name, name)


PLAYING = N_("Plans and conducts are still playing. Their turns appear by themselves.")
STALLED = N_("Plans and deadlines have played as far as they may alone. Any post sets them going again.")
TOO_MANY = N_("There are too many actions to list them all. `/do` takes any other.")
