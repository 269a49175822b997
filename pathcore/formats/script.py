"""A short Python program that repeats a scene's search, and its units' ranges, with the library.

Whatever came from a file reaches the program only as a literal, spelled by `repr`.
"""

import ast
import dataclasses
import math
from contextlib import suppress
from typing import Any

from pathcore.api.catalogue import algorithm_named
from pathcore.api.pathfinder import Pathfinder
from pathcore.core.result import Result
from pathcore.errors import InputError, Message
from pathcore.formats import link
from pathcore.formats.scene import Scene
from pathcore.formats.stored.values import plain_number
from pathcore.tactics.units import Guard, Unit
from pathcore.world.grid import Grid
from pathcore.world.network import Graph
from pathcore.world.terrain import DEFAULT_TERRAINS, MovementType

LARGEST_SPELLED = 80 * 80  # cells. A larger map goes in as a link's code.
MOST_LINES_SPELLED = 200  # of a grid's rules or a graph's edges
LARGEST_REHEARSED = 128 * 128  # cells or nodes

_EARLIER_SEARCHES = Message(
    "earlier-searches",
    "The searches that came before: {algorithm} gives the same cost, but may pick another of the "
    "equally cheap routes.",
    algorithm="auto",
)


def write_script(
    scene: Scene,
    result: Result | None = None,
    expression: str | None = None,
    source: str | None = None,
) -> tuple[str, list[Message]]:
    """The program, and what it cannot repeat.

    `expression` is a heuristic in dx and dy. `source` is the user's own code, whose `search`
    function then runs in place of the scene's algorithm.
    """
    imports: list[str] = []
    if isinstance(scene.world, Graph):
        world, body, spelled = "graph", _graph_lines(scene, scene.world), _node_literal
    else:
        world, body, spelled = "grid", _grid_lines(scene.grid), _literal
    unwatched = dataclasses.replace(scene, guards=[]).search_options()
    options = {name: _literal(value) for name, value in unwatched.items()}
    if expression:
        options["heuristic"], imports = _heuristic(expression)
    elif callable(scene.options.get("heuristic")):
        raise InputError(
            "code-without-text",
            "A heuristic that is a function cannot be written out. Give its text.",
        )
    if scene.guards:
        body += _watch_lines(scene)
        options["extra_costs"] = "extra_costs"

    method = [
        "search" if source else repr(scene.algorithm),
        *(f"{name}={value}" for name, value in options.items()),
    ]
    body += ["", _call("finder = pathcore.Pathfinder", [world, *method])]
    needs_tables = False if source else _needs_tables(scene, result)
    if needs_tables:
        body.append("finder.prepare()")
    goal = scene.goals if scene.more_goals else scene.goal
    body += [
        _call("result = finder.find", [spelled(scene.start), spelled(goal)]),
        "print(result.status, result.cost)",
        "print(result.waypoints)  # the turning points; result.cells has every cell"
        if world == "grid"
        else "print(result.nodes)",
    ]
    if scene.units:
        body += _unit_lines(scene)
    left_out = [_EARLIER_SEARCHES.reworded(algorithm=scene.algorithm)] * (needs_tables is None)
    own_code = [source.strip("\n"), "", ""] if source else []
    return "\n".join([*own_code, *imports, "import pathcore", "", *body, ""]), left_out


def _needs_tables(scene: Scene, result: Result | None) -> bool | None:
    """Whether `prepare()` must come first to give this very route. None if neither way will.

    The route that `auto` picks among equals depends on which tables it has.
    """
    if result is None or not result.nodes or algorithm_named(scene.algorithm).repeatable:
        return False
    if scene.world.node_count <= LARGEST_REHEARSED:
        # A graph's tables depend on the order of its nodes, which the program does not keep.
        for prepared in (False, True) if isinstance(scene.world, Grid) else (False,):
            finder = Pathfinder(scene.world.copy(), scene.algorithm, **scene.search_options())
            if prepared:
                finder.prepare()
            if finder.find(scene.start, scene.goals).nodes == result.nodes:
                return prepared
    return None


def _grid_lines(grid: Grid) -> list[str]:
    rows = None
    if grid.width * grid.height <= LARGEST_SPELLED and len(grid.terrains) == len(DEFAULT_TERRAINS):
        with suppress(InputError):  # a cost that is not a digit
            rows = grid.to_text().splitlines()
    if rows is None or len(rules := _rule_lines(grid)) > MOST_LINES_SPELLED:
        return _packed_lines("grid", "grid", Scene(grid))
    tiling = "" if grid.tiling == "square" else f", tiling={grid.tiling!r}"
    return ['grid = pathcore.Grid.from_text("""', *rows, f'"""{tiling})', *rules]


def _graph_lines(scene: Scene, graph: Graph) -> list[str]:
    """The edges keep their order, since ties follow it."""
    names = {node: _node_literal(node) for node in graph.nodes}
    lines, edges = ["graph = pathcore.Graph()"], list(graph.edges.items())[::-1]
    while edges:
        (tail, head), cost = edges.pop()
        arguments = [names[tail], names[head], repr(plain_number(cost))]
        if edges[-1:] == [((head, tail), cost)]:
            arguments.append("both_ways=True")
            edges.pop()
        lines.append(f"graph.add_edge({', '.join(arguments)})")
    joined = {node for ends in graph.edges for node in ends}
    lines += [f"graph.add_node({name})" for node, name in names.items() if node not in joined]
    lines += [f"graph.set_h({names[n]}, {plain_number(h)!r})" for n, h in graph.heuristic.items()]
    if len(lines) > MOST_LINES_SPELLED and all(isinstance(node, str) for node in names):
        with suppress(InputError):  # a name that a link cannot hold
            return _packed_lines("graph", "world", Scene(graph, scene.start, scene.goal))
    return lines


