"""Bidirectional A*: one search from the start and one from the goal, a cell each in turn.

Both steer by half of (distance to the goal − distance to the start). `both_ways.py` has the
loop, and the reason that it does not stop when the two first meet.
"""

from dataclasses import replace

from pathcore.core.heuristics import estimate_for
from pathcore.core.query import Query, Slices
from pathcore.core.result import Result
from pathcore.fast.bidirectional import Balance, both_ways
from pathcore.fast.pruning import useful_moves


def search(query: Query) -> Slices[Result]:
    to_goal = estimate_for(query).at
    to_start = estimate_for(replace(query, goals=(query.start,))).at
    balance = Balance(lambda cell: (to_goal(cell) - to_start(cell)) / 2)
    return both_ways(query, balance, useful_moves(query.graph))
