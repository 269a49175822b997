"""The map: a terrain and a cost for each cell, and the fences, heights and portals between them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pathcore.errors import InputError
from pathcore.limits import MAX_COST, MAX_HEIGHT, MIN_COST, check_size
from pathcore.world import symbols
from pathcore.world.cells import Box, Cell, Cells, as_mask, one_or_many, unmasked, whole_cell
from pathcore.world.moves import Masks, legal_moves, window
from pathcore.world.rules import DIRECTIONS, checked_tiling, rule_for, shares_side
from pathcore.world.terrain import (
    BLOCKED,
    DEFAULT_TERRAINS,
    GROUND,
    PLAIN,
    WALL,
    MovementType,
    Terrain,
    checked_number,
)

JOURNAL_LENGTH = 256  # edits: whoever is further behind than this reads the whole map again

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


class Grid:
    """A rectangle of cells, square or hexagonal. It holds no search state.

    Every edit is noted in a journal first, and then made in one statement. An interrupt can thus
    leave a note with no edit, which is harmless, but never half an edit or one that is not noted.

    >>> grid = Grid.from_text("S.#.\\n.~#.\\n...G")
    >>> grid.paint((2, 1), "swamp")
    >>> grid.terrain_at((2, 1)), grid.cost_at((2, 1))
    ('swamp', 3.0)
    """

    noun: ClassVar[str] = "cell"

    def __init__(self, width: int, height: int, tiling: str = "square") -> None:
        """An open field of ground."""
        width, height = whole_cell((width, height), "size")
        check_size(width, height)
        self.width, self.height, self.tiling = width, height, checked_tiling(tiling)
        self.version = 0  # counts edits
        self._journal = [self.bounds] * JOURNAL_LENGTH  # a ring, indexed by version
        self._terrains: tuple[Terrain, ...] = DEFAULT_TERRAINS
        self._kinds = np.zeros((self.height, self.width), np.uint8)
        self._costs = np.ones((self.height, self.width))
        # A map that has none of these keeps no array for them.
        self._fences: Masks | None = None
        self._heights: NDArray[np.float64] | None = None
        self._portals: PortalSteps = {}  # replaced at each edit, never changed

    @classmethod
    def from_text(
        cls, text: str, tiling: str = "square", legend: symbols.Legend | None = None
    ) -> "Grid":
        """A row a line, a symbol a cell. `S` and `G` are ground, and spaces too if no `.` is.

        `legend` says what other symbols mean: each a terrain's name, a cost or a Terrain.
        With another grid's `terrains` as the legend, this reads back its `to_text()`.

        >>> Grid.from_text("X X\\nXoX", legend={"X": "wall", "o": 2.5}).costs[:, 1]
        array([1. , 2.5])
        """
        return cls.from_kinds(*symbols.parse(text, legend), tiling=tiling)

    @classmethod
    def from_costs(cls, array: ArrayLike, tiling: str = "square") -> "Grid":
        """From `array[y, x]`, which is copied. 0, inf or masked is a wall, and 1 is ground.

        Other costs are kept exactly, as plain cells.
        """
        try:
            table = np.asarray(array)
            grid = cls(*_size_of(table), tiling)
            costs = grid._costs
            costs[:] = table
            costs[np.ma.getmask(array)] = BLOCKED
        except InputError:
            raise
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(
                "bad-costs", "Costs must be rows of numbers, equally long: {why}", why=str(error)
            ) from None
        _check_cells(
            costs >= 0, costs, "bad-cost", "Give a positive number, or 0 or inf for a wall."
        )
        costs[costs == 0] = BLOCKED
        _check_costs(costs)
        grid._kinds[costs != 1] = PLAIN
        grid._kinds[costs == BLOCKED] = WALL
        return grid

    @classmethod
    def from_kinds(
        cls,
        kinds: NDArray[Any],
        terrains: Sequence[Terrain] = DEFAULT_TERRAINS,
        plain_costs: NDArray[Any] | None = None,
        tiling: str = "square",
    ) -> "Grid":
        """From `kinds[y, x]`, indices into `terrains`. Plain cells read `plain_costs[y, x]`."""
        kinds = np.asarray(kinds)
        grid = cls(*_size_of(kinds), tiling)
        built_in = len(DEFAULT_TERRAINS)
        if [t.name for t in terrains[:built_in]] != [t.name for t in DEFAULT_TERRAINS]:
            raise InputError(
                "bad-terrains", "The list of terrains must begin with the built-in ones, in order."
            )
        grid._terrains = tuple(
            replace(usual, cost=given.cost, opaque=given.opaque)
            for usual, given in zip(DEFAULT_TERRAINS, terrains, strict=False)
        )
        for own in terrains[built_in:]:
            grid.add_terrain(own.name, own.cost, own.symbol, own.solid, own.opaque)
        is_known = (kinds >= 0) & (kinds < len(terrains))
        _check_cells(is_known, kinds, "bad-kind", "There is no such terrain.")
        grid._kinds[:] = kinds
        grid._costs = np.array([terrain.cost for terrain in terrains])[grid._kinds]
        if plain_costs is not None:
            np.copyto(grid._costs, plain_costs, where=grid._kinds == PLAIN)
            _check_costs(grid._costs)
        return grid

    def to_text(self) -> str:
        """A symbol a cell, without the step rules. Refuses a plain cost that is not a digit."""
        return symbols.write(self._kinds, self._costs, self._terrains)

    def copy(self) -> "Grid":
        return self.resized(self.width, self.height)

    __copy__ = copy  # a shallow copy would share the cells but not the journal

    def resized(self, width: int, height: int) -> "Grid":
        """A new grid with the same top left, cropped or extended with ground."""
        grid = Grid(width, height, self.tiling)
        shared = self.bounds.grown(0, grid.width, grid.height).slices
        grid._terrains = self._terrains
        grid._costs[:] = self._terrains[GROUND].cost
        grid._kinds[shared], grid._costs[shared] = self._kinds[shared], self._costs[shared]
        grid._take_step_rules(self)
        return grid

    def __repr__(self) -> str:
        return f"<Grid {self.width} × {self.height}, {self.tiling}>"

    # Cells

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.width, self.height)

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def cell(self, value: Any, role: str = "cell") -> Cell:
        """`value` as a cell of this grid, or an error that calls it by its `role`."""
        x, y = cell = whole_cell(value, role)
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise InputError(
                "outside-map",
                "The {role} {cell} is outside the map: "
                "x runs from 0 to {last_x} and y from 0 to {last_y}.",
                role=role,
                cell=cell,
                last_x=self.width - 1,
                last_y=self.height - 1,
            )
        return cell

    def cells(self, where: Cells, role: str = "cell") -> list[Cell]:
        """A cell, a collection of them or a mask `[y, x]`, as a list of this grid's cells."""
        if (mask := as_mask(where)) is not None:
            self._check_shape(mask, "mask")
        return [self.cell(cell, role) for cell in one_or_many(where, role)]

    def edits_since(self, version: int) -> list[Box] | None:
        """Boxes that cover every cell edited since `version`, or None if that is too long ago."""
        if self.version - version >= JOURNAL_LENGTH:
            return None
        return [self._journal[edit % JOURNAL_LENGTH] for edit in range(version, self.version)]

    # As a World, whose nodes are its cells

    node, nodes_in = cell, cells

    @property
    def node_count(self) -> int:
        return self.width * self.height

    def number(self, node: Cell) -> int:
        return node[1] * self.width + node[0]

    def can_copy_from(self, other: object) -> bool:
        return isinstance(other, Grid) and (other.bounds, other.tiling) == (
            self.bounds,
            self.tiling,
        )

    # Terrain

    @property
    def terrains(self) -> tuple[Terrain, ...]:
        return self._terrains

    @property
    def kinds(self) -> NDArray[np.uint8]:
        """`kinds[y, x]` indexes `terrains`. A read-only view."""
        return _read_only(self._kinds)

    @property
    def costs(self) -> NDArray[np.float64]:
        """`costs[y, x]` is the cost of entering a cell, inf if blocked. A read-only view."""
        return _read_only(self._costs)

    def terrain_at(self, cell: Cell) -> str:
        x, y = self.cell(cell)
        return self._terrains[int(self._kinds[y, x])].name

    def cost_at(self, cell: Cell) -> float:
        x, y = self.cell(cell)
        return float(self._costs[y, x])

    def kind_of(self, terrain: str) -> int:
        """The index in `terrains` of the one with this name or symbol."""
        return symbols.kind_of(terrain, self._terrains)

    def cost_for(self, movement: MovementType, cell: Cell) -> float:
        """What one cell, which is not checked, costs a unit of this movement type."""
        x, y = cell
        if movement.costs or movement.default is not None:
            return self.costs_for(movement, Box(x, y, x + 1, y + 1)).item()
        return self._costs.item(y, x)

    def costs_for(self, movement: MovementType, box: Box | None = None) -> NDArray[np.float64]:
        """What the cells of `box`, or of the whole map, cost a unit of this movement type."""
        window = (box or self.bounds).slices
        if not movement.costs and movement.default is None:
            return self.costs[window]
        own_price = np.full(len(self._terrains), np.nan)
        if movement.default is not None:
            own_price[[not terrain.solid for terrain in self._terrains]] = movement.default
        for name, cost in movement.costs:
            own_price[self.kind_of(name)] = cost
        priced = own_price[self._kinds[window]]
        return np.where(np.isnan(priced), self._costs[window], priced)

    # Painting

    def paint(self, where: Cells, terrain: str | float) -> None:
        """Paint a cell, several, or a mask `[y, x]`, with a terrain or with a plain cost."""
        kind, cost = symbols.brush(terrain, self._terrains)
        kinds, costs = self._kinds, self._costs
        # Painting a cell as it already is must not count as an edit, which tables would follow.
        if type(where) is tuple and len(where) == 2 and type(where[0]) is int:
            x, y = self.cell(where)
            if kinds.item(y, x) != kind or costs.item(y, x) != cost:
                self._note(Box(x, y, x + 1, y + 1))
                kinds[y, x], costs[y, x] = kind, cost
        elif (mask := as_mask(where)) is not None:
            self._check_shape(mask, "mask")
            self._note_mask(mask & ((kinds != kind) | (costs != cost)))
            kinds[mask], costs[mask] = kind, cost
        else:
            ys, xs = self._index_of(where)
            differs = (kinds[ys, xs] != kind) | (costs[ys, xs] != cost)
            self._note_index(ys[differs], xs[differs])
            kinds[ys, xs], costs[ys, xs] = kind, cost

    def add_terrain(
        self,
        name: str,
        cost: float,
        symbol: str | None = None,
        solid: bool = False,
        opaque: bool | None = None,
    ) -> None:
        """Add a terrain to paint with. Without a `symbol`, it gets a free one."""
        symbols.check_new_name(name, self._terrains)
        symbol = symbols.choose(name, symbol, self._terrains)
        self._terrains = (*self._terrains, Terrain(name, symbol, cost, solid, opaque))

    def set_cost(self, terrain: str, cost: float) -> None:
        """Change what a terrain costs, wherever it is painted. 0 or inf makes it impassable."""
        self._change_terrain(self.kind_of(terrain), cost=cost)

    def set_opaque(self, terrain: str, opaque: bool = True) -> None:
        """Change whether a terrain blocks sight."""
        self._change_terrain(self.kind_of(terrain), opaque=opaque)

    def rename_terrain(self, terrain: str, name: str) -> None:
        """Rename a terrain of your own. It keeps its symbol and its cells."""
        kind = self._own_kind(terrain)
        symbols.check_new_name(name, self._terrains[:kind] + self._terrains[kind + 1 :])
        self._change_terrain(kind, name=name)

    def remove_terrain(self, terrain: str, replacement: str | float = "ground") -> None:
        """Remove a terrain of your own, and paint its cells with `replacement`."""
        kind = self._own_kind(terrain)
        others = self._terrains[:kind] + self._terrains[kind + 1 :]
        symbols.brush(replacement, others)
        self.paint(self._kinds == kind, replacement)
        renumbered = self._kinds > kind
        self._note_mask(renumbered)
        self._terrains, self._kinds[:] = others, self._kinds - renumbered

    def copy_from(self, other: "Grid") -> None:
        """Become like `other`, as an edit of only the cells in which the two differ."""
        other = checked_grid(other)
        if not self.can_copy_from(other):
            raise InputError(
                "grids-differ",
                "Cannot copy {source} onto {target}: size and tiling must match.",
                source=repr(other),
                target=repr(self),
            )
        differs = (self._kinds != other._kinds) | (self._costs != other._costs)
        for kind, (mine, theirs) in enumerate(zip(self._terrains, other._terrains, strict=False)):
            if mine != theirs:
                differs |= self._kinds == kind
        self._note_mask(differs)
        self._terrains, self._kinds[:], self._costs[:] = other._terrains, other._kinds, other._costs
        self._take_step_rules(other)

    def _own_kind(self, terrain: str) -> int:
        kind = self.kind_of(terrain)
        if kind < len(DEFAULT_TERRAINS):
            raise InputError(
                "built-in-terrain",
                "{name!r} is built in. Only a terrain of your own can be renamed or removed.",
                name=terrain,
            )
        return kind

    def _change_terrain(self, kind: int, **changes: Any) -> None:
        changed = replace(self._terrains[kind], **changes)
        if changed != self._terrains[kind]:
            terrains = (*self._terrains[:kind], changed, *self._terrains[kind + 1 :])
            painted = self._kinds == kind
            self._note_mask(painted)
            self._terrains, self._costs[painted] = terrains, changed.cost

    # Rules on steps: fences, heights and portals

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
            _check_cells(is_mask, fences, "bad-fence-mask", "A fence mask is from 0 to 255.")
            masks = fences.astype(np.uint8)
            is_inner = masks & ~self._inner_sides() == 0
            _check_cells(is_inner, masks, "bad-fence-mask", "It names a side that no cell shares.")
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
        _check_cells(abs(heights) <= MAX_HEIGHT, heights, "bad-height", advice)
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

    def _take_step_rules(self, other: "Grid") -> None:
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
        return _read_only(array)

    # The journal, and indexing the arrays

    def _index_of(self, where: Cells) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The rows and columns of some cells, to index an array `[y, x]` with."""
        if (mask := as_mask(where)) is not None:
            self._check_shape(mask, "mask")
            ys, xs = np.nonzero(mask)
        else:
            xs, ys = np.array(self.cells(where), np.intp).reshape(-1, 2).T
        return ys, xs

    def _check_shape(self, array: NDArray[Any], what: str) -> None:
        if array.shape != (self.height, self.width):
            raise InputError(
                "wrong-shape",
                "The {what} is {shape}; it must be {wanted}, indexed [y, x].",
                what=what,
                shape=array.shape,
                wanted=(self.height, self.width),
            )

    def _note_mask(self, edited: NDArray[np.bool_]) -> None:
        rows = np.flatnonzero(edited.any(axis=1)).tolist()
        if rows:
            columns = np.flatnonzero(edited[rows[0] : rows[-1] + 1].any(axis=0)).tolist()
            self._note(Box(columns[0], rows[0], columns[-1] + 1, rows[-1] + 1))

    def _note_index(self, ys: NDArray[np.intp], xs: NDArray[np.intp]) -> None:
        if ys.size:
            self._note(Box(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1))

    def _note(self, box: Box) -> None:
        self._journal[self.version % JOURNAL_LENGTH] = box
        self.version += 1


def checked_grid(grid: object) -> Grid:
    if not isinstance(grid, Grid):
        raise InputError(
            "not-a-grid",
            "The map is a {kind}, not a Grid. Make one with Grid.from_costs or Grid.from_text.",
            kind=type(grid).__name__,
        )
    return grid


def _check_costs(costs: NDArray[np.float64]) -> None:
    in_range = (costs >= MIN_COST) & ((costs <= MAX_COST) | (costs == BLOCKED))
    _check_cells(in_range, costs, "bad-cost", f"A cost is from {MIN_COST:g} to {MAX_COST:g}.")


def _size_of(table: NDArray[Any]) -> tuple[int, int]:
    if table.ndim != 2:
        raise InputError(
            "not-two-dimensions",
            "A map is an array[y, x] of two dimensions; this has {count}.",
            count=table.ndim,
        )
    return table.shape[1], table.shape[0]


def _check_cells(good: NDArray[np.bool_], values: NDArray[Any], code: str, advice: str) -> None:
    """Refuse an array `[y, x]` unless it is good everywhere, naming the first bad cell."""
    if not good.all():
        y, x = divmod(int(np.argmin(good)), good.shape[1])
        raise InputError(
            code, "Cell {cell} holds {value}. " + advice, cell=(x, y), value=values[y, x].item()
        )


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view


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
