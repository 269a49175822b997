"""Wherever the page rewords a message, each place that raises it gives the fields that it needs."""

import ast
from string import Formatter

from workbench.model.search.errors import TEMPLATES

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
