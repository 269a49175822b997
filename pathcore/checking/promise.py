"""What a search is meant to be, and the comment that records this in its file."""

import re
from dataclasses import asdict, dataclass
from typing import Self

from pathcore.core.options import OPTIONS
from pathcore.errors import InputError

AIMS = {
    "cheapest": "the cheapest route",
    "steps": "the fewest steps",
    "any": "any route",
    "may-give-up": "any route, or giving up",
    "bfs": "the fewest steps, like breadth-first",
    "dijkstra": "the cheapest route, like Dijkstra",
    "astar": "the cheapest route, like A*",
}
ORDERED = ("bfs", "dijkstra", "astar")  # the aims that also fix the order of expansions

COMMENT = re.compile(r"^# *pathcore check:(.*)", re.MULTILINE)


@dataclass(frozen=True)
class Promise:
    """
    >>> Promise("bfs", "never").comment
    '# pathcore check: aim=bfs diagonals=never'
    >>> Promise.read("import heapq\\n# pathcore check: aim=astar")
    Promise(aim='astar', diagonals=None, starter='')
    """

    aim: str = "cheapest"
    diagonals: str | None = None  # the only rule to try it under
    starter: str = ""  # the name of the exercise or algorithm whose code it began as

    def __post_init__(self) -> None:
        if self.aim not in AIMS:
            template = "There is no aim {aim:short}. Give {known:or}."
            raise InputError("bad-promise", template, aim=self.aim, known=list(AIMS))
        if self.diagonals is not None:
            OPTIONS["diagonals"].check(self.diagonals)

    @property
    def counts_steps(self) -> bool:
        return self.aim in ("steps", "bfs")

    @property
    def is_optimal(self) -> bool:
        return self.aim not in ("any", "may-give-up")

    @property
    def comment(self) -> str:
        words = (f"{name}={value}" for name, value in asdict(self).items() if value)
        return f"# pathcore check: {' '.join(words)}"

    @classmethod
    def read(cls, text: str) -> Self:
        """From the first such comment in a file. A file with none promises the cheapest route."""
        comment = COMMENT.search(text)
        words = comment[1].split() if comment else []
        try:
            return cls(**dict(word.partition("=")[::2] for word in words))
        except TypeError:
            template = "The comment {words:short} may set only aim, diagonals and starter."
            raise InputError("bad-promise", template, words=" ".join(words)) from None
