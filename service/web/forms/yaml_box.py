"""A form's box of YAML, joined with its other controls so that neither is lost."""

from typing import Any

from domain.errors import Malformed
from service.web.forms.form import Data, Form
from service.web.forms.refusals import BOX


def joined(form: Form, typed: Data, written: Data, at: str = "", controls: str | None = None) -> Data:
    """`typed` is from the controls under `controls`, `written` is from the box, and both are declared at `at`.

    Rows follow the form's own. A control gives way to the box, unless somebody has changed it.
    """

    def join(ours: Any, theirs: Any, path: str) -> Any:
        declared, control = (
            f"{at}{path}".lstrip("."),
            f"{at if controls is None else controls}{path}".lstrip("."),
        )
        if isinstance(ours, dict) and isinstance(theirs, dict):
            theirs = _spelled_as(ours, theirs, path)
            return ours | {key: join(ours.get(key), each, f"{path}.{key}") for key, each in theirs.items()}
        if isinstance(ours, list) and ours and (isinstance(ours[0], dict) or form.touched(control)):
            more = theirs if isinstance(theirs, list) else [] if theirs is None else [theirs]
            form.origins |= {f"{declared}.{len(ours) + n}": f"{BOX}{path}.{n}" for n in range(len(more))}
            return ours + more
        if ours not in (None, [], theirs) and form.touched(control):
            raise Malformed(control, "is given in the YAML too, as something else. Keep one of the two.")
        form.origins[declared] = f"{BOX}{path}"
        return theirs

    whole: Data = join(typed, written, "")
    return whole


def _spelled_as(ours: Data, theirs: Data, path: str) -> Data:
    spelled: Data = {}
    for key, value in theirs.items():
        name = str(key).lower() if str(key).lower() in ours else key
        if name in spelled:
            raise Malformed(f"{BOX}{path}.{name}", "is given twice.")
        spelled[name] = value
    return spelled
