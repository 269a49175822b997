"""The one place that decides what can run together: an algorithm, its options and a world.

A request is a list of needs. An algorithm that cannot meet one refuses, naming some that can.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from pathcore.api.catalogue import ALGORITHMS
from pathcore.core.algorithm import STEP_RULES, Algorithm
from pathcore.core.options import OPTIONS, SQUARE_HEURISTICS
from pathcore.errors import Message, UnsupportedError
from pathcore.world.graph import GridGraph
from pathcore.world.grid import Grid
from pathcore.world.movement import SQRT2

MOST_NAMED = 3
ON_ANY_WORLD = (
    *("heuristic", "weight", "ties", "revisit", "depth_limit", "seed"),
    *("max_expansions", "trace"),
)
ANY_VALUE = object()  # for asking about an option before it has one

Given = Mapping[str, Any]


class Need(NamedTuple):
    """`template` ends where the names of the algorithms that are able will follow."""

    is_met_by: Callable[[Algorithm], bool]
    code: str
    template: str
    fields: Mapping[str, Any] = {}


def check(
    algorithm: Algorithm,
    world: object,
    given: Given,
    goal_count: int = 1,
    graph: GridGraph | None = None,
) -> None:
    """Raise UnsupportedError unless all of these go together. `graph` is a grid's, as it is now."""
    asked = {n: v for n, v in given.items() if OPTIONS[n].tuning or v != OPTIONS[n].default}
    refusal = _unmet(algorithm, list(_needs(world, asked, goal_count, graph)))
    for name, value in asked.items():
        refusal = refusal or _conflict(name, value, algorithm, world, asked)
    if refusal:
        raise UnsupportedError.of(refusal)


def check_map(algorithm: Algorithm, grid: Grid, graph: GridGraph) -> None:
    """`check` for what an edit can change. It is quick where the algorithm takes any map."""
    may_refuse = algorithm.step_rules != STEP_RULES and graph.has_step_rules
    if may_refuse or not (algorithm.mixed_costs or graph.is_uniform):
        check(algorithm, grid, {}, graph=graph)


def takes_many_goals(algorithm: Algorithm) -> bool:
    return "within" in algorithm.options


def applies(
    option: str, algorithm: Algorithm, world: object, given: Given, value: Any = ANY_VALUE
) -> bool:
    """Whether an option would be taken, and would mean something, beside the others given."""
    if option not in algorithm.options or _conflict(option, value, algorithm, world, given):
        return False
    if option == "diagonals":
        return value is ANY_VALUE or value in algorithm.rules
    if option == "diagonal_cost":
        return given.get("diagonals") != "never"
    return option != "in_sight" or "within" in given


def usable(algorithm: Algorithm, world: object, given: Given) -> dict[str, Any]:
    """Those of the options that apply together. One may fall out because another did."""
    options = {
        name: value
        for name, value in given.items()
        if applies(name, algorithm, world, {"smooth": True, "within": 1}, value)
    }
    for name in list(options) * 2:
        if name in options and not applies(name, algorithm, world, options, options[name]):
            del options[name]
    return options


def options_for(algorithm: Algorithm, given: Given) -> dict[str, Any]:
    """The given options, without those that only tune other algorithms."""
    return {
        name: value
        for name, value in given.items()
        if name in algorithm.options or not OPTIONS[name].of_method
    }


def _needs(world: object, asked: Given, goal_count: int, graph: GridGraph | None) -> Iterator[Need]:
    yield from map(_option_need, asked)
    if goal_count > 1:
        yield Need(takes_many_goals, "one-goal-only", "{algorithm} takes one goal. Use ")
    if not isinstance(world, Grid):
        template = "{algorithm} searches only grids. Use "
        yield Need(lambda entry: entry.any_graph, "grids-only", template)
    elif world.tiling != "square":
        template = "{algorithm} cannot search a hex grid. Use "
        yield Need(lambda entry: world.tiling in entry.rules, "hexagons-unsupported", template)
    elif rule := asked.get("diagonals"):
        template = "{algorithm} cannot search with the diagonal rule “{rule}”. Use "
        yield Need(
            lambda entry: rule in entry.rules, "diagonals-unsupported", template, {"rule": rule}
        )
    if graph and not graph.is_uniform:
        template = (
            "{algorithm} needs every passable cell to cost the same, and this map mixes costs. Use "
        )
        yield Need(lambda entry: entry.mixed_costs, "mixed-costs-unsupported", template)
    if graph:
        yield from (_step_rule_need(name) for name in STEP_RULES if getattr(graph, f"has_{name}"))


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


def _unmet(algorithm: Algorithm, needs: list[Need]) -> Message | None:
    unmet = next((need for need in needs if not need.is_met_by(algorithm)), None)
    if unmet is None:
        return None
    able = [entry for entry in ALGORITHMS.values() if unmet.is_met_by(entry)]
    able = [entry for entry in able if all(need.is_met_by(entry) for need in needs)] or able
    able.sort(key=lambda entry: entry.any_angle != algorithm.any_angle)  # its own kind first
    names = [entry.name for entry in able[:MOST_NAMED]]
    template = unmet.template + " or ".join(f"{{able[{i}]}}" for i in range(len(names))) + "."
    return Message(unmet.code, template, algorithm=algorithm.name, able=names, **unmet.fields)


def _conflict(
    option: str, value: Any, algorithm: Algorithm, world: object, given: Given
) -> Message | None:
    """Why an option makes no sense in this world, or beside the others."""

    def because(code: str, template: str, **fields: Any) -> Message:
        return Message(code, template, option=option, **fields)

    needs_plain_nodes = algorithm.is_users or given.get("turn_cost") or given.get("closest")
    if option == "revisit" and value == "always" and needs_plain_nodes:
        template = "Tree search is for the library's algorithms, with no turn cost or closest."
        return because("tree-search-unsupported", template)
    if not isinstance(world, Grid):
        if option not in ON_ANY_WORLD:
            return because("maps-only", "{option} is for maps of cells. On a graph, leave it out.")
        if option == "heuristic" and isinstance(value, str) and value != "zero":
            template = "The {heuristic} heuristic is for maps of cells. A graph has its own h."
            return because("heuristic-needs-cells", template, heuristic=value)
        return None

    is_hex = world.tiling != "square"
    if is_hex and option in ("diagonals", "diagonal_cost", "size"):
        return because("squares-only", "{option} is for square grids: leave it out on hexagons.")
    if is_hex and option == "heuristic" and value in SQUARE_HEURISTICS:
        template = (
            "The {heuristic} heuristic counts squares. On hexagons leave it out, or use euclidean."
        )
        return because("heuristic-needs-squares", template, heuristic=value)
    if option in ("smooth", "radius") and (is_hex or given.get("diagonals") == "never"):
        template = "{option} is for lines at any angle, so it needs a square grid with diagonals."
        return because("smooth-needs-diagonals", template)
    if option == "smooth" and given.get("diagonal_cost", SQRT2) != SQRT2:
        template = "{option} prices lines by their true length, so leave the diagonal cost at √2."
        return because("smooth-needs-true-lengths", template)
    if option == "radius" and not (given.get("smooth") or algorithm.keeps_radius):
        template = "{option} is for routes of straight lines. Smooth the path, or use {able:or}."
        able = [entry.name for entry in ALGORITHMS.values() if entry.keeps_radius]
        return because("radius-needs-lines", template, able=able)
    return None
