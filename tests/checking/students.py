"""A sound A*, and the ways in which students' ones go wrong."""

SOUND = """
import heapq

def search(problem):
    frontier, came_from, cost_so_far = [(0, problem.start)], {}, {problem.start: 0}
    while frontier:
        _, current = heapq.heappop(frontier)
        if problem.is_goal(current):
            return route(current, came_from)
        for cell, cost in problem.successors(current):
            new_cost = cost_so_far[current] + cost
            if new_cost < cost_so_far.get(cell, 1e99):
                came_from[cell], cost_so_far[cell] = current, new_cost
                heapq.heappush(frontier, (new_cost + problem.heuristic(cell), cell))

def route(cell, came_from):
    cells = [cell]
    while cells[-1] in came_from:
        cells.append(came_from[cells[-1]])
    return cells[::-1]
"""
IMPROVES = "if new_cost < cost_so_far.get(cell, 1e99):"
STOP = "if problem.is_goal(cell): return route(cell, came_from)"
PUSH = "heapq.heappush("

# The code of the fault that each should be told, and the change that makes it.
BUGS = [
    ("goal-generated", PUSH, f"{STOP}\n{'':16}{PUSH}"),
    ("never-improved", IMPROVES, "if cell not in cost_so_far:"),
    ("wrong-order", "problem.heuristic(cell)", "1.5 * problem.heuristic(cell)"),
    ("no-closed-set", IMPROVES, "if cell != problem.start:"),
    ("endless-loop", "{}, {", "{problem.start: problem.start}, {"),
    ("start-is-goal", "if problem.is_goal(current)", "if came_from and problem.is_goal(current)"),
    ("missed-route", "problem.successors(current)", "problem.successors(current)[:2]"),
    ("illegal-route", "cells[::-1]", "cells"),
    ("not-a-route", "cells[::-1]", "len(cells)"),
    ("raised", "while frontier:", "while True:"),
]  # fmt: skip


def with_bug(code):
    ((old, new),) = [change for name, *change in BUGS if name == code]
    assert old in SOUND
    return SOUND.replace(old, new)


def compiled(source):
    namespace = {}
    exec(source, namespace)
    return namespace["search"]
