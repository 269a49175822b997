"""A search that the user wrote: the text in the editor, and the text that they last ran."""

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

    @property
    def is_edited(self) -> bool:
        """Since it last ran, so that its line numbers are no longer those of the search shown."""
        return self.text != self.program.text

    @property
    def file_name(self) -> str:
        return (re.sub(r"\W+", "_", self.name).strip("_") or "search") + ".py"
