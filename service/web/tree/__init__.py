"""One form for any struct of the domain, made from its type. `templates/parts/tree.html` draws it.

root = part_for(Maneuver)
shown = {"piece": as_form(root, maneuver)}        # the form's data
maneuver = read(typed_in(form, "piece", root), Maneuver, "piece")
"""

from service.web.tree.parts import Part, field_of, part_for
from service.web.tree.values import as_form, merged_in, typed_in, version_of

__all__ = ["Part", "as_form", "field_of", "merged_in", "part_for", "typed_in", "version_of"]
