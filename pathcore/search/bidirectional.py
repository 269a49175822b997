"""Bidirectional A*: one search from the start and one from the goal, a cell each in turn.

Both steer by half of (distance to the goal − distance to the start). `both_ways.py` has the
loop, and the reason that it does not stop when the two first meet.
"""

from dataclasses import replace

from pathcore.search.both_ways import Balance, both_ways
from pathcore.search.heuristics import estimate_for
from pathcore.search.pruning import useful_moves
from pathcore.search.query import Query, Slices
from pathcore.search.result import Result


def search(query: Query) -> Slices[Result]:
    to_goal = estimate_for(query).at
    to_start = estimate_for(replace(query, goals=(query.start,))).at
    balance = Balance(lambda cell: (to_goal(cell) - to_start(cell)) / 2)
    return both_ways(query, balance, useful_moves(query.board))
