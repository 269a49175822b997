"""The part of a grid that is about steps, not cells: fences, heights and portals."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pathcore.errors import InputError
from pathcore.limits import MAX_COST, MAX_HEIGHT, MIN_COST
from pathcore.world.cells import Box, Cell, Cells, unmasked
from pathcore.world.lattice import Lattice, check_cells, read_only
from pathcore.world.moves import Masks, legal_moves, window
from pathcore.world.rules import DIRECTIONS, rule_for, shares_side
from pathcore.world.terrain import checked_number

PortalSteps = dict[tuple[Cell, Cell], float]  # the cost from one end to the other


class Fence(NamedTuple):
    """It stands on the side that `a` and `b` share. If `one_way`, it blocks only a → b."""

    a: Cell
    b: Cell
    one_way: bool = False


class Portal(NamedTuple):
    """A step from `a` to `b`, wherever they are, and back unless it is `one_way`."""

    a: Cell
    b: Cell
    cost: float = 1.0
    one_way: bool = False


class StepRules(Lattice):
    """A map that has none of these keeps no array for them."""

    def __init__(self, width: int, height: int, tiling: str = "square") -> None:
        super().__init__(width, height, tiling)
        self._fences: Masks | None = None
        self._heights: NDArray[np.float64] | None = None
        self._portals: PortalSteps = {}  # replaced at each edit, never changed

    @property
    def has_step_rules(self) -> bool:
        return self.has_fences or self.has_heights or self.has_portals

    # Fences

    @property
    def has_fences(self) -> bool:
        return self._fences is not None

    @property
    def fence_masks(self) -> Masks:
        """Bit n of `fence_masks[y, x]` is set if a fence blocks the step in DIRECTIONS[n]."""
        return self._or_zeros(self._fences, np.uint8)

    @property
    def fences(self) -> list[Fence]:
        """Each fence once, in reading order."""
        masks, fences = self.fence_masks, []
        for y, x in np.argwhere(masks).tolist() if self.has_fences else ():
            for direction, (dx, dy) in enumerate(DIRECTIONS):
                if masks.item(y, x) >> direction & 1:
                    one_way = not masks.item(y + dy, x + dx) >> (direction ^ 4) & 1
                    if one_way or (dy, dx) > (0, 0):
                        fences.append(Fence((x, y), (x + dx, y + dy), one_way))
        return fences

    def is_fenced(self, a: Cell, b: Cell) -> bool:
        """Whether a fence blocks the step from `a` to `b`, which share a side."""
        (x, y), _, direction = self._side(a, b)
        return self._fences is not None and bool(self._fences.item(y, x) >> direction & 1)

    def add_fence(self, a: Cell, b: Cell, one_way: bool = False) -> None:
        """Fence the side that two cells share. A `one_way` fence blocks only the step a → b."""
        self._set_side(a, b, forth=True, back=not _is_one_way(one_way) or self.is_fenced(b, a))

    def remove_fence(self, a: Cell, b: Cell) -> None:
        """Open the side that two cells share, both ways."""
        self._set_side(a, b, forth=False, back=False)

    def set_fences(self, fences: Iterable[Any] | NDArray[np.integer] | None) -> None:
        """Replace every fence, by rows of `(a, b)` or `(a, b, one_way)`, or by `fence_masks`."""
        if isinstance(fences, np.ndarray) and fences.ndim == 2:
            self._check_shape(fences, "array of fence masks")
            is_mask = np.isin(fences, range(256))
            check_cells(is_mask, fences, "bad-fence-mask", "A fence mask is from 0 to 255.")
            masks = fences.astype(np.uint8)
            is_inner = masks & ~self._inner_sides() == 0
            check_cells(is_inner, masks, "bad-fence-mask", "It names a side that no cell shares.")
        else:
            masks = np.zeros((self.height, self.width), np.uint8)
            for fence in _rows(fences, Fence):
                (x, y), (to_x, to_y), direction = self._side(fence.a, fence.b)
                masks[y, x] |= 1 << direction
                masks[to_y, to_x] |= (not _is_one_way(fence.one_way)) << (direction ^ 4)
        self._replace_fences(masks)

    def _replace_fences(self, masks: Masks) -> None:
        self._note_mask(masks != self.fence_masks)
        self._fences = _unless_zero(masks)

    def _side(self, a: Cell, b: Cell) -> tuple[Cell, Cell, int]:
        """Two cells that share a side, and the direction from the first to the second."""
        a, b = self.cell(a), self.cell(b)
        step = b[0] - a[0], b[1] - a[1]
        if step not in DIRECTIONS or not shares_side(self.tiling, *a, DIRECTIONS.index(step)):
            raise InputError(
                "no-shared-side",
                "{a} and {b} do not share a side, so no fence can stand between them.",
                a=a,
                b=b,
            )
        return a, b, DIRECTIONS.index(step)

    def _set_side(self, a: Cell, b: Cell, forth: bool, back: bool) -> None:
        if (self.is_fenced(a, b), self.is_fenced(b, a)) == (forth, back):
            return
        a, b, direction = self._side(a, b)
        masks = self.fence_masks.copy() if self._fences is None else self._fences
        at_a = masks.item(a[::-1]) & ~(1 << direction) | forth << direction
        at_b = masks.item(b[::-1]) & ~(1 << (direction ^ 4)) | back << (direction ^ 4)
        self._note(Box.around((a, b)))
        self._fences, masks[a[::-1]], masks[b[::-1]] = masks, at_a, at_b
        if not at_a | at_b:
            self._fences = _unless_zero(masks)

    def _inner_sides(self) -> Masks:
        on_map = np.pad(np.ones((self.height, self.width), bool), 1)
        return legal_moves(on_map, rule_for(self.tiling, default="never"))

    # Heights

    @property
    def has_heights(self) -> bool:
        return self._heights is not None

    @property
    def heights(self) -> NDArray[np.float64]:
        """`heights[y, x]` is the height of the ground, 0 by default. Read-only."""
        return self._or_zeros(self._heights, np.float64)

    def height_at(self, cell: Cell) -> float:
        x, y = self.cell(cell)
        return 0.0 if self._heights is None else float(self._heights[y, x])

    def set_heights(self, array: ArrayLike | None) -> None:
        """Replace every height by `array[y, x]`, which is copied. None flattens the map."""
        try:
            table = np.asarray(0 if array is None else unmasked(array, np.nan), np.float64)
        except (TypeError, ValueError, OverflowError):
            raise InputError(
                "bad-heights", "Heights must be rows of numbers, equally long."
            ) from None
        heights = np.full((self.height, self.width), table) if table.ndim == 0 else table.copy()
        self._check_shape(heights, "array of heights")
        advice = f"A height is a number from {-MAX_HEIGHT:g} to {MAX_HEIGHT:g}."
        check_cells(abs(heights) <= MAX_HEIGHT, heights, "bad-height", advice)
        self._replace_heights(heights)

    def _replace_heights(self, heights: NDArray[np.float64]) -> None:
        self._note_mask(heights != self.heights)
        self._heights = _unless_zero(heights)

    def set_height(self, where: Cells, height: float) -> None:
        """Raise or lower a cell, several, or a mask `[y, x]`, to this height."""
        height = checked_number(height, "height", -MAX_HEIGHT, MAX_HEIGHT)
        ys, xs = self._index_of(where)
        differs = self.heights[ys, xs] != height
        if differs.any():
            heights = self.heights.copy() if self._heights is None else self._heights
            self._note_index(ys[differs], xs[differs])
            self._heights, heights[ys, xs] = heights, height
            if not height:
                self._heights = _unless_zero(heights)

    # Portals

    @property
    def has_portals(self) -> bool:
        return bool(self._portals)

    @property
    def portal_steps(self) -> Mapping[tuple[Cell, Cell], float]:
        """The cost from `a` to `b` of each way `(a, b)` through a portal, as they are now."""
        return MappingProxyType(self._portals)

    @property
    def portals(self) -> list[Portal]:
        """Each portal once, sorted by its ends."""
        steps = self._portals
        both = [Portal(a, b, cost, steps.get((b, a)) != cost) for (a, b), cost in steps.items()]
        return sorted(portal for portal in both if portal.one_way or portal.a < portal.b)

    def add_portal(self, a: Cell, b: Cell, cost: float = 1, one_way: bool = False) -> None:
        """Join two cells by a step that costs `cost` in all. If `one_way`, it leads only a → b."""
        steps = self._steps_through(Portal(a, b, cost, one_way))
        if any(self._portals.get(ends) != cost for ends, cost in steps.items()):
            self._note_portals(steps)
            self._portals = self._portals | steps

    def remove_portal(self, a: Cell, b: Cell | None = None) -> None:
        """Remove the portal between two cells, both ways, or every portal with an end at `a`."""
        named = {self.cell(a), self.cell(a if b is None else b)}
        kept = {ends: cost for ends, cost in self._portals.items() if not named.issubset(ends)}
        self._replace_portals(kept)

    def set_portals(self, portals: Iterable[Any] | None) -> None:
        """Replace every portal, by rows of `(a, b)`, `(a, b, cost)` or `(a, b, cost, one_way)`."""
        steps: PortalSteps = {}
        for portal in _rows(portals, Portal):
            steps |= self._steps_through(portal)
        self._replace_portals(steps)

    def _steps_through(self, portal: Portal) -> PortalSteps:
        a, b = self.cell(portal.a, "portal's end"), self.cell(portal.b, "portal's end")
        if a == b:
            raise InputError("portal-to-itself", "A portal from {a} needs another end.", a=a)
        cost = checked_number(portal.cost, "cost")
        if not MIN_COST <= cost <= MAX_COST:
            raise InputError(
                "bad-portal-cost",
                "A portal cannot cost {cost:g}. Give a positive number, from {least:g}.",
                cost=cost,
                least=MIN_COST,
            )
        return {(a, b): cost} if _is_one_way(portal.one_way) else {(a, b): cost, (b, a): cost}

    def _replace_portals(self, steps: PortalSteps) -> None:
        self._note_portals(dict(steps.items() ^ self._portals.items()))
        self._portals = steps

    def _note_portals(self, steps: PortalSteps) -> None:
        ends = sorted({end for step in steps for end in step})
        for group in ([end] for end in ends) if len(ends) <= 4 else [ends]:
            self._note(Box.around(group))

    # All three

    def _take_step_rules(self, other: "StepRules") -> None:
        """Take on those of another grid's rules that fit on this one, as an edit."""
        if self.has_fences or other.has_fences:
            masks = window(other.fence_masks, self.bounds).copy()
            is_cropped = self.width < other.width or self.height < other.height
            self._replace_fences(masks & self._inner_sides() if is_cropped else masks)
        if self.has_heights or other.has_heights:
            self._replace_heights(window(other.heights, self.bounds).copy())
        steps = other._portals.items()
        self._replace_portals({ends: cost for ends, cost in steps if all(map(self.contains, ends))})

    def _or_zeros(self, array: NDArray[Any] | None, dtype: type) -> NDArray[Any]:
        if array is None:
            return np.broadcast_to(np.zeros((), dtype), (self.height, self.width))
        return read_only(array)


def _is_one_way(value: Any) -> bool:
    if value not in (True, False):
        raise InputError(
            "bad-one-way", "one_way is {value:short}. Give True or False.", value=value
        )
    return bool(value)


def _unless_zero(array: NDArray[Any]) -> NDArray[Any] | None:
    return array if array.any() else None


def _rows(rows: Iterable[Any] | None, kind: Any) -> list[Any]:
    try:
        return [kind(*row) for row in (() if rows is None else rows)]
    except TypeError:
        raise InputError(
            "bad-rows",
            "Give each {kind} as a row of {names:list}, of which the first two are needed.",
            kind=kind.__name__.lower(),
            names=kind._fields,
        ) from None
