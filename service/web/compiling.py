"""Jinja's compiler, less the work at each call and each value that no template here needs."""

import re
from collections.abc import Mapping

from jinja2 import Undefined, nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup, escape

SPECIAL = re.compile("""[&<>'"]""")


def escaped(value: object) -> str:
    """As `escape`, for text that goes straight into the page, and so need not be made `Markup`."""
    if type(value) is Markup or (type(value) is str and not SPECIAL.search(value)):
        return value
    return "" if type(value) is Undefined else escape(value)  # what an `if` without an `else` gives


def attributes(values: Mapping[str, object]) -> Markup:
    """Jinja's `xmlattr`, for names that the template itself writes."""
    given = [
        f' {name}="{escaped(value)}"'
        for name, value in values.items()
        if value is not None and not isinstance(value, Undefined)
    ]
    return Markup("".join(given))


class Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("from operator import call")
        self.writeline(f"from {__name__} import escaped as escape")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        """Directly, so a global cannot ask for the context. A filter still can."""
        self.write("call(")
        self.visit(node.node, frame)
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")
