"""The cheapest route, by the fastest exact method for the map."""

from pathcore.search import astar
from pathcore.search.query import Query, Slices
from pathcore.search.result import Result


def search(query: Query) -> Slices[Result]:
    result = yield from astar.search(query)
    result.method = "astar"
    return result
