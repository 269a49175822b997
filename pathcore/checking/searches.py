"""`check_search`: tries a search of your own on many maps, and shrinks the first that it fails."""

from dataclasses import dataclass, field, replace

from pathcore.checking.faults import Fault, Optimal, best_route, fault_on
from pathcore.checking.maps import Trial, simpler_than, trials
from pathcore.core.options import OPTIONS
from pathcore.core.problem import SearchFunction
from pathcore.core.slices import Slices, drain
from pathcore.errors import InputError, Message
from pathcore.formats.scene import Scene
from pathcore.world.cells import Cell

_PROMISES = {True: "the cheapest route", "steps": "the fewest steps", False: "a legal route"}


@dataclass(frozen=True)
class Report:
    """`message` says how it went. On a failure, the other fields are about the `counterexample`."""

    passed: bool
    message: Message
    counterexample: Scene | None = field(default=None, repr=False)
    route: list[Cell] = field(default_factory=list, repr=False)  # the search's, legal or not
    best: list[Cell] = field(default_factory=list, repr=False)
    error: BaseException | None = field(default=None, repr=False)  # what the search raised

    def __bool__(self) -> bool:
        return self.passed


def check_search(
    search: SearchFunction, optimal: Optimal = True, diagonals: str | None = None, seed: int = 0
) -> Report:
    """Check that a function of a problem finds a legal route exactly when there is one.

    With `optimal=True` that must be the cheapest, and with `"steps"` it must have the fewest
    steps. The maps are searched with and without diagonals, unless `diagonals` names one rule.

    >>> check_search(lambda problem: None).message
    'It found no route, though there is one.'
    """
    return drain(checking(search, optimal, diagonals, seed))


def checking(
    search: SearchFunction, optimal: Optimal = True, diagonals: str | None = None, seed: int = 0
) -> Slices[Report]:
    """The same, a map at a time."""
    if not callable(search):
        raise InputError(
            "not-a-search",
            "{search:short} is not a function. Give one of a problem.",
            search=search,
        )
    if not isinstance(optimal, bool) and optimal != "steps":
        raise InputError(
            "bad-promise",
            "optimal={value:short} will not do. Give True, False or 'steps'.",
            value=optimal,
        )
    rule = {} if diagonals is None else {"diagonals": OPTIONS["diagonals"].check(diagonals)}
    maps = [replace(trial, **rule) for trial in trials(seed)]
    for trial in maps:
        if fault := fault_on(trial, search, optimal):
            return (yield from _report(trial, fault, search, optimal))
        yield
    template = "It passed: on all {count} maps it found {promise} whenever there was a route."
    return Report(True, Message("passed", template, count=len(maps), promise=_PROMISES[optimal]))


def _report(trial: Trial, fault: Fault, search: SearchFunction, optimal: Optimal) -> Slices[Report]:
    """Shrink the map for as long as the search fails on it in the same way."""
    candidates = simpler_than(trial)
    while simpler := next(candidates, None):
        found = fault_on(simpler, search, optimal)
        if found and found.message.code == fault.message.code:
            trial, fault, candidates = simpler, found, simpler_than(simpler)
        yield
    options = {} if trial.diagonals == "clear" else {"diagonals": trial.diagonals}
    scene = Scene(trial.grid, trial.start, trial.goal, "astar", options, title="Counterexample")
    best = best_route(trial, optimal).cells
    return Report(False, fault.message, scene, fault.route, best, fault.error)
