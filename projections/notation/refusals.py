"""Why a line cannot be read, in whole sentences. Each is translated where it is used."""

from domain.errors import Malformed
from domain.messages import N_
from projections.describe.wording import sentences


def refusal(*parts: str, code: str = "malformed") -> Malformed:
    return Malformed("text", sentences(*parts), code)


# The line
EMPTY = N_("The line holds no action. Try `move enemy front; attack oni; end`.")
TOO_LONG = N_("A line may have at most %(most)s characters.")
TOO_MANY_STEPS = N_("A line may have at most %(most)s steps.")
STEP_TOO_LONG = N_("A step is too long. Put `;` between steps.")
TOO_MANY_READINGS = N_(
    "The line can be read in too many ways. Put `;` between steps, and quotes round long names."
)

# A step
NO_ACTION = N_("“%(typed)s” is not an action.")
VERBS = N_("A step has one of these verbs: %(choices)s.")
NEAR_A_VERB = N_("Did you mean `%(verb)s`?")
UNFINISHED = N_("Something is missing or left over with `%(verb)s`.")
OPTIONS = N_("The open prompt takes one of these: %(choices)s.")
LEFT_OVER = N_("“%(typed)s” does not go with that action.")
TAKES_NO_ORDERS = N_("%(name)s is an individual, and individuals take no orders.")
DOES_NOT_HOLD = N_("%(name)s is an individual, and only a squad holds.")
CHARGE_NEEDS_A_ZONE = N_("A charge goes `to` a zone.")
NO_ZONES = N_("A duel has a distance, not zones. Try `step in` or `step out`.")
WHERE_THE_LABEL_ENDS = N_("It is not clear where the words after `for` end.")
QUOTE_THE_LABEL = N_("Put the check's label in quotes.")
NOTHING_TO_UNDO = N_("You have no recent move to undo. Name the entry to go back to: `undo to 12`.")

# A name
NO_COMBATANT = N_("There is no unit or squad “%(typed)s”.")
NO_ZONE = N_("There is no zone “%(typed)s”.")
NO_ABILITY = N_("There is no ability “%(typed)s”.")
NO_SKILL = N_("There is no skill “%(typed)s”.")
NO_OPTION = N_("There is no option “%(typed)s”.")
NEAR_A_NAME = N_("Did you mean %(name)s?")
CHOOSE = N_("Choose from: %(choices)s.")
AMBIGUOUS = N_("“%(typed)s” could mean: %(choices)s. Say which.")
SAY_WHO = N_("Begin with who does it: %(choices)s.")
SAY_WHOM = N_("Say whom: %(choices)s.")
NO_UNIT = N_("Your seat has no unit that could do that now.")
NO_FOE = N_("No foe is standing.")
NOBODY_FITS = N_("In “%(typed)s”, nobody fits that word, or no move leads closer.")

# An answer
NOT_OPEN = N_("Prompt %(prompt)s is not open.")
NO_PROMPT = N_("No prompt is waiting for your answer.")
SEVERAL_PROMPTS = N_("That could answer several prompts: %(choices)s. Say which.")

# A plan
PLAN_STANDS_ALONE = N_("A plan stands alone. Begin the line with `plan`.")
ONLY_IN_A_PLAN = N_("That belongs to a plan. Begin the line with `plan`.")
CONDITION_IN_A_PLAN = N_("A condition belongs to a step of a plan. Begin the line with `plan`.")
NOT_IN_A_PLAN = N_("A plan holds only the actions of a breath.")
EMPTY_PLAN = N_("The plan has no steps. To take one back, say `withdraw plan`.")
NO_PLAN = N_("Your seat has no plan.")
