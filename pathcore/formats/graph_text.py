"""A graph as text: one fact a line, with names quoted as in a shell.

start S
goal G
S -> A 1        # one way
A -- "Old Mill" 2.5
"Old Mill" -> G # costs 1
h A 3
at A 120 40
Z               # a node with no edges
"""

import re
import shlex
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from pathcore.errors import InputError, Message
from pathcore.formats.guarded import numbered_lines, past_limit
from pathcore.formats.notes import Caution
from pathcore.formats.scene import Scene
from pathcore.formats.stored.values import plain_number
from pathcore.limits import MAX_COST, MAX_GRAPH_LINES
from pathcore.world.network import Graph
from pathcore.world.world import label_of

# A word processor turns -> into an arrow, -- into a dash, and straight quotes into curly ones.
ONE_WAY, BOTH_WAYS = ("->", "→"), ("--", "<->", "↔", "–", "—")
_ARROW = "<->|->|--|[→↔]"
_WORD = rf"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|“[^”]*”|\\.|(?!{_ARROW})[^\s"'“\\])+"""
_TOKEN = re.compile(rf"#.*|{_ARROW}|{_WORD}|\S")
_FORMS = {  # in the order in which they are written
    "start": "start NAME",
    "goal": "goal NAME",
    "edge": "A -> B COST, or A -- B COST for both ways",
    "node": "NAME",
    "h": "h NAME NUMBER",
    "at": "at NAME X Y",
}

# A key is a kind of fact and its nodes: {("edge", "S", "A"): 1.0, ("start",): "S"}.
Facts = dict[tuple[str, ...], Any]


class Line(NamedTuple):
    text: str
    facts: Facts
    comment: str = ""
    mistake: Message | None = None  # such a line states nothing


def read(text: str) -> Scene:
    """The scene in a graph's text. A mistake is an InputError that names its line.

    >>> read("start S\\ngoal G\\nS -> A 2\\nA -- G").solve().cost
    3.0
    """
    if mistakes := mistakes_in(text):
        raise InputError.of(mistakes[0])
    return read_despite_mistakes(text)


def read_despite_mistakes(text: str) -> Scene:
    """The scene in the lines that make sense. Its `graph_text` keeps the others too."""
    graph, ends = Graph(), dict[str, list[str]](start=[], goal=[])
    facts = {key: value for line in _lines_of(text) for key, value in line.facts.items()}
    for (kind, *names), value in facts.items():
        if kind == "edge":
            graph.add_edge(names[0], names[1], value)
        elif kind != "h":
            graph.add_node(name := names[0] if names else value)
            ends.get(kind, []).append(name)
    for (kind, *names), value in facts.items():
        if kind in ("h", "at"):
            (graph.set_h if kind == "h" else graph.set_position)(names[0], value)
    scene = scene_on_graph(graph, ends["start"], ends["goal"])
    scene.graph_text = text
    scene.notes += [Caution(m.code, m.template, **m.fields) for m in mistakes_in(text)[:1]]
    return scene


def has_nodes(text: str) -> bool:
    return any(line.facts for line in _lines_of(text))


def mistakes_in(text: str) -> list[Message]:
    return [line.mistake for line in _lines_of(text) if line.mistake]


def scene_on_graph(graph: Graph, starts: list[Any], goals: list[Any]) -> Scene:
    """Where no start or goal is given, it takes the first node, or the last that it can reach."""
    if not (nodes := graph.nodes):
        raise InputError("empty-graph", "This graph has no nodes. Give an edge, such as S -> G 1.")
    start = starts[0] if starts else next((node for node in nodes if node not in goals), nodes[0])
    goal, *more = goals or [_last_within_reach(graph, start)]
    scene = Scene(graph, start, goal, more_goals=more)
    if not (starts and goals):
        missing = "goal" if starts else "start" if goals else "start or goal"
        sentence = "The graph names no {missing}, so the route runs from {start} to {goal}."
        scene.notes = [Message("no-endpoints", sentence, missing=missing, start=start, goal=goal)]
    return scene


def _last_within_reach(graph: Graph, start: Any) -> Any:
    """Or the last of the other nodes, if no edge leaves the start."""
    reached, frontier = {start}, [start]
    while frontier:
        heads = {head for head, _ in graph.adjacency.out[frontier.pop()]} - reached
        reached |= heads
        frontier += heads
    return max(graph.nodes[::-1], key=lambda node: (node != start, node in reached))


