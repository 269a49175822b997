"""Searches as students write them: six textbook ones, and what changes make of those.

The changes are model-written. tests/benchmarks/check.py finds out by brute force which are wrong.
"""

from typing import NamedTuple

ROUTE = """
def route(cell, came_from):
    cells = [cell]
    while cells[-1] in came_from:
        cells.append(came_from[cells[-1]])
    return cells[::-1]
"""

BFS = """\
from collections import deque

def search(problem):
    frontier, came_from, seen = deque([problem.start]), {}, {problem.start}
    while frontier:
        current = frontier.popleft()
        if problem.is_goal(current):
            return route(current, came_from)
        for cell, cost in problem.successors(current):
            if cell not in seen:
                seen.add(cell)
                came_from[cell] = current
                frontier.append(cell)
"""

# No closed list, so that stale entries are expanded again.
ASTAR = """\
import heapq, math

def search(problem):
    frontier, came_from, g = [(0, problem.start)], {}, {problem.start: 0}
    while frontier:
        f, current = heapq.heappop(frontier)
        if problem.is_goal(current):
            return route(current, came_from)
        for cell, cost in problem.successors(current):
            new = g[current] + cost
            if new < g.get(cell, math.inf):
                came_from[cell], g[cell] = current, new
                heapq.heappush(frontier, (new + problem.heuristic(cell), cell))
"""

# Whole routes in the heap, and a closed list.
PATHS = """\
import heapq

def search(problem):
    frontier, closed = [(0, 0, [problem.start])], set()
    while frontier:
        _, paid, path = heapq.heappop(frontier)
        if path[-1] in closed:
            continue
        closed.add(path[-1])
        if problem.is_goal(path[-1]):
            return path
        for cell, cost in problem.successors(path[-1]):
            if cell not in closed:
                new = paid + cost
                heapq.heappush(frontier, (new + problem.heuristic(cell), new, path + [cell]))
"""

# A cell is in the heap once, and its key is lowered there.
DECREASE = """\
import heapq

def search(problem):
    frontier, came_from, g, closed = [(0, problem.start)], {}, {problem.start: 0}, set()
    while frontier:
        _, current = heapq.heappop(frontier)
        if problem.is_goal(current):
            return route(current, came_from)
        closed.add(current)
        for cell, cost in problem.successors(current):
            new = g[current] + cost
            if cell in closed or new >= g.get(cell, 1e99):
                continue
            entry = new + problem.heuristic(cell), cell
            if cell in g:
                slot = [waiting for _, waiting in frontier].index(cell)
                frontier[slot] = entry
                heapq.heapify(frontier)
            else:
                heapq.heappush(frontier, entry)
            came_from[cell], g[cell] = current, new
"""

NODES = """\
class Node:
    def __init__(self, cell, parent, g, h):
        self.cell, self.parent, self.g, self.f = cell, parent, g, g + h

    def __eq__(self, other):
        return self.cell == other.cell

    def __lt__(self, other):
        return self.f < other.f

    def path(self):
        return (self.parent.path() if self.parent else []) + [self.cell]

def search(problem):
    waiting, closed = [Node(problem.start, None, 0, 0)], []
    while waiting:
        waiting.sort()
        node = waiting.pop(0)
        if problem.is_goal(node.cell):
            return node.path()
        closed.append(node)
        for cell, cost in problem.successors(node.cell):
            child = Node(cell, node, node.g + cost, problem.heuristic(cell))
            if child in closed:
                continue
            if child not in waiting:
                waiting.append(child)
            elif child.g < (old := waiting[waiting.index(child)]).g:
                old.parent, old.g, old.f = node, child.g, child.f
"""

OUR_QUEUE = """\
from pathcore import route_to

def search(problem):
    frontier, came_from, g = problem.priority_queue(), {}, {problem.start: 0}
    frontier.push(problem.start, 0)
    while frontier:
        current = frontier.pop()
        yield current
        if problem.is_goal(current):
            return route_to(current, came_from)
        for cell, cost in problem.successors(current):
            new = g[current] + cost
            if cell not in g or new < g[cell]:
                came_from[cell], g[cell] = current, new
                frontier.push(cell, new + problem.heuristic(cell))
"""


