"""Our compiler writes what Jinja's own would."""

import pytest
from jinja2 import Environment, StrictUndefined, UndefinedError
from markupsafe import Markup

from service.web.rendering import templates

STOCK = Environment(autoescape=True, undefined=StrictUndefined)
SOURCES = (
    "{{ value }}{{ value if false }}{{ value ~ '<' }}",
    "<a{{ {'title': value, 'id': none, 'class': value if false, 'lang': ''} | xmlattr }}>",
    "{% macro twice(it) %}<b>{{ it }}{{ caller(it) }}</b>{% endmacro %}"
    "{% for each in [value] %}{% call(it) twice(it=each) %}<i>{{ it }}</i>{% endcall %}{% endfor %}",
    "{% set kept %}{{ value }}{% endset %}{{ kept }}{{ kept ~ '&' }}",
)


@pytest.mark.parametrize("value", [*"&<>'\"", "間\n<script>", "plain", "", Markup("<b>"), 0, None, ["<"]])
def test_it_escapes_as_jinja_does(value):
    for source in SOURCES:
        ours, stock = (each.from_string(source).render(value=value) for each in (templates, STOCK))
        assert ours == stock


@pytest.mark.parametrize("source", ["{{ missing }}", "{{ missing() }}"])
def test_an_unknown_name_still_fails(source):
    with pytest.raises(UndefinedError):
        templates.from_string(source).render()