def write(scene: Scene) -> str:
    """The text of a scene's graph. Lines of its `graph_text` stay as typed while they are true.

    >>> scene = read("start S\\ngoal G\\nS->G 5  # the toll road")
    >>> scene.world.add_edge("S", "G", 7)
    >>> print(write(scene), end="")
    start S
    goal G
    S -> G 7  # the toll road
    """
    graph: Any = scene.world
    return _written(graph, graph.version, scene.start, *scene.goals, old=scene.graph_text)


@lru_cache(maxsize=1)  # the page saves a city again with each move of its start
def write_any_ends(graph: Graph, version: int, old: str) -> str:
    """The text with the start and goals that `old` has, or else with stand-ins for them."""
    said = [(*key, value) for line in _lines_of(old) for key, value in line.facts.items()]
    starts, goals = (
        [name for kind, name, *_ in said if kind == role and name in graph] or graph.nodes[:1]
        for role in ("start", "goal")
    )
    return _written(graph, version, starts[0], *goals, old=old)


@lru_cache(maxsize=1)  # the page shows the text again with each change of algorithm
def _written(graph: Graph, version: int, start: Any, *goals: Any, old: str) -> str:
    true = _facts_of(graph, start, goals)
    unsaid, lines, ends = dict(true), list[str](), dict[str, int]()
    edges = iter([key for key in true if key[0] == "edge"])
    next_edge = next(edges, None)
    for line in _lines_of(old):
        kept: Facts = {}
        for key in line.facts:
            if key[0] == "edge" and key in unsaid:  # ties follow their order, so it must stay
                if key != next_edge:
                    continue
                next_edge = next(edges, None)
            if key in true or (key[0] in ("h", "node") and key[1] in graph):
                kept[key] = true.get(key, 0.0 if key[0] == "h" else None)
                unsaid.pop(key, None)
        lines += [line.text] if kept == line.facts else _respelled(line, kept)
        ends |= {key[0]: len(lines) for key in kept}

    # A new fact follows the last of its kind, or of a kind that comes before it.
    places, place = {}, 0
    for kind in _FORMS:
        places[kind] = place = ends.get(kind, max(place, len(lines) * (kind == "at")))
    for kind in sorted(_FORMS, key=places.__getitem__)[::-1]:
        new = {key: value for key, value in unsaid.items() if key[0] == kind}
        lines[places[kind] : places[kind]] = _spelled(new)
    _check_length(len(lines))
    return "".join(f"{line}\n" for line in lines)


def renamed(text: str, old: str, new: str) -> str:
    """The text with a node's new name. Each line keeps its place and its comment."""
    lines = []
    for line in _lines_of(text):
        facts = {
            (kind, *(new if name == old else name for name in names)): new if v == old else v
            for (kind, *names), v in line.facts.items()
        }
        lines += [line.text] if facts == line.facts else _respelled(line, facts)
    return "".join(f"{line}\n" for line in lines)


def _respelled(line: Line, facts: Facts) -> list[str]:
    """Other facts in a line's place, with its comment."""
    first, *rest = list(_spelled(facts)) or [""]
    return [f"{first}  {line.comment}".strip(), *rest] if first or line.comment else []


def _facts_of(graph: Graph, start: Any, goals: tuple[Any, ...]) -> Facts:
    names = {node: label_of(node) for node in graph.nodes}
    if len(set(names.values())) < len(names) or not all(map(can_be_typed, names.values())):
        raise InputError(
            "unsavable-names",
            "To be saved, each node needs a name of its own: one line of text, and not empty.",
        )
    joined = {node for ends in graph.edges for node in ends} | {start, *goals}
    alone = [node for node in names if node not in joined and node not in graph.given_positions]
    return (
        dict[tuple[str, ...], Any]({("start",): names[graph.node(start, "start")]})
        | {("goal", names[graph.node(goal, "goal")]): None for goal in goals}
        | {("edge", names[a], names[b]): cost for (a, b), cost in graph.edges.items()}
        | {("node", names[node]): None for node in alone}
        | {("h", names[node]): h for node, h in graph.heuristic.items()}
        | {("at", names[node]): at for node, at in graph.given_positions.items()}
    )


def can_be_typed(name: str) -> bool:
    return bool(name.strip()) and not re.search("[\0-\x1f\ud800-\udfff]|```", name)


