"""Seeded graphs, and searches done on them as a student would by hand."""

import math
import random

import networkx as nx

from pathcore import Graph


def random_graph(seed, most=9, costs=(0, 1, 1, 2, 3, 5, 0.1, 0.2, 0.3), density=None):
    """The same graph as ours and as networkx's. Some edges are loops, and some cost nothing."""
    chance, ours, theirs = random.Random(seed), Graph(), nx.DiGraph()
    names = [chr(65 + n) if most < 27 else f"n{n}" for n in range(chance.randint(2, most))]
    chance.shuffle(names)
    for name in names:
        ours.add_node(name)
        theirs.add_node(name)
    for _ in range(round(len(names) * (density or chance.uniform(0.8, 3)))):
        a, b, cost = chance.choice(names), chance.choice(names), chance.choice(costs)
        for tail, head in [(a, b), (b, a)][: chance.choice([1, 2])]:
            ours.add_edge(tail, head, cost)
            theirs.add_edge(tail, head, weight=cost)
    return ours, theirs


def costs_to(theirs, goals):
    found = nx.multi_source_dijkstra_path_length(theirs.reverse(), set(goals))
    return {node: found.get(node, math.inf) for node in theirs}


def by_hand(graph, start, goal, algorithm, ties, revisit, most=60):
    """The nodes that a best-first search expands, from a plain list of (g, node) in order."""
    priority = {
        "astar": lambda g, node: g + graph.h(node),
        "dijkstra": lambda g, node: g,
        "greedy": lambda g, node: graph.h(node),
    }[algorithm]
    waiting, best, expanded = [(0, start)], {start: 0}, []
    while waiting and len(expanded) < most:
        lowest = min(priority(*entry) for entry in waiting)
        tied = [at for at, entry in enumerate(waiting) if priority(*entry) == lowest]
        by_name = min(tied, key=lambda at: waiting[at][1])
        g, node = waiting.pop({"last": tied[-1], "first": tied[0], "name": by_name}[ties])
        expanded.append(node)
        if node == goal:
            break
        for (tail, head), cost in graph.edges.items():
            is_cheaper = head not in best or (g + cost < best[head] and algorithm != "greedy")
            if tail != node or (revisit == "never" and head in expanded):
                continue
            if revisit == "always":
                waiting.append((g + cost, head))
            elif is_cheaper:
                waiting = [entry for entry in waiting if entry[1] != head] + [(g + cost, head)]
                best[head] = g + cost
    return expanded
