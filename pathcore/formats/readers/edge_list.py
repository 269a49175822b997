"""A graph from a table of its edges, and from a table of its nodes if one lies beside it.

The nodes of `roads-edges.csv` are in `roads-nodes.csv`, with the columns x, y and perhaps h.
"""

import csv
import re
from collections.abc import Iterator

from pathcore.errors import InputError, Message
from pathcore.formats.files import File, last_name
from pathcore.formats.graph_text import scene_on_graph
from pathcore.formats.guarded import as_text, filled_lines, inside, past_limit
from pathcore.formats.kinds import EDGE_HEADING, NODE_HEADING
from pathcore.formats.notes import Caution
from pathcore.formats.scene import Scene
from pathcore.limits import MAX_GRAPH_LINES
from pathcore.world.network import Graph

ENDS = ("source", "target")
NOT_COSTS = (*ENDS, "", "type", "id", "label", "name", "key")
OTHER_NAMES = {"from": "source", "to": "target", "weight": "cost"}

Row = dict[str, str]


def read(file: File) -> Scene:
    """A row leads one way, unless its `type` is "undirected". Of two alike, the cheaper counts."""
    graph, rows = Graph(), list(_rows(file.text, EDGE_HEADING, ENDS))
    column = _cost_column(list(rows[0][1])) if rows else None
    for number, row in rows:
        with inside(f"Line {number}"):
            if not all(ends := (row["source"], row["target"])):
                raise InputError("edge-lacks-end", "An edge needs a source and a target.")
            cost = _number(row, column) if column else 1
            for way in [ends, ends[::-1]][: 1 + (row.get("type", "").lower() == "undirected")]:
                graph.add_edge(*way, min(cost, graph.edges.get(way, cost)))

    nodes_name = re.sub("(?i)edges(?!.*edges)", "nodes", file.name)
    if nodes_name != file.name and (data := file.neighbours(nodes_name)):
        with inside(last_name(nodes_name)):
            _place_nodes(graph, as_text(data), MAX_GRAPH_LINES - len(rows))
    scene, edges = scene_on_graph(graph, [], []), graph.edges
    if not any((head, tail) in edges for tail, head in edges):
        sentence = (
            "Each row is an edge that leads one way. For both ways, add a column “type” that "
            "says “undirected”."
        )
        scene.notes.insert(0, Caution("edges-are-one-way", sentence))
    if column not in (None, "cost"):
        scene.notes.append(Message("cost-column", "Costs are from “{name}”.", name=column))
    return scene


def _place_nodes(graph: Graph, text: str, most: int) -> None:
    for number, row in _rows(text, NODE_HEADING, ("x", "y"), most):
        with inside(f"Line {number}"):
            graph.add_node(node := row.get("node") or row.get("id") or row.get("name", ""))
            graph.set_position(node, (_number(row, "x"), _number(row, "y")))
            if row.get("h"):
                graph.set_h(node, _number(row, "h"))


def _cost_column(columns: list[str]) -> str | None:
    others = ["cost"] if "cost" in columns else [name for name in columns if name not in NOT_COSTS]
    if len(others) > 1:
        sentence = "The cost may be in the column {columns:or}. Rename the right one to cost."
        raise InputError("cost-column-unclear", sentence, columns=others)
    return others[0] if others else None


def _rows(
    text: str, heading: re.Pattern[str], needed: tuple[str, ...], most: int = MAX_GRAPH_LINES
) -> Iterator[tuple[int, Row]]:
    """The rows below the heading, each with the number of its line."""
    lines = filled_lines(text)
    if len(lines) > most:
        raise past_limit("edges and nodes", MAX_GRAPH_LINES)
    first = next((at for at, (_, line) in enumerate(lines[:20]) if heading.search(line)), None)
    if first is None:
        raise InputError("no-node-heading", "This needs the columns node, x and y.")
    separator = (
        max(",;\t|", key=lines[first][1].count) if re.search("[,;\t|]", lines[first][1]) else " "
    )
    columns: list[str] = []
    for number, line in lines[first:]:
        try:
            found = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            sentence = "Line {line} is not a row of a table: {cause}."
            raise InputError("bad-row", sentence, line=number, cause=str(error)) from None
        cells = [cell.strip() for cell in found]
        if not columns:
            columns = [name.lower() for name in cells]
            columns = [
                n if OTHER_NAMES.get(n) in columns else OTHER_NAMES.get(n, n) for n in columns
            ]
            if missing := [name for name in needed if name not in columns]:
                sentence = "Line {line} is read as the heading, but has no column named {names:or}."
                raise InputError("missing-column", sentence, line=number, names=missing)
        elif any(cells[len(columns) :]):
            sentence = (
                "Line {line} has more cells than the heading. Quote any name with a “{mark}”."
            )
            raise InputError("ragged-rows", sentence, line=number, mark=separator)
        elif re.search(r"[^\s,;|:-]", line):  # and is not empty, or a Markdown table's rule
            yield number, dict(zip(columns, cells + [""] * len(columns), strict=False))


def _number(row: Row, column: str) -> float:
    """A comma is a decimal point, but in 1,234 it may not be."""
    if not re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text := row[column]):
        try:
            return float(text.replace(",", "."))
        except ValueError:
            pass
    sentence = "The {column} is {text:short}. Give a number, such as 1234.5."
    raise InputError("bad-number-in-table", sentence, column=column, text=text)
