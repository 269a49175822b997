"""The isometric view: each cell a diamond twice as wide as it is high."""

from pathcore.world.cells import Cell, Point
from pathcore.world.rules import cell_under


def to_screen(point: Point, tile_width: float) -> Point:
    """Where a point of the map is drawn, with the centre of cell (0, 0) at the origin.

    >>> to_screen((1, 0), 64), to_screen((1, 1), 64)
    ((32.0, 16.0), (0.0, 32.0))
    """
    x, y = point
    return (x - y) * tile_width / 2, (x + y) * tile_width / 4


def to_point(screen: Point, tile_width: float) -> Point:
    across, down = screen[0] / tile_width, 2 * screen[1] / tile_width
    return down + across, down - across


def pick(screen: Point, tile_width: float) -> Cell:
    """The cell whose diamond holds a point of the screen.

    >>> pick((31, 0), 64), pick((33, 0), 64)
    ((0, 0), (1, -1))
    """
    return cell_under("square", *to_point(screen, tile_width))