class Student(NamedTuple):
    like: str  # what it is meant to be
    text: str


def changed(text, *changes):
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new)
    return text + ROUTE


def bfs(*changes):
    return Student("bfs", changed(BFS, *changes))


def astar(text, *changes):
    return Student("astar", changed(text, *changes))


def dijkstra(text, *changes):
    return Student("dijkstra", changed(text, *changes).replace(H, "0"))


def before(line, added):
    """A change that puts lines before this one. They are indented as it is."""
    indent = line[: len(line) - len(line.lstrip())]
    return line, "".join(f"{indent}{each}\n" for each in added.split("\n")) + line


H = "problem.heuristic(cell)"
DEF, STEPS = "def search(problem):", "problem.successors(current)"
LOOP, POP = "    while frontier:", "heapq.heappop(frontier)"
TEST = "        if problem.is_goal(current):"
FOUND = "return route(current, came_from)"
IMPROVES = "if new < g.get(cell, math.inf):"
RECORD = "came_from[cell], g[cell] = current, new"
PUSH, APPEND = f"{'':16}heapq.heappush(", f"{'':16}frontier.append(cell)"
STOP = "if problem.is_goal(cell): return route(cell, came_from)"
HEAPIFY = "heapq.heapify(frontier)"
DX_DY = "(abs(a - b) for a, b in zip(cell, problem.goal))"
CLOSED = (
    before(LOOP, "closed = set()"),
    before(TEST, "if current in closed: continue\nclosed.add(current)"),
)
STANDARD_QUEUE = (
    ("import heapq,", "import queue,"),
    ("[(0, problem.start)]", "queue.PriorityQueue()"),
    before(LOOP, "frontier.put((0, problem.start))"),
    (POP, "frontier.get()"),
    ("heapq.heappush(frontier, ", "frontier.put("),
)
SIMPLE_QUEUE = (
    ("from collections import deque", "from queue import SimpleQueue"),
    ("deque([problem.start])", "SimpleQueue()"),
    before(LOOP, "frontier.put(problem.start)"),
    ("popleft", "get"),
    ("frontier.append", "frontier.put"),
)
UNTIL_EMPTY = "while frontier:", "while not frontier.empty():"
RETRACE = """\
cells = [current]
            while cells[0] != problem.start:
                ways = [(g[a] + c, a) for a in g for b, c in problem.successors(a) if b == cells[0]]
                cells.insert(0, min(ways)[1])
            return cells"""
TIMED = """\
def timed(function):
    def wrapper(*args, **options):
        return function(*args, **options)
    return wrapper
@timed"""
ENTRY = """\
from dataclasses import dataclass, field
@dataclass(order=True)
class Entry:
    f: float
    cell: tuple = field(compare=False)"""

