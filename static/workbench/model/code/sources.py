"""The library's own source, as the Code view shows it and as a user's copy begins."""

import ast
from functools import cache
from pathlib import Path

import pathcore
from pathcore import ALGORITHMS

LIBRARY = Path(pathcore.__file__).parent

STARTER = '''\
"""My search. It returns the route, [start, ..., goal], or None if there is none.

problem.start              the first cell, as (x, y)
problem.is_goal(cell)      True at the goal
problem.successors(cell)   a list of (neighbour, step cost)
problem.heuristic(cell)    an estimate of the cost left, never too high
"""

import heapq
from collections import deque


def search(problem):
    for neighbour, step_cost in problem.successors(problem.start):
        print(neighbour, step_cost)
    return None
'''


@cache
def library_text(file: str) -> str:
    return (LIBRARY / file).read_text(encoding="utf-8")


def place_of(function: str) -> tuple[str, int]:
    """The file and the line that define "pathcore.module:name"."""
    module, _, name = function.partition(":")
    file = module.removeprefix("pathcore.").replace(".", "/")
    file += "/__init__.py" if (LIBRARY / file).is_dir() else ".py"
    return file, line_of(name.rpartition(".")[2], library_text(file))


def line_of(name: str, text: str) -> int:
    lines = enumerate(text.split("\n"), 1)
    return next((at for at, line in lines if line.lstrip().startswith(f"def {name}(")), 1)


def entry_point(algorithm: str) -> str:
    """The function that a traced search runs."""
    function = ALGORITHMS[algorithm].function
    return f"{function.__module__}:{function.__qualname__}"


def why_not_copied(algorithm: str) -> str:
    """Empty if its module is a whole search of a problem, with no tables kept elsewhere."""
    entry = ALGORITHMS[algorithm]
    if entry.textbook:
        return ""
    does = "builds a graph of its own from the whole map, and searches that"
    if algorithm == "auto":
        does = "chooses among several tuned searches, which share tables"
    return (
        f"{entry.title} cannot be copied, as it is not one function of a problem: it {does}. "
        "A* is the nearest that can be."
    )


def copy_of(algorithm: str) -> str:
    """The module, with a line of its own in place of the long docstring."""
    text = library_text(place_of(entry_point(algorithm))[0])
    docstring = ast.parse(text).body[0]
    body = "\n".join(text.split("\n")[docstring.end_lineno :])
    return f'"""My copy of {ALGORITHMS[algorithm].title}."""\n{body}'
