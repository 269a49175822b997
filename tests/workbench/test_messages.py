"""Wherever the page rewords a message, each place that raises it gives the fields that it needs."""

import ast
import re
from string import Formatter

import pytest
from workbench.model.search.errors import TEMPLATES, worded

from pathcore import Grid, InputError, MovementType, find_path
from pathcore.formats.guarded import inside
from tests.page_files import ROOT

MAKERS = {"InputError", "UnsupportedError", "Message", "Caution"}


def messages():
    """The code, template and field names of each message that the source spells out."""
    for path in [*ROOT.glob("pathcore/**/*.py"), *ROOT.glob("static/**/*.py")]:
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            is_a_message = isinstance(call, ast.Call) and getattr(call.func, "id", "") in MAKERS
            if is_a_message and len(call.args) == 2 and all(k.arg for k in call.keywords):
                code, template = (getattr(arg, "value", None) for arg in call.args)
                yield path, code, template, {keyword.arg for keyword in call.keywords}


def fields_in(template):
    return {name.partition("[")[0] for _, name, _, _ in Formatter().parse(template) if name}


def test_every_template_has_its_fields():
    checked = 0
    for path, code, template, given in messages():
        for each in template, TEMPLATES.get(code) if isinstance(code, str) else None:
            if isinstance(each, str):
                assert fields_in(each) <= given, (path, code)
                checked += 1
    assert checked > 200


@pytest.mark.parametrize(
    "act",
    [
        lambda grid: grid.set_cost("swamp", -2.0),
        lambda grid: grid.set_cost("swamp", 1e-320),
        lambda grid: MovementType("walker", climb=-1.0),
        lambda grid: find_path(grid, (0, 0), (1, 0), uphill_cost=-1.0),
    ],
)
def test_a_refused_number_is_told_in_the_pages_words_and_keeps_its_place(act):
    with pytest.raises(InputError) as raised, inside("Line 3"):
        act(Grid(2, 1))
    text = worded(raised.value.message)
    assert text.startswith("Line 3: ")
    assert not re.search(r"=|_|\de[+-]|\binf\b|\.0", text), text
