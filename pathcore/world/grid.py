"""The map: a terrain and a cost for each cell."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pathcore.errors import InputError
from pathcore.limits import MAX_COST, MIN_COST
from pathcore.world import symbols
from pathcore.world.cells import Box, Cell, Cells, as_mask
from pathcore.world.lattice import check_cells, read_only
from pathcore.world.step_rules import StepRules
from pathcore.world.terrain import (
    BLOCKED,
    DEFAULT_TERRAINS,
    GROUND,
    PLAIN,
    WALL,
    MovementType,
    Terrain,
)


class Grid(StepRules):
    """A rectangle of cells, square or hexagonal. It holds no search state.

    >>> grid = Grid.from_text("S.#.\\n.~#.\\n...G")
    >>> grid.paint((2, 1), "swamp")
    >>> grid.terrain_at((2, 1)), grid.cost_at((2, 1))
    ('swamp', 3.0)
    """

    def __init__(self, width: int, height: int, tiling: str = "square") -> None:
        """An open field of ground."""
        super().__init__(width, height, tiling)
        self._terrains: tuple[Terrain, ...] = DEFAULT_TERRAINS
        self._kinds = np.zeros((self.height, self.width), np.uint8)
        self._costs = np.ones((self.height, self.width))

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
        check_cells(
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
        check_cells(is_known, kinds, "bad-kind", "There is no such terrain.")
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

    # Reading

    @property
    def terrains(self) -> tuple[Terrain, ...]:
        return self._terrains

    @property
    def kinds(self) -> NDArray[np.uint8]:
        """`kinds[y, x]` indexes `terrains`. A read-only view."""
        return read_only(self._kinds)

    @property
    def costs(self) -> NDArray[np.float64]:
        """`costs[y, x]` is the cost of entering a cell, inf if blocked. A read-only view."""
        return read_only(self._costs)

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

    # Editing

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
        """Become like `other`, so that tables are repaired only where the two differ."""
        other = checked_grid(other)
        if (other.width, other.height, other.tiling) != (self.width, self.height, self.tiling):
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
    check_cells(in_range, costs, "bad-cost", f"A cost is from {MIN_COST:g} to {MAX_COST:g}.")


def _size_of(table: NDArray[Any]) -> tuple[int, int]:
    if table.ndim != 2:
        raise InputError(
            "not-two-dimensions",
            "A map is an array[y, x] of two dimensions; this has {count}.",
            count=table.ndim,
        )
    return table.shape[1], table.shape[0]
