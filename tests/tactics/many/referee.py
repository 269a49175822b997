"""The rules for many units, written again with no code of the library's."""

from itertools import combinations, product


def collides(before, after, is_hex):
    for (a, to_a), (b, to_b) in combinations(zip(before, after, strict=True), 2):
        if to_a == to_b or (to_a, to_b) == (b, a):
            return True
        are_diagonal = all(abs(p - q) == 1 for p, q in zip(a + b, to_a + to_b, strict=True))
        same_middle = all(p + q == r + s for p, q, r, s in zip(a, to_a, b, to_b, strict=True))
        if are_diagonal and same_middle and not is_hex:
            return True
    return False


def ways_from(world, cell):
    return {cell, *(to for to, _ in world.steps_from(cell))}


def assert_legal_tick(ruled, before, after):
    assert all(b in ways_from(ruled.world, a) for a, b in zip(before, after, strict=True))
    assert not collides(before, after, ruled.grid.tiling != "square")


def is_solvable(ruled, starts, goals):
    """By trying every configuration."""
    reached, waiting = {tuple(starts)}, [tuple(starts)]
    ways = {cell: ways_from(ruled.world, cell) for cell in open_cells(ruled)}
    for before in waiting:
        for after in product(*(ways[cell] for cell in before)):
            if after not in reached and not collides(before, after, ruled.grid.tiling != "square"):
                reached.add(after)
                waiting.append(after)
    return tuple(goals) in reached


def open_cells(ruled):
    cells = product(range(ruled.grid.width), range(ruled.grid.height))
    return [(x, y) for x, y in cells if ruled.world.costs[y, x] < float("inf")]