# fmt: off
RIGHT = {
    "bfs": bfs(),
    "bfs, goal tested when generated": bfs(before(APPEND, STOP)),
    "bfs, marked when taken": bfs(
        before(TEST, "if current in done: continue\ndone.add(current)"),
        before(LOOP, "done = set()"), ("if cell not in seen", "if cell not in done"),
        ("came_from[cell] = current", "came_from.setdefault(cell, current)")),
    "bfs, neighbours reversed": bfs((STEPS, f"reversed({STEPS})")),
    "bfs, SimpleQueue": bfs(*SIMPLE_QUEUE, UNTIL_EMPTY),
    "bfs, global tables": bfs(
        before(DEF, "came_from, seen = {}, set()"),
        ("frontier, came_from, seen = deque([problem.start]), {}, {problem.start}",
         "frontier = deque([problem.start]); seen.add(problem.start)")),
    "dijkstra": dijkstra(ASTAR),
    "dijkstra, stale entries skipped": dijkstra(ASTAR, before(TEST, "if f > g[current]: continue")),
    "dijkstra, whole map first": dijkstra(
        ASTAR, (FOUND, "pass"),
        ("cell))\n", "cell))\n    if problem.goal in g: return route(problem.goal, came_from)\n")),
    "dijkstra, paths": dijkstra(PATHS),
    "dijkstra, keys lowered": dijkstra(DECREASE),
    "dijkstra, nodes in lists": dijkstra(NODES),
    "dijkstra, our queue": dijkstra(OUR_QUEUE),
    "dijkstra, PriorityQueue": dijkstra(ASTAR, *STANDARD_QUEUE, UNTIL_EMPTY),
    "dijkstra, route retraced by successors": dijkstra(ASTAR, (FOUND, RETRACE)),
    "astar": astar(ASTAR),
    "astar, closed list": astar(ASTAR, *CLOSED),
    "astar, ties replace the parent": astar(
        ASTAR, *CLOSED, (IMPROVES, "if cell not in closed and new <= g.get(cell, math.inf):")),
    "astar, paths": astar(PATHS),
    "astar, deepest tie first": astar(
        PATHS, ("), new, path", "), -new, path"), ("paid + cost", "cost - paid")),
    "astar, keys lowered": astar(DECREASE),
    "astar, nodes in lists": astar(NODES),
    "astar, our queue": astar(OUR_QUEUE),
    "astar, random ties": astar(
        ASTAR, ("heapq, math", "heapq, math, random"), ("f, current", "*_, current"),
        (f"{H}, cell", f"{H}, random.random(), cell")),
    "astar, ties nudged": astar(ASTAR, (H, f"{H} * 1.00001")),
    "astar, dataclass entries": astar(
        ASTAR, before(DEF, ENTRY), ("[(0, problem.start)]", "[Entry(0, problem.start)]"),
        (f"f, current = {POP}", f"current = {POP}.cell"),
        ("frontier, (new", "frontier, Entry(new")),
    "astar, each cost looked up again": astar(ASTAR, ("+ cost", f"+ dict({STEPS})[cell]")),
    "astar, goal compared by hand": astar(
        ASTAR, ("problem.is_goal(current)", "current == problem.goal")),
    "astar, own straight line": astar(
        ASTAR, (H, "problem.cheapest * math.dist(cell, problem.goal)")),
    "astar, own half of the longer side": astar(ASTAR, (H, f"0.5 * max{DX_DY}")),
    "astar, decorated": astar(ASTAR, before(DEF, TIMED)),
    "astar, cached heuristic": astar(
        ASTAR, ("heapq, math", "functools, heapq, math"), (H, "h(cell)"),
        before(LOOP, "h = functools.cache(problem.heuristic)")),
    "astar, a callable object": astar(
        ASTAR, (DEF, "def solve(self, problem):"),
        ("cell))\n", "cell))\nclass Solver:\n    __call__ = solve\nsearch = Solver()\n")),
}

