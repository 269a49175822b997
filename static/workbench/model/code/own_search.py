"""A search that the user wrote: its text, what it is meant to be, and the text that last ran."""

import ast
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pathcore import ALGORITHMS, InputError
from pathcore.checking.promise import COMMENT, Promise
from pathcore.errors import Message
from workbench.model.search.messages import Program

NOT_RUN = Message("not-run", "Your code has not run yet. Press Run.")


class OwnSearch:
    """It is saved, checked and downloaded as `file_text`, whose last line records its promise.

    The editor holds only `text`, so that replacing all of that does not change the promise.
    """

    def __init__(self, id: str, name: str, file_text: str) -> None:
        self.id, self.name = id, name
        self.program = Program(name, "", NOT_RUN)
        self.promise = Promise()
        self.read(file_text)

    def read(self, file_text: str) -> None:
        self.write(file_text)
        self.text = file_text.removesuffix(f"\n{self.promise.comment}\n")

    def write(self, text: str) -> None:
        """A promise in the text, typed or pasted, takes the place of the one before."""
        self.text = text
        if COMMENT.search(text):
            with suppress(InputError):  # Check will say what is wrong with it
                self.promise = Promise.read(text)

    def aim_for(self, aim: str) -> None:
        self.promise = replace(self.promise, aim=aim)
        self.text = COMMENT.sub(self.promise.comment, self.text)

    @property
    def file_text(self) -> str:
        return with_promise(self.text, self.promise)

    @property
    def defaults(self) -> dict[str, Any]:
        """A copy of an algorithm is run with that algorithm's own options."""
        if not (original := ALGORITHMS.get(self.promise.starter)):
            return {}
        order = {"order": "clockwise"} if "order" in original.options else {}
        given = original.defaults.items()
        return order | {name: getattr(value, "__name__", value) for name, value in given}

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


def with_promise(text: str, promise: Promise) -> str:
    """The comment goes last, so that a line has the same number in the editor and in the file."""
    return text if COMMENT.search(text) else f"{text}\n{promise.comment}\n"


def promise_of_a_copy(algorithm: str) -> Promise:
    entry = ALGORITHMS[algorithm]
    if entry.optimal:
        return Promise("cheapest", starter=algorithm)
    if entry.queue == "oldest":
        return Promise("steps", starter=algorithm)
    return Promise("any" if entry.complete else "may-give-up", starter=algorithm)


def _needs_only_a_problem(parameters: ast.arguments) -> bool:
    names = [parameter.arg for parameter in parameters.posonlyargs + parameters.args]
    return names[: len(names) - len(parameters.defaults)] == ["problem"]
