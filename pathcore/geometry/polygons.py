"""Polygons on the plane, and which straight lines avoid them.

Coordinates are floats, so things within a billionth of the scene's size count as touching:
otherwise rounding would open gaps between polygons that were meant to meet.
Points are held as complex numbers, which makes a rotation one multiplication.
"""

from collections.abc import Iterable, Sequence
from math import pi, tau
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError, UnsupportedError
from pathcore.world.cells import Point

Points = NDArray[np.complex128]
Sector = tuple[float, float]  # the angle at which it begins, and its width

MAX_VERTICES = 2_000
MAX_COORDINATE = 1e100  # its square must not overflow
TOUCHING = 1e-9
SAME_ANGLE = 1e-7


def checked_points(value: Any, role: str) -> Points:
    try:
        rows = np.array(value, np.float64)
    except (TypeError, ValueError, OverflowError):
        rows = np.empty(0)
    if rows.ndim != 2 or rows.shape[1] != 2 or not (abs(rows) < MAX_COORDINATE).all():
        raise InputError(
            "bad-points",
            "The {role} will not do: {value:short}. Give each point as two finite numbers.",
            role=role,
            value=value,
        )
    return np.asarray(rows[:, 0] + 1j * rows[:, 1], np.complex128)


class Obstacles:
    """Every edge runs from its tail to its head, with the solid side at positive angles."""

    def __init__(
        self, polygons: Iterable[Sequence[Point]], boundary: Sequence[Point] | None = None
    ) -> None:
        if not isinstance(polygons, Iterable):
            raise InputError(
                "bad-obstacles", "The obstacles must be a list of polygons, each a list of (x, y)."
            )
        named = {f"polygon at index {number}": ring for number, ring in enumerate(polygons)}
        if boundary is not None:
            named["boundary"] = boundary
        rings = {name: _ring(points, name) for name, points in named.items()}
        sizes = [len(ring) for ring in rings.values()]
        if sum(sizes) > MAX_VERTICES:
            raise UnsupportedError(
                "too-many-vertices",
                "These polygons have {count:,} vertices, and the limit is {limit:,}. "
                "Simplify them, or paint them on a Grid and use {able:or}.",
                count=sum(sizes),
                limit=MAX_VERTICES,
                able=["theta"],
            )
        self._is_boundary = np.array([name == "boundary" for name in rings], np.bool_)
        if boundary is not None:
            rings["boundary"] = rings["boundary"][::-1]

        def joined(shift: int) -> Points:
            return np.concatenate(
                [np.empty(0, complex), *(np.roll(r, shift) for r in rings.values())]
            )

        self.vertices = self._tails = joined(0)
        self._heads, self._before = joined(-1), joined(1)
        self._lengths = abs(self._heads - self._tails)
        self._headings = (self._heads - self._tails) / self._lengths
        self._owner = np.repeat(np.arange(len(sizes)), sizes)
        self._next = np.arange(1, len(self._tails) + 1)
        self._next[np.cumsum(sizes, dtype=int) - 1] -= np.array(sizes, int)
        extent = abs(self._tails - self._tails[:1]).max(initial=0)
        self._near = TOUCHING * extent + 1e-15 * abs(self._tails).max(initial=0)
        self._check_simple(list(rings))

    def open_sectors(self, point: complex) -> list[Sector]:
        """The directions in which one can leave a point: none if it is inside an obstacle."""
        at_tail = abs(self._tails - point) <= self._near
        touching = self._edges_touching(point)
        on_edge = touching & ~at_tail & ~at_tail[self._next]
        # An edge that the point is not on subtends less than half a turn.
        turning = np.angle((self._heads - point) * (self._tails - point).conj())
        is_within = abs(np.bincount(self._owner, turning, len(self._is_boundary))) > pi
        is_solid = is_within != self._is_boundary
        is_solid[self._owner[touching]] = False
        if is_solid.any():
            return []
        if not touching.any():
            return [(0.0, tau)]

        wedges = at_tail | on_edge
        begins = np.angle(self._headings[wedges])
        ends = np.angle(np.where(at_tail, self._before - self._tails, -self._headings)[wedges])
        widths = (ends - begins) % tau
        return [
            (end, float(((begins - end) % tau).min()))
            for end in ends.tolist()
            if not ((end - begins + SAME_ANGLE) % tau < widths).any()
        ]

    def unobstructed(self, source: complex, targets: Points) -> NDArray[np.bool_]:
        """Which lines from `source` cross no edge and meet no vertex, their own ends aside."""
        near, lengths = self._near, abs(targets - source)[:, None]
        # Turned so that each line runs along the real axis from 0.
        vertices = (self._tails - source) * np.exp(-1j * np.angle(targets - source))[:, None]
        sides = self._sides(vertices)
        meets = (sides == 0) & (vertices.real > near) & (vertices.real < lengths - near)
        lines, edges = np.nonzero(sides * sides[:, self._next] < 0)
        before, after = self._along(source, edges), self._along(targets[lines], edges)
        clear: NDArray[np.bool_] = ~meets.any(axis=1)
        clear[lines[self._sides(before) * self._sides(after) < 0]] = False
        return clear

    def _along(self, points: complex | Points, edges: Any = ...) -> Points:
        """Points in each edge's own frame: how far along it, and how far to its solid side."""
        return np.asarray((points - self._tails[edges]) * self._headings[edges].conj())

    def _sides(self, points: Points) -> NDArray[np.int8]:
        """1, 0 or -1: whether each point is beside the real axis, on it, or on the other side."""
        beside, opposite = points.imag > self._near, points.imag < -self._near
        return np.asarray(np.subtract(beside, opposite, dtype=np.int8))

    def _edges_touching(self, point: complex) -> NDArray[np.bool_]:
        along = self._along(point)
        return np.asarray(abs(along - along.real.clip(0, self._lengths)) <= self._near)

    def _check_simple(self, names: list[str]) -> None:
        for edge, (tail, head) in enumerate(zip(self._tails, self._heads, strict=True)):
            own = self._owner == self._owner[edge]
            sides = self._sides(self._along(self._tails, edge))
            crossed = self._sides(self._along(tail)) * self._sides(self._along(head)) < 0
            crossed &= sides * sides[self._next] < 0
            if (own & crossed).any() or np.count_nonzero(own & self._edges_touching(tail)) > 2:
                raise InputError(
                    "polygon-not-simple",
                    "The {role} crosses or touches itself, at the edge from "
                    "({x:g}, {y:g}). List its vertices in order, or split it.",
                    role=names[self._owner[edge]],
                    x=float(tail.real),
                    y=float(tail.imag),
                )


def _ring(points: Any, name: str) -> Points:
    """A polygon's vertices without repeats, wound so that its area is positive."""
    ring = checked_points(points, name)
    # A closing vertex that was computed, as cos(2π) is, may differ from the first by rounding.
    ring = ring[abs(ring - np.roll(ring, 1)) > 2 * TOUCHING * abs(ring - ring[:1]).max(initial=0)]
    if len(ring) < 3:
        raise InputError(
            "too-few-vertices",
            "The {role} has fewer than three distinct vertices. Give it an area.",
            role=name,
        )
    offsets = ring - ring[0]
    twice_area = (offsets.conj() * np.roll(offsets, -1)).imag.sum()
    return np.asarray(ring if twice_area > 0 else ring[::-1])


def within(angles: Any, begin: Any, width: Any) -> Any:
    """Whether directions lie in a sector, its sides included. Takes numbers or arrays."""
    return (angles - begin + SAME_ANGLE) % tau <= width + 2 * SAME_ANGLE