def _spelled(facts: Facts) -> Iterator[str]:
    """A line for each fact, and one for an edge that is followed by its reverse."""
    keys, at = list(facts), 0
    while at < len(keys):
        (kind, *names), value = keys[at], facts[keys[at]]
        words = [kind] * (kind != "node") + list(map(quoted, names or [value]))
        if kind == "edge":
            reverse = kind, *names[::-1]
            is_pair = keys[at + 1 : at + 2] == [reverse] and facts[reverse] == value
            words, at = [words[1], "--" if is_pair else "->", words[2]], at + is_pair
        numbers = value if kind == "at" else [value] * (kind in ("edge", "h"))
        yield " ".join([*words, *(str(plain_number(number)) for number in numbers)])
        at += 1


def quoted(name: str) -> str:
    if re.fullmatch(r"\w[\w.]*", name) and name.lower() not in ("start", "goal"):
        return name
    return '"{}"'.format(re.sub(r'(["\\])', r"\\\1", name))


# Reading lines


@lru_cache(maxsize=2)
def _lines_of(text: str) -> list[Line]:
    _check_length(text.count("\n"))
    lines = [_line(number, line) for number, line in numbered_lines(text.rstrip())] * bool(text)
    keys = [key for line in lines for key in line.facts if key[0] != "h"]
    nodes = {name for key in keys for name in key[1:]}
    nodes |= {line.facts["start",] for line in lines if ("start",) in line.facts}
    said: dict[tuple[str, ...], tuple[Any, int]] = {}  # each fact's value, and its line
    for number, line in enumerate(lines, 1):
        for key, value in line.facts.items():
            if key[0] == "h" and key[1] not in nodes:
                why = f"there is no node {quoted(key[1])}"
            elif key in said and said[key][0] != value:
                why = f"it contradicts line {said[key][1]}"
            else:
                continue
            lines[number - 1] = Line(line.text, {}, mistake=_mistake(number, why))
        said |= {key: (v, number) for key, v in lines[number - 1].facts.items() if key not in said}
    return lines


def _check_length(lines: int) -> None:
    if lines > MAX_GRAPH_LINES:
        raise past_limit("lines", MAX_GRAPH_LINES)


def _line(number: int, text: str) -> Line:
    tokens = _TOKEN.findall(text)
    comment = tokens.pop() if tokens and tokens[-1][0] == "#" else ""
    try:
        return Line(text, _facts_in(tokens) if tokens else {}, comment)
    except ValueError as error:
        return Line(text, {}, mistake=_mistake(number, str(error)))


def _mistake(number: int, why: str) -> Message:
    return Message("bad-graph-line", "Line {line}: {why}.", line=number, why=why)


def _facts_in(tokens: list[str]) -> Facts:
    if {'"', "'", "“", "\\"} & set(tokens):
        raise ValueError("a quote is not closed")
    kind, *rest = tokens
    is_edge = any(token in ONE_WAY + BOTH_WAYS for token in tokens)
    kind = "edge" if is_edge else kind.lower()
    if is_edge and len(tokens) in (3, 4) and rest[0] in ONE_WAY + BOTH_WAYS:
        a, b, cost = _name(tokens[0]), _name(rest[1]), _number(rest[2]) if rest[2:] else 1.0
        return dict.fromkeys([("edge", a, b), ("edge", b, a)][: 1 + (rest[0] in BOTH_WAYS)], cost)
    if kind == "start" and len(rest) == 1:
        return {("start",): _name(rest[0])}
    if kind == "goal" and rest:
        return {("goal", _name(token)): None for token in rest}
    if kind == "h" and len(rest) == 2:
        return {("h", _name(rest[0])): _number(rest[1])}
    if kind == "at" and len(rest) == 3:
        return {("at", _name(rest[0])): tuple(_number(token, -MAX_COST) for token in rest[1:])}
    if not rest and (is_edge or kind not in ("start", "goal")):
        return {("node", _name(tokens[0])): None}
    if is_edge or kind in ("start", "goal", "h", "at"):
        raise ValueError(f"write {_FORMS[kind]}. A name with a space needs quotes")
    raise ValueError("a line is an edge, such as S -> A 1, or begins with start, goal, h or at")


def _name(token: str) -> str:
    if token.isalnum():
        return token
    name = token[1:-1] if re.fullmatch("“[^”]*”", token) else "".join(shlex.split(token))
    if token in ONE_WAY + BOTH_WAYS or not can_be_typed(name):
        raise ValueError("a name is missing")
    return name


def _number(token: str, low: float = 0) -> float:
    is_number = re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", token)
    if not is_number or not low <= float(token) or abs(float(token)) >= MAX_COST:
        wanted = "a number" + ", 0 or more" * (not low)
        raise ValueError(f"{token[:30]!r} should be {wanted}. A name with a space needs quotes")
    return float(token) + 0.0
