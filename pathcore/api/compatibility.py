"""The one place that decides whether an algorithm can take a request.

A request is a list of needs. An algorithm that cannot meet one refuses, naming some that can.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from pathcore.api.catalogue import ALGORITHMS, algorithm_named
from pathcore.core.algorithm import STEP_RULES, Algorithm
from pathcore.core.options import OPTIONS, SQUARE_HEURISTICS, Options, checked
from pathcore.core.problem import SearchFunction
from pathcore.errors import InputError, Message, UnsupportedError
from pathcore.world.graph import GridGraph
from pathcore.world.graph_source import graph_for
from pathcore.world.grid import Grid
from pathcore.world.movement import MOVEMENT_OPTIONS, SQRT2, MovementRule, movement_rule
from pathcore.world.rules import HEX_TILINGS

MOST_NAMED = 3


class Need(NamedTuple):
    """`template` ends where the names of the algorithms that are able will follow."""

    is_met_by: Callable[[Algorithm], bool]
    code: str
    template: str
    fields: dict[str, Any]


def check(
    algorithm: Algorithm,
    given: Mapping[str, Any],
    rule: str | None = None,
    goal_count: int = 1,
    graph: GridGraph | None = None,
) -> None:
    """Raise UnsupportedError unless the algorithm can take all of these."""
    takes_options = all(map(algorithm.options.__contains__, given))
    if takes_options and rule in (None, *algorithm.rules) and goal_count == 1 and graph is None:
        return  # as most requests do, so it is worth finding out quickly
    if refusal := _refusal(algorithm, list(_needs(given, rule, goal_count, graph))):
        raise UnsupportedError.of(refusal)


def check_map(algorithm: Algorithm, graph: GridGraph) -> None:
    """`check` for what an edit can change. It is quick where the algorithm takes any map."""
    may_refuse = algorithm.step_rules != STEP_RULES and graph.has_step_rules
    if may_refuse or not (algorithm.mixed_costs or graph.is_uniform):
        check(algorithm, {}, graph.rule, graph=graph)


def check_together(algorithm: Algorithm, options: Options, rule: str) -> None:
    """Refuse options that make no sense with each other, or on this tiling."""
    is_hex = rule in HEX_TILINGS
    if is_hex and options.heuristic in SQUARE_HEURISTICS:
        raise UnsupportedError(
            "heuristic-needs-squares",
            "The {heuristic} heuristic counts squares. On hexagons leave it out, or use euclidean.",
            option="heuristic",
            heuristic=options.heuristic,
        )
    if (options.smooth or options.radius) and (is_hex or rule == "never"):
        raise UnsupportedError(
            "smooth-needs-diagonals",
            "{option} is for lines at any angle, so it needs a square grid with diagonals.",
            option="smooth" if options.smooth else "radius",
        )
    if options.smooth and options.diagonal_cost not in (None, SQRT2):
        raise UnsupportedError(
            "smooth-needs-true-lengths",
            "{option} prices lines by their true length, so leave the diagonal cost at √2.",
            option="smooth",
        )
    if options.radius and not (options.smooth or algorithm.keeps_radius):
        raise UnsupportedError(
            "radius-needs-lines",
            "{option} is for routes of straight lines. Smooth the path, or use {able:or}.",
            option="radius",
            able=[entry.name for entry in ALGORITHMS.values() if entry.keeps_radius],
        )


def check_on_a_graph(algorithm: Algorithm, has_heuristic: bool) -> None:
    """`check`, for a user's own graph."""
    template = "{algorithm} searches only grids. Use "
    needs = [Need(lambda entry: entry.any_graph, "grids-only", template, {})]
    if refusal := _refusal(algorithm, needs + [_option_need("heuristic")] * has_heuristic):
        raise UnsupportedError.of(refusal)


def refusals(
    grid: Grid,
    goal_count: int,
    options: Mapping[str, Any],
    algorithms: Iterable[str | SearchFunction] = ALGORITHMS,
) -> dict[str, Message]:
    """By name, the algorithms that would refuse this request, each with its reason.

    It runs no search. An option of method, such as `weight`, counts only for those that take it.

    >>> refusals(Grid(3, 3, "flat-odd"), 1, {})["jps"].code
    'hexagons-unsupported'
    """
    entries = list(map(algorithm_named, algorithms))
    try:
        given = checked(options)
        graph = graph_for(grid, rule_of(grid, given))
    except InputError as error:
        return {entry.name: error.message for entry in entries}
    refused = {}
    for entry in entries:
        own = options_for(entry, given)
        try:
            check(entry, own, graph.rule)
            check_together(entry, Options(**own), graph.rule)
            check(entry, own, graph.rule, goal_count, graph)
        except UnsupportedError as error:
            refused[entry.name] = error.message
    return refused


def options_for(algorithm: Algorithm, given: Mapping[str, Any]) -> dict[str, Any]:
    """The given options, without those that only tune other algorithms."""
    return {
        name: value
        for name, value in given.items()
        if name in algorithm.options or not OPTIONS[name].of_method
    }


def rule_of(grid: Grid, given: Mapping[str, Any]) -> MovementRule:
    moving = {name: given[name] for name in MOVEMENT_OPTIONS if name in given}
    return movement_rule(grid.tiling, **moving)


def _needs(
    given: Mapping[str, Any], rule: str | None, goal_count: int, graph: GridGraph | None
) -> Iterator[Need]:
    for name, value in given.items():
        if OPTIONS[name].tuning or value != OPTIONS[name].default:
            yield _option_need(name)
    if rule in HEX_TILINGS:
        template = "{algorithm} cannot search a hex grid. Use "
        yield Need(lambda entry: rule in entry.rules, "hexagons-unsupported", template, {})
    elif rule:
        code, template = (
            "diagonals-unsupported",
            "{algorithm} cannot search with the diagonal rule “{rule}”. Use ",
        )
        yield Need(lambda entry: rule in entry.rules, code, template, {"rule": rule})
    if goal_count > 1:
        template = "{algorithm} takes one goal. Use "
        yield Need(lambda entry: entry.many_goals, "one-goal-only", template, {})
    if graph and not graph.is_uniform:
        template = (
            "{algorithm} needs every passable cell to cost the same, and this map mixes costs. Use "
        )
        yield Need(lambda entry: entry.mixed_costs, "mixed-costs-unsupported", template, {})
    if graph:
        yield from (_step_rule_need(name) for name in STEP_RULES if getattr(graph, f"has_{name}"))


@cache
def _option_need(name: str) -> Need:
    template = "{algorithm} cannot honour the option {option}. Leave it out, or use "
    return Need(
        lambda entry: name in entry.options, "option-unsupported", template, {"option": name}
    )


def _step_rule_need(rule: str) -> Need:
    template = "{algorithm} cannot honour this map's {rule}. Use "
    return Need(
        lambda entry: rule in entry.step_rules, "step-rule-unsupported", template, {"rule": rule}
    )


def _refusal(algorithm: Algorithm, needs: list[Need]) -> Message | None:
    unmet = next((need for need in needs if not need.is_met_by(algorithm)), None)
    if unmet is None:
        return None
    able = [entry for entry in ALGORITHMS.values() if unmet.is_met_by(entry)]
    able = [entry for entry in able if all(need.is_met_by(entry) for need in needs)] or able
    able.sort(key=lambda entry: entry.any_angle != algorithm.any_angle)  # its own kind first
    names = [entry.name for entry in able[:MOST_NAMED]]
    template = unmet.template + " or ".join(f"{{able[{i}]}}" for i in range(len(names))) + "."
    return Message(unmet.code, template, algorithm=algorithm.name, able=names, **unmet.fields)