MUTANTS = {
    "bfs, takes the newest": bfs(("popleft", "pop")),
    "bfs, queues at the front": bfs(("frontier.append", "frontier.appendleft")),
    "bfs, start not seen": bfs(("{problem.start}", "set()")),
    "bfs, never marks": bfs(("seen.add(cell)", "pass")),
    "bfs, marks late": bfs(("seen.add(cell)", "seen.add(current)")),
    "bfs, marks late and keeps the first parent": bfs(
        ("seen.add(cell)", "seen.add(current)"),
        ("came_from[cell] = current", "came_from.setdefault(cell, current)")),
    "bfs, parent overwritten while waiting": bfs(
        before(f"{'':12}if cell not in seen:", "if cell in frontier: came_from[cell] = current")),
    "bfs, start never tested": bfs(before(APPEND, STOP), (FOUND, "pass")),
    "bfs, sorts its queue": bfs(before("        current =", "frontier = deque(sorted(frontier))")),
    "bfs, a set for a queue": bfs(
        ("deque([problem.start])", "{problem.start}"), ("popleft", "pop"),
        ("frontier.append", "frontier.add")),
    "bfs, first new neighbour only": bfs((APPEND, f"{APPEND}; break")),
    "bfs, queue of limited length": bfs(("[problem.start])", "[problem.start], 12)")),
    "bfs, waits on a SimpleQueue": bfs(*SIMPLE_QUEUE),
    "goal tested when generated": astar(ASTAR, before(PUSH, STOP)),
    "dijkstra, goal tested when generated": dijkstra(ASTAR, before(PUSH, STOP)),
    "never improves": astar(ASTAR, (IMPROVES, "if cell not in g:")),
    "dijkstra, never improves": dijkstra(ASTAR, (IMPROVES, "if cell not in g:")),
    "improves g but not the parent": astar(
        ASTAR, (RECORD, "came_from.setdefault(cell, current); g[cell] = new")),
    "improves the parent but not g": astar(
        ASTAR, *CLOSED, (RECORD, "came_from[cell] = current; g.setdefault(cell, new)")),
    "always overwrites": astar(ASTAR, *CLOSED, (IMPROVES, "if cell not in closed:")),
    "compares the wrong way": astar(ASTAR, (IMPROVES, "if cell not in g or new > g[cell]:")),
    "queues ties again": astar(ASTAR, ("new < g", "new <= g")),
    "ignores small gains": astar(ASTAR, ("new < g", "new + 0.5 < g")),
    "compares the step alone": astar(ASTAR, *CLOSED, ("if new < g", "if cost < g")),
    "no closed list at all": astar(ASTAR, (IMPROVES, "if cell != problem.start:")),
    "adds 1 for a step": astar(ASTAR, ("+ cost", "+ 1")),
    "our queue, adds 1 for a step": dijkstra(OUR_QUEUE, ("+ cost", "+ 1")),
    "adds the distance for a step": astar(ASTAR, ("+ cost", "+ math.dist(current, cell)")),
    "whole costs": dijkstra(ASTAR, ("+ cost", "+ round(cost)")),
    "costs to one decimal": dijkstra(ASTAR, ("+ cost", "+ round(cost, 1)")),
    "forgets g": dijkstra(ASTAR, *CLOSED, ("g[current] + cost", "cost")),
    "takes f for g": astar(ASTAR, ("g[current] + cost", "f + cost")),
    "f against g for stale entries": astar(ASTAR, before(TEST, "if f > g[current]: continue")),
    "infinity is 99": dijkstra(ASTAR, ("math.inf", "99")),
    "at most 60 expansions": astar(
        ASTAR, (LOOP, "    for _ in range(60):\n        if not frontier: break")),
    "ranked by h alone": astar(ASTAR, (f"new + {H}", H)),
    "ranked by the step and h": astar(ASTAR, (f"new + {H}", f"cost + {H}")),
    "ranked by the parent's g": astar(ASTAR, (f"new + {H}", f"g[current] + {H}")),
    "dijkstra, ranked by the parent's g": dijkstra(ASTAR, (f"new + {H}", "g[current]")),
    "ranked by a whole f": astar(ASTAR, *CLOSED, (f"new + {H}", f"int(new + {H})")),
    "dijkstra, ranked by a whole g": dijkstra(ASTAR, *CLOSED, (f"new + {H}", "int(new)")),
    "highest first": astar(ASTAR, (f"new + {H}", f"-new - {H}")),
    "cell before f in the entry": astar(
        ASTAR, ("(0, problem.start)", "(problem.start, 0)"), ("f, current", "current, f"),
        (f"new + {H}, cell", f"cell, new + {H}")),
    "the parent's heuristic": astar(ASTAR, (H, "problem.heuristic(current)")),
    "the parent's heuristic, closed list": astar(ASTAR, *CLOSED, (H, "problem.heuristic(current)")),
    "the parent's heuristic, our queue": astar(OUR_QUEUE, (H, "problem.heuristic(current)")),
    "the start's heuristic": astar(ASTAR, (H, "problem.heuristic(problem.start)")),
    "no heuristic": astar(ASTAR, (H, "0")),
    "heuristic only for ties": astar(
        ASTAR, ("f, current", "*_, current"), (f"new + {H}", f"new, {H}")),
    "heuristic subtracted": astar(ASTAR, (f"+ {H}", f"- {H}")),
    "heuristic doubled": astar(ASTAR, (H, f"2 * {H}")),
    "heuristic times 1.1": astar(ASTAR, (H, f"1.1 * {H}")),
    "heuristic times 1.02": astar(ASTAR, (H, f"1.02 * {H}")),
    "heuristic squared": astar(ASTAR, (H, f"{H} ** 2")),
    "heuristic rounded up": astar(ASTAR, (H, f"math.ceil({H})")),
    "heuristic rounded down, closed list": astar(ASTAR, *CLOSED, (H, f"int({H})")),
    "own Manhattan distance": astar(ASTAR, (H, f"problem.cheapest * sum{DX_DY}")),
    "own straight line, blind to roads": astar(ASTAR, (H, "math.dist(cell, problem.goal)")),
    "own straight line from the parent": astar(
        ASTAR, (H, "problem.cheapest * math.dist(current, problem.goal)")),
    "own straight line, x and y swapped": astar(
        ASTAR, (H, "problem.cheapest * math.dist(cell[::-1], problem.goal)")),
    "dijkstra with a heuristic": astar(ASTAR)._replace(like="dijkstra"),
    "appends to the heap": astar(ASTAR, ("heapq.heappush(frontier, ", "frontier.append(")),
    "dijkstra, pop(0) from the heap": dijkstra(ASTAR, (POP, "frontier.pop(0)")),
    "pop(0) from the heap": astar(ASTAR, (POP, "frontier.pop(0)")),
    "pop() from the heap": astar(ASTAR, (POP, "frontier.pop()")),
    "heap edited in place": astar(DECREASE, (HEAPIFY, "pass")),
    "dijkstra, heap edited in place": dijkstra(DECREASE, (HEAPIFY, "pass")),
    "entry deleted from the heap": astar(
        DECREASE, ("frontier[slot] = entry", "del frontier[slot]"),
        (HEAPIFY, "heapq.heappush(frontier, entry)")),
    "dijkstra, entry deleted from the heap": dijkstra(
        DECREASE, ("frontier[slot] = entry", "del frontier[slot]"),
        (HEAPIFY, "heapq.heappush(frontier, entry)")),
    "key never lowered": astar(DECREASE, ("frontier[slot] = entry", "pass")),
    "dijkstra, key never lowered": dijkstra(DECREASE, ("frontier[slot] = entry", "pass")),
    "our queue, key never lowered": dijkstra(
        OUR_QUEUE, ("frontier.push(cell", "if cell not in frontier: frontier.push(cell")),
    "nodes, f not updated": astar(NODES, ("child.g, child.f", "child.g, old.f")),
    "nodes, ordered by g": astar(NODES, ("self.f < other.f", "self.g < other.g")),
    "nodes, never sorted": dijkstra(NODES, ("waiting.sort()", "pass")),
    "nodes, __lt__ calls itself": astar(NODES, ("self.f < other.f", "self < other")),
    "nodes, no __eq__": astar(NODES, ("__eq__", "equals")),
    "paths, copies expanded": astar(PATHS, ("continue", "pass")),
    "paths, closed when generated": astar(
        PATHS, ("continue", "pass"), ("new = paid", "closed.add(cell); new = paid")),
    "paths, one shared list": astar(PATHS, ("path + [cell]", "path.append(cell) or path")),
    "four neighbours only": astar(ASTAR, (STEPS, f"{STEPS}[:4]")),
    "predecessors for successors": dijkstra(ASTAR, ("successors", "predecessors")),
    "waits on an empty queue": dijkstra(ASTAR, *STANDARD_QUEUE),
    "pops an empty heap": astar(ASTAR, ("while frontier", "while True")),
    "swallows every error": astar(
        ASTAR, ("while frontier", "while True"),
        (f"f, current = {POP}", f"try: f, current = {POP}\n        except: continue")),
    "a route where there is none": astar(ASTAR, ("cell))\n", f"cell))\n    {FOUND}\n")),
    "route backward": astar(ASTAR, (FOUND, f"{FOUND}[::-1]")),
    "route without the start": astar(ASTAR, (FOUND, f"{FOUND}[1:]")),
    "returns the cost": astar(ASTAR, (FOUND, "return g[current]")),
    "the start is its own parent": astar(ASTAR, ("{}, {", "{problem.start: problem.start}, {")),
    "yields its route": astar(OUR_QUEUE, ("return route_to(current, came_from)", "return")),
}
# fmt: on


def compiled(text):
    namespace = {}
    exec(text, namespace)
    return namespace["search"]
