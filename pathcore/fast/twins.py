"""Tuned twins of the textbook searches, for untraced runs: the same cells and counts, sooner."""

from pathcore.core.heuristics import heuristic_asked_for, heuristic_for
from pathcore.core.query import Job, Query
from pathcore.core.result import Result
from pathcore.core.slices import Slices
from pathcore.fast.best_first import best_first
from pathcore.fast.scanning import find_stops, scanning_search


def astar(query: Query) -> Slices[Result]:
    return best_first(query, heuristic_asked_for(query))


def dijkstra(query: Query) -> Slices[Result]:
    return best_first(query)


def jps(query: Query) -> Slices[Result]:
    return scanning_search(query, heuristic_for(query))


def prepare_jps(job: Job) -> Slices[None]:
    yield from job.table(find_stops)
