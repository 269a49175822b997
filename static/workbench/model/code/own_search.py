"""A search that the user wrote: the text in the editor, and the text that they last ran."""

import ast
import re

from pathcore import ALGORITHMS
from pathcore.errors import Message
from workbench.model.search.messages import Program

NOT_RUN = Message("not-run", "Your code has not run yet. Press Run.")
# What Check can hold a search to.
AIMS = {"cheapest": "The cheapest route", "steps": "The fewest steps", "any": "Any route"}


class OwnSearch:
    def __init__(self, id: str, name: str, text: str) -> None:
        self.id, self.name, self.text = id, name, text
        self.program = Program(name, "", NOT_RUN)
        # While its name tells what it is a copy of, it is run and checked as that one would be.
        copied = re.fullmatch(r"(?:my|write)_([a-z_]+?)(?:_\d+| \(.*)?", name)
        original = ALGORITHMS.get(copied[1].replace("_", "-")) if copied else None
        self.aim, self.defaults = "cheapest", {}
        if original and not original.optimal:
            self.aim = "steps" if original.queue == "oldest" else "any"
        if original and name.startswith("my_"):
            defaults = original.defaults.items()
            self.defaults = {key: getattr(value, "__name__", value) for key, value in defaults}
            if "order" in original.options:
                self.defaults.setdefault("order", "clockwise")

    @property
    def is_edited(self) -> bool:
        """Since it last ran, so that its line numbers are no longer those of the search shown."""
        return self.text != self.program.text

    @property
    def script(self) -> str:
        """The text that last ran, in which the function that was run is also called `search`."""
        text = self.program.text
        try:
            functions = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
        except (SyntaxError, ValueError):
            return text
        names = [function.name for function in functions if _needs_only_a_problem(function.args)]
        if not names or any(function.name == "search" for function in functions):
            return text
        return f"{text.rstrip()}\n\n\nsearch = {names[-1]}\n"

    @property
    def file_name(self) -> str:
        return (re.sub(r"\W+", "_", self.name).strip("_") or "search") + ".py"


def _needs_only_a_problem(parameters: ast.arguments) -> bool:
    names = [parameter.arg for parameter in parameters.posonlyargs + parameters.args]
    return names[: len(names) - len(parameters.defaults)] == ["problem"]