def _packed_lines(name: str, attribute: str, scene: Scene) -> list[str]:
    code = link.encode(scene)
    return [
        f"# The {name}, packed as in a link. pathcore.load also takes the name of a file.",
        f"{name} = pathcore.load(",
        *(f'    "{code[i : i + 92]}"' for i in range(0, len(code), 92)),
        f").{attribute}",
    ]


def _node_literal(value: Any) -> str:
    with suppress(ValueError, SyntaxError):
        if ast.literal_eval(repr(value)) == value:
            return repr(value)
    sentence = "A script cannot spell the node {node:short}. Use text, numbers or tuples of them."
    raise InputError("node-without-literal", sentence, node=value)


def _rule_lines(grid: Grid) -> list[str]:
    """All that the map's text does not say."""
    lines = []
    for ours, usual in zip(grid.terrains, DEFAULT_TERRAINS, strict=True):
        if ours.cost != usual.cost:
            lines.append(f"grid.set_cost({ours.name!r}, {_literal(ours.cost)})")
        if ours.opaque != usual.opaque:
            lines.append(f"grid.set_opaque({ours.name!r}, {ours.opaque})")
    if grid.has_heights:
        rows = (f"    {list(map(plain_number, row))}," for row in grid.heights.tolist())
        lines += ["grid.set_heights([", *rows, "])"]
    for a, b, one_way in grid.fences:
        lines.append(f"grid.add_fence({a}, {b}{', one_way=True' * one_way})")
    for a, b, cost, one_way in grid.portals:
        lines.append(f"grid.add_portal({a}, {b}, cost={cost!r}{', one_way=True' * one_way})")
    return lines


def _watch_lines(scene: Scene) -> list[str]:
    lines = [
        "",
        "guards = [",
        *(f"    {_literal(guard)}," for guard in scene.guards),
        "]",
        f"extra_costs = pathcore.watch_costs(grid, guards, {_literal(scene.seen_cost)})",
    ]
    if scene.extra_costs:
        lines += [
            f"for cell, extra in {_literal(scene.extra_costs)}.items():",
            "    extra_costs[cell] = extra_costs.get(cell, 0) + extra",
        ]
    return lines


def _unit_lines(scene: Scene) -> list[str]:
    """The units have no part in the search, so the program works out their ranges."""
    guards = ["blocked=[guard.cell for guard in guards]"] if scene.guards else []
    return [
        "",
        "units = [",
        *(f"    {_literal(unit)}," for unit in scene.units),
        "]",
        "for unit in units:",
        f"    moves = pathcore.unit_range({', '.join(['grid', 'unit', 'units', *guards])})",
        '    print(unit.side, unit.cell, "can move to", len(moves), "cells")',
    ]


def _heuristic(expression: str) -> tuple[str, list[str]]:
    """The expression as a lambda, and the imports that give it the names of `math`."""
    try:
        tree = ast.parse(expression.strip(), mode="eval")
    except (SyntaxError, ValueError) as error:
        raise InputError(
            "bad-expression", "The heuristic is not an expression: {why}.", why=error.args[0]
        ) from None
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    from_math = sorted(name for name in used & vars(math).keys() if name[0] != "_")
    imports = ["import math"] if "math" in used else []
    if from_math:
        imports.append(f"from math import {', '.join(from_math)}")
    return f"lambda dx, dy: {ast.unparse(tree)}", [*imports, ""] if imports else []


def _call(function: str, arguments: list[str]) -> str:
    line = f"{function}({', '.join(arguments)})"
    one_a_line = "".join(f"    {argument},\n" for argument in arguments)
    return line if len(line) <= 100 else f"{function}(\n{one_a_line})"


def _literal(value: Any) -> str:
    match value:
        case MovementType():
            usual: object = MovementType(value.name, value.costs)
            arguments = [_literal(value.name), _literal(dict(value.costs)), *_unusual(value, usual)]
            return f"pathcore.MovementType({', '.join(arguments)})"
        case Guard() | Unit():
            usual = type(value)(value.cell)
            arguments = [_literal(value.cell), *_unusual(value, usual)]
            return f"pathcore.{type(value).__name__}({', '.join(arguments)})"
        case dict():
            return f"{{{', '.join(f'{_literal(k)}: {_literal(v)}' for k, v in value.items())}}}"
        case list():
            return f"[{', '.join(map(_literal, value))}]"
        case (x, y):
            return f"({int(x)}, {int(y)})"
        case float() if value == math.inf:
            return 'float("inf")'
    return repr(value.item() if hasattr(value, "item") else value)


def _unusual(value: object, usual: object) -> list[str]:
    """A keyword argument for each attribute that differs from the usual one."""
    differing = {name: part for name, part in vars(value).items() if part != getattr(usual, name)}
    return [f"{name}={_literal(part)}" for name, part in differing.items()]
