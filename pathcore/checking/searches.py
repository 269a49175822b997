"""`check_search`: tries a search of your own on many maps, and shrinks the first that it fails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

from pathcore.checking.courses import Test
from pathcore.checking.faults import HINTS, described, fault_in
from pathcore.checking.files import load_search
from pathcore.checking.limits import LineLimit, Stopped
from pathcore.checking.maps import TRAPS, Trial, simpler_than, trials
from pathcore.checking.observing import LINES, Load, Observation
from pathcore.checking.order import expanded_too_soon
from pathcore.checking.promise import AIMS, ORDERED, Promise
from pathcore.core.problem import SearchFunction
from pathcore.core.slices import Slices, drain
from pathcore.errors import InputError, Message, UnsupportedError
from pathcore.formats.scene import Scene
from pathcore.formats.setups import scene_from

# A slow search gets fewer seeded maps, and a counterexample that is shrunk less.
LINES_FOR_MAPS, LINES_FOR_SHRINKING = 5_000_000, 3_000_000

KEEPS_STATE = Message(
    "keeps-state",
    "It passed this map at first, and failed it when run again. So it keeps state between "
    "searches, or leaves something to chance.",
)


@dataclass(frozen=True)
class Report:
    """`message` says how it went. On a failure, the other fields are about the `counterexample`."""

    passed: bool
    message: Message
    counterexample: Scene | None = field(default=None, repr=False)
    route: list[Any] = field(default_factory=list, repr=False)  # the search's, legal or not
    best: list[Any] = field(default_factory=list, repr=False)
    error: BaseException | None = field(default=None, repr=False)  # what ended the search

    def __bool__(self) -> bool:
        return self.passed

    @property
    def hint(self) -> str:
        """Asks about the usual causes of such a fault. Unlike the message, it may not apply."""
        return HINTS.get(self.message.code, "")


def check_search(
    search: SearchFunction,
    optimal: bool | Literal["steps"] = True,
    diagonals: str | None = None,
    seed: int = 0,
    *,
    like: str | None = None,
) -> Report:
    """Check that a function of a problem finds a legal route exactly when there is one.

    With `optimal=True` that must be the cheapest, and with `"steps"` it must have the fewest
    steps. With `like="bfs"`, `"dijkstra"` or `"astar"`, it must find as good a route as that
    algorithm, and expand nodes in its order. The maps are searched with and without diagonals,
    unless `diagonals` names one rule.

    >>> check_search(lambda problem: None).message
    'It found no route, though there is one.'
    """
    if not callable(search):
        template = "{search:short} is not a function. Give one of a problem."
        raise InputError("not-a-search", template, search=search)
    promise = Promise(_aim_of(optimal, like), diagonals)
    if LineLimit.is_in_force():  # a file that checks itself would do so again for every map
        return Report(True, Message("passed", "It is being checked already."))
    return drain(_checking(lambda: search, promise, seed))


def _aim_of(optimal: object, like: str | None) -> str:
    if not isinstance(optimal, bool) and optimal != "steps":
        template = "optimal={value:short} will not do. Give True, False or 'steps'."
        raise InputError("bad-promise", template, value=optimal)
    if like is None:
        return "steps" if optimal == "steps" else "cheapest" if optimal else "any"
    if like not in ORDERED:
        template = "like={value:short} will not do. Give {known:or}."
        raise InputError("bad-promise", template, value=like, known=ORDERED)
    if optimal is not True and (optimal, like) != ("steps", "bfs"):
        template = "Like {like}, the route must be as good as that algorithm's. Leave out optimal."
        raise InputError("bad-promise", template, like=like)
    return like


def checking_file(
    text: str, name: str, promise: Promise, seed: int = 0, tests: Sequence[Test] = ()
) -> Slices[list[Report]]:
    """Check the search in a file, a map at a time. The file is loaded afresh for each map.

    The first report is of the usual maps, and one follows for each of an exercise's `tests`.
    """
    try:
        load = partial(load_search, compile(text, name, "exec", dont_inherit=True, optimize=0))
        with LineLimit(LINES):
            load()
    except (Exception, SystemExit, Stopped) as error:
        message = described(error)
        if message.code != "no-search":
            template = "The file does not load. " + message.template
            message = Message("does-not-load", template, **message.fields)
        return [Report(False, message, error=error)] * (1 + len(tests))
    reports = [(yield from _checking(load, promise, seed))]
    for count, test in enumerate(tests, 1):
        reports.append(_tested(load, promise, test, count))
        yield
    return reports


def _tested(load: Load, promise: Promise, test: Test, count: int) -> Report:
    seen = Observation(load, scene := scene_from(test.scene), promise)
    fault, limit = fault_in(seen), test.max_expansions
    expanded = 0 if seen.result is None else seen.result.stats.expanded
    if not fault and limit is not None and expanded > limit:
        template = "It expanded {expanded:,} nodes, and the limit is {limit:,}."
        fault = Message("too-many-expansions", template, expanded=expanded, limit=limit)
    if not fault:
        return Report(True, Message("passed", "It passed test {test}.", test=count))
    fault = Message(fault.code, "Test {test}: " + fault.template, **fault.fields, test=count)
    return _report(scene, seen, fault)


def _checking(load: Load, promise: Promise, seed: int) -> Slices[Report]:
    passed: list[Trial] = []
    for trial, seen in _runs(load, promise, seed):
        if not (fault := fault_in(seen)):
            passed.append(trial)
            yield
        elif passed and fault_in(again := Observation(load, passed[0].scene(), promise)):
            return _report(passed[0].scene(), again, KEEPS_STATE)
        else:
            return (yield from _shrunk(load, trial, seen, fault))
    template = "It passed all {count:,} maps, checked for {aim}."
    return Report(True, Message("passed", template, count=len(passed), aim=AIMS[promise.aim]))


def _runs(load: Load, promise: Promise, seed: int) -> Iterator[tuple[Trial, Observation]]:
    """Each map that the search is tried on, and what it did there."""
    lines = 0
    for count, trial in enumerate(trials(seed, promise.diagonals), 1):
        seen = Observation(load, trial.scene(), promise)
        is_optional = trial.diagonals == "never" and not promise.diagonals
        if is_optional and isinstance(seen.error, UnsupportedError):
            continue  # a search such as Theta* needs diagonals
        yield trial, seen
        lines += seen.lines
        # A node that is expanded too soon is seldom on the route, so make it the goal.
        if promise.is_optimal and (node := expanded_too_soon(seen)):
            trial = replace(trial, goal=node)
            yield trial, (seen := Observation(load, trial.scene(), promise))
            lines += seen.lines
        if lines > LINES_FOR_MAPS and count >= len(TRAPS):
            return


def _shrunk(load: Load, trial: Trial, seen: Observation, fault: Message) -> Slices[Report]:
    """Make the map simpler for as long as the search fails on it in the same way."""
    candidates, lines = simpler_than(trial), seen.lines
    while lines < LINES_FOR_SHRINKING and fault.code != "out-of-memory":
        if not (simpler := next(candidates, None)):
            break
        again = Observation(load, simpler.scene(), seen.promise)
        if (found := fault_in(again)) and found.code == fault.code:
            trial, seen, fault, candidates = simpler, again, found, simpler_than(simpler)
        lines += again.lines
        yield
    return _report(trial.scene(), seen, fault)


def _report(scene: Scene, seen: Observation, fault: Message) -> Report:
    scene = replace(scene, algorithm="astar", title="Counterexample")
    best = replace(scene, algorithm="bfs" if seen.promise.counts_steps else "dijkstra").solve()
    route = seen.result.nodes if seen.result is not None else []
    if fault.code == "illegal-route":
        route = fault.fields["route"]
    return Report(False, fault, scene, route, best.nodes, seen.error)
