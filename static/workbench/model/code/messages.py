"""What the Code view asks of the worker, and the replies."""

from typing import Any, NamedTuple

from pathcore import Scene
from workbench.model.search.messages import Setup

OWN_FILE = "<your code>"  # what Python calls the file of a user's program


class Variable(NamedTuple):
    name: str
    value: str  # in a few words
    entry: str = ""  # what a table holds for the neighbour under study
    is_container: bool = False
    is_changed: bool = False  # by the line that ran last


Variables = tuple[Variable, ...]


class Watch(NamedTuple):
    """The lines that a search runs from one step of its replay to the next."""

    scene: Scene
    setup: Setup
    first_event: int | None  # how many events the trace has at the first step; None is the start
    last_event: int | None  # and at the next; None is the end


class Moment(NamedTuple):
    """A line that is about to run."""

    file: str
    line: int
    calls: tuple[str, ...]  # the functions under way, outermost first
    events: int  # in the trace so far
    variables: Variables
    neighbour: Any  # the node that an enclosing loop has reached


class Lines(NamedTuple):
    moments: list[Moment]
    is_cut: bool  # there were too many to send


class Checked(NamedTuple):
    passed: bool
    message: str
    hint: str = ""
    line: int | None = None  # that the message names
    counterexample: Scene | None = None
    best: tuple[Any, ...] = ()
