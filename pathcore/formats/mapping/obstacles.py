"""A level's outlines as one shapely geometry, by the same rules as it is laid on a grid."""

from typing import Any, NamedTuple

import shapely

from pathcore.formats.mapping.answers import IGNORE, OTHER
from pathcore.formats.mapping.features import COVERS_NOTHING, COVERS_WALLS, Outlines
from pathcore.formats.mapping.level import Level
from pathcore.formats.readers.shapes import check_vertices
from pathcore.world.terrain import BLOCKED


class _Piece(NamedTuple):
    shape: Any
    blocks: bool
    needs: int  # to be covered
    covers: int

    def replaces(self, below: "_Piece") -> bool:
        return self.covers >= below.needs and (not self.blocks or self.needs < below.needs)


def obstacles_of(level: Level) -> Any:
    """What blocks, less what covers it. It raises an UndecidedError as `load` does."""
    pieces = _pieces(level)
    tree = shapely.STRtree([piece.shape for piece in pieces])
    walls, others = list[Any](), list[Any]()
    for number, piece in enumerate(pieces):
        if piece.blocks:
            above = (pieces[other] for other in tree.query(piece.shape) if other > number)
            covers = [each.shape for each in above if each.replaces(piece)]
            rest = piece.shape.difference(shapely.union_all(covers)) if covers else piece.shape
            (walls if piece.needs == COVERS_WALLS else others).append(rest)
    solid = shapely.union_all(walls)
    _ask_about_open_ground(level, shapely.Polygon(level.boundary).difference(solid))
    solid = solid.union(shapely.union_all(others))
    return solid.simplify(0, preserve_topology=False)  # without the joints between tiles


def _pieces(level: Level) -> list[_Piece]:
    """From the bottom up, all that blocks or that may cover something."""
    pieces: list[_Piece] = []
    easiest = COVERS_WALLS + 1  # to cover, of what blocks so far
    vertices = 0
    for outlines in level.outlines:
        reading = level.decide(outlines.feature)
        meaning = IGNORE if reading.question else reading.meaning
        blocks = level.cost_of(meaning) == BLOCKED
        needs = COVERS_NOTHING if outlines.is_underlay else level.cover_needed(meaning)
        if blocks or (level.cost_of(meaning) > 0 and reading.covers >= easiest):
            shapes = _shapes(outlines)
            check_vertices(vertices := vertices + shapely.count_coordinates(shapes))
            pieces += [_Piece(shape, blocks, needs, reading.covers) for shape in shapes]
        easiest = min(easiest, needs) if blocks else easiest
    return pieces


def _ask_about_open_ground(level: Level, ground: Any) -> None:
    """A wall may take a whole cell of the grid, and yet not hide what else is in that cell."""
    shapely.prepare(ground)
    for outlines in level.outlines if OTHER not in level.answers else ():
        asked = level.questions_of(outlines.feature)
        if new := {each.question: each for each in asked if each.question not in level.questions}:
            shapes = _shapes(outlines)
            if (shapely.intersects(ground, shapes) & ~shapely.touches(ground, shapes)).any():
                level.questions.update(new)
    level.check_decided()


def _shapes(outlines: Outlines) -> list[Any]:
    """One that crosses itself is mended, and a line of no length becomes a point."""
    return [
        shapely.make_valid((shapely.polygons if is_closed else shapely.linestrings)(points))
        if len(points) > 1
        else shapely.points(points[0])
        for points, is_closed in outlines.shapes()
    ]
