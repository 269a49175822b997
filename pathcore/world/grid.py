"""The map: a terrain and a cost for each cell, and a journal of where it was edited."""

import reprlib
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pathcore.errors import InputError
from pathcore.limits import MAX_COST, MAX_TERRAINS, check_size
from pathcore.world import symbols
from pathcore.world.cells import Box, Cell, one_or_many, whole_cell
from pathcore.world.rules import checked_tiling
from pathcore.world.terrain import (
    BLOCKED,
    DEFAULT_TERRAINS,
    PLAIN,
    WALKER,
    WALL,
    MovementType,
    Terrain,
    checked_cost,
)

JOURNAL_LENGTH = 256  # a table further behind than this is rebuilt, not repaired


class Grid:
    """A rectangle of cells, square or hexagonal. It holds no search state.

    >>> grid = Grid.from_text("S.#.\\n.~#.\\n...G")
    >>> grid.paint((2, 1), "swamp")
    >>> grid.terrain_at((2, 1)), grid.cost_at((2, 1))
    ('swamp', 3.0)
    """

    def __init__(self, width: int, height: int, tiling: str = "square") -> None:
        """An open field of ground."""
        width, height = whole_cell((width, height), "size")
        check_size(width, height)
        self.width, self.height, self.tiling = width, height, checked_tiling(tiling)
        self.version = 0  # counts edits
        self._terrains: tuple[Terrain, ...] = DEFAULT_TERRAINS
        self._kinds = np.zeros((height, width), np.uint8)
        self._costs = np.ones((height, width))
        self._journal: deque[Box] = deque(maxlen=JOURNAL_LENGTH)

    @classmethod
    def from_text(cls, text: str, tiling: str = "square") -> "Grid":
        """A row a line, a symbol a cell. `S` and `G` are ground."""
        kinds, plain_costs = symbols.read(text, DEFAULT_TERRAINS)
        return cls.from_kinds(kinds, plain_costs=plain_costs, tiling=tiling)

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
            raise InputError(f"Costs must be rows of numbers, equally long: {error}") from None
        _check_cells(costs >= 0, costs, "Give a positive number, or 0 or inf for a wall.")
        costs[costs == 0] = BLOCKED
        _check_cells((costs <= MAX_COST) | (costs == BLOCKED), costs, f"The limit is {MAX_COST:g}.")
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
            raise InputError("The list of terrains must begin with the built-in ones, in order.")
        grid._terrains = tuple(
            replace(usual, cost=given.cost)
            for usual, given in zip(DEFAULT_TERRAINS, terrains, strict=False)
        )
        for terrain in terrains[built_in:]:
            grid.add_terrain(terrain.name, terrain.cost, terrain.symbol, terrain.solid)
        _check_cells((kinds >= 0) & (kinds < len(terrains)), kinds, "There is no such terrain.")
        grid._kinds[:] = kinds
        grid._costs = np.array([terrain.cost for terrain in terrains])[grid._kinds]
        if plain_costs is not None:
            np.copyto(grid._costs, plain_costs, where=grid._kinds == PLAIN)
            _check_cells(grid._costs > 0, grid._costs, "A plain cost must be a positive number.")
        return grid

    def to_text(self) -> str:
        """A symbol a cell. Refuses a plain cost that is not a digit."""
        return symbols.write(self._kinds, self._costs, self._terrains)

    def copy(self) -> "Grid":
        return Grid.from_kinds(self._kinds, self._terrains, self._costs, self.tiling)

    __copy__ = copy  # a shallow copy would share the cells but not the journal

    def resized(self, width: int, height: int) -> "Grid":
        """A new grid with the same top left, cropped or extended with ground."""
        kinds, costs = Grid(width, height)._kinds, np.ones((height, width))
        shared = Box(0, 0, min(width, self.width), min(height, self.height)).slices
        kinds[shared], costs[shared] = self._kinds[shared], self._costs[shared]
        return Grid.from_kinds(kinds, self._terrains, costs, self.tiling)

    def __repr__(self) -> str:
        return f"<Grid {self.width} × {self.height}, {self.tiling}>"

    # Reading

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

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.width, self.height)

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def cell(self, value: Any, role: str = "cell") -> Cell:
        """`value` as a cell of this grid, or an error that calls it by its `role`."""
        cell = whole_cell(value, role)
        if not self.contains(cell):
            raise InputError(
                f"The {role} {cell} is outside the map: "
                f"x runs from 0 to {self.width - 1} and y from 0 to {self.height - 1}."
            )
        return cell

    def terrain_at(self, cell: Cell) -> str:
        x, y = self.cell(cell)
        return self._terrains[int(self._kinds[y, x])].name

    def cost_at(self, cell: Cell) -> float:
        x, y = self.cell(cell)
        return float(self._costs[y, x])

    def kind_of(self, terrain: str) -> int:
        """The index in `terrains` of the one with this name or symbol."""
        for kind, known in enumerate(self._terrains):
            if kind != PLAIN and terrain in (known.name, known.symbol):
                return kind
        names = ", ".join(t.name for kind, t in enumerate(self._terrains) if kind != PLAIN)
        raise InputError(f"There is no terrain {reprlib.repr(terrain)}. This map has: {names}.")

    def costs_for(self, movement: MovementType, box: Box | None = None) -> NDArray[np.float64]:
        """What the cells of `box`, or of the whole map, cost a unit of this movement type."""
        window = (box or self.bounds).slices
        if movement == WALKER:
            return self.costs[window]
        own_price = np.full(len(self._terrains), np.nan)
        if movement.default is not None:
            own_price[[not terrain.solid for terrain in self._terrains]] = movement.default
        for name, cost in movement.costs:
            own_price[self.kind_of(name)] = cost
        priced = own_price[self._kinds[window]]
        return np.where(np.isnan(priced), self._costs[window], priced)

    def edits_since(self, version: int) -> list[Box] | None:
        """Boxes that cover every cell edited since `version`, or None if that is too long ago."""
        count = self.version - version
        return list(islice(reversed(self._journal), count)) if count <= JOURNAL_LENGTH else None

    # Editing

    def paint(self, where: Cell | Iterable[Cell] | NDArray[np.bool_], terrain: str | float) -> None:
        """Paint a cell, several, or a mask `[y, x]`, with a terrain or with a plain cost."""
        kind, cost = self._brush(terrain)
        if isinstance(where, np.ndarray) and where.dtype == bool:
            if where.shape != self._kinds.shape:
                raise InputError(f"The mask is {where.shape}; it must be {self._kinds.shape}.")
            where = where & ((self._kinds != kind) | (self._costs != cost))
            self._kinds[where], self._costs[where] = kind, cost
            self._note_edit(where)
            return
        cells = [self.cell(cell) for cell in one_or_many(where)]
        # Painting a cell as it already is must not count as an edit, which restarts searches.
        cells = [(x, y) for x, y in cells if (self._kinds[y, x], self._costs[y, x]) != (kind, cost)]
        for x, y in cells:
            self._kinds[y, x], self._costs[y, x] = kind, cost
        if cells:
            xs, ys = zip(*cells, strict=True)
            self._note_box(Box(min(xs), min(ys), max(xs) + 1, max(ys) + 1))

    def set_cost(self, terrain: str, cost: float) -> None:
        """Change what a terrain costs, wherever it is painted. 0 or inf makes it impassable."""
        kind = self.kind_of(terrain)
        priced = replace(self._terrains[kind], cost=cost)
        self._terrains = (*self._terrains[:kind], priced, *self._terrains[kind + 1 :])
        self.paint(self._kinds == kind, terrain)

    def add_terrain(
        self, name: str, cost: float, symbol: str | None = None, solid: bool = False
    ) -> None:
        """Add a terrain to paint with. Without a `symbol`, it gets a free one."""
        if not isinstance(name, str) or len(name.strip()) < 2:
            raise InputError(f"A terrain's name needs two characters or more, not {name!r}.")
        if any(name == terrain.name for terrain in self._terrains):
            raise InputError(f"There is a terrain {name!r} already. Choose another name.")
        if len(self._terrains) == MAX_TERRAINS:
            raise InputError(f"The limit is {MAX_TERRAINS} terrains. Paint plain costs instead.")
        symbol = symbols.choose(name, symbol, self._terrains)
        self._terrains = (*self._terrains, Terrain(name, symbol, cost, solid))

    def copy_from(self, other: "Grid") -> None:
        """Become like `other`, as one edit, so that tables are repaired only where they differ."""
        other = checked_grid(other)
        if (other.width, other.height, other.tiling) != (self.width, self.height, self.tiling):
            raise InputError(f"Cannot copy {other} onto {self}: size and tiling must match.")
        differs = (self._kinds != other._kinds) | (self._costs != other._costs)
        for kind, (mine, theirs) in enumerate(zip(self._terrains, other._terrains, strict=False)):
            if mine != theirs:
                differs |= self._kinds == kind
        self._terrains = other._terrains
        self._kinds[:], self._costs[:] = other._kinds, other._costs
        self._note_edit(differs)

    def _brush(self, terrain: str | float) -> tuple[int, float]:
        if isinstance(terrain, str):
            if terrain in symbols.DIGITS:
                return PLAIN, float(terrain)
            kind = self.kind_of(terrain)
            return kind, self._terrains[kind].cost
        cost = checked_cost(terrain, "the brush")
        return (WALL if cost == self._terrains[WALL].cost == BLOCKED else PLAIN), cost

    def _note_edit(self, edited: NDArray[np.bool_]) -> None:
        rows = np.flatnonzero(edited.any(axis=1)).tolist()
        if rows:
            columns = np.flatnonzero(edited[rows[0] : rows[-1] + 1].any(axis=0)).tolist()
            self._note_box(Box(columns[0], rows[0], columns[-1] + 1, rows[-1] + 1))

    def _note_box(self, box: Box) -> None:
        self._journal.append(box)
        self.version += 1


def checked_grid(grid: object) -> Grid:
    if not isinstance(grid, Grid):
        raise InputError(
            f"The map is a {type(grid).__name__}, not a Grid. "
            "Make one with Grid.from_costs or Grid.from_text."
        )
    return grid


def _size_of(table: NDArray[Any]) -> tuple[int, int]:
    if table.ndim != 2:
        raise InputError(f"A map is an array[y, x] of two dimensions; this has {table.ndim}.")
    return table.shape[1], table.shape[0]


def _check_cells(good: NDArray[np.bool_], values: NDArray[Any], mend: str) -> None:
    if not good.all():
        y, x = divmod(int(np.argmin(good)), good.shape[1])
        raise InputError(f"Cell ({x}, {y}) holds {values[y, x]}. {mend}")


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view
