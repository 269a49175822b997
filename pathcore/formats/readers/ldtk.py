"""Projects of the LDtk editor. IntGrid layers say what each cell is, and entities mark places."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError, Message
from pathcore.formats.guarded import Neighbours, as_text, check_bytes, inside, is_local, parse_json
from pathcore.formats.mapping.answers import EMPTY, GOAL, IGNORE, START
from pathcore.formats.mapping.clues import (
    COLLISION,
    OBSTACLE,
    best_markers,
    from_name,
    marker_of,
    sense_of,
)
from pathcore.formats.mapping.level import Level
from pathcore.formats.mapping.parts import NO_CLUE, PICTURE, Clue, Part, Sheet
from pathcore.formats.notes import printable
from pathcore.formats.placement import Placement
from pathcore.formats.readers.nodes import Node
from pathcore.formats.readers.shapes import Rasterizer, Shape
from pathcore.limits import check_size
from pathcore.world.cells import Box

PROJECT = "../{folder}.ldtk"  # how a level's own file asks for its project


def survey(text: str, neighbours: Neighbours, wanted: str | int | None, level: Level) -> None:
    """Read the level of this name or index, or the first. `text` is a project or one level."""
    root = Node(parse_json(text))
    if "layerInstances" in root:
        project = Node(parse_json(as_text(neighbours(PROJECT) or b"{}")))
        levels = [root]
    else:
        project = root
        levels = [
            each for world in [root, *root.children("worlds")] for each in world.children("levels")
        ]
    level.level_names = [printable(each.text("identifier")) for each in levels]
    index = _index_of(wanted, level.level_names)
    level.title = level.level_names[index]
    if wanted is None and len(levels) > 1:
        sentence = "This is the first of the levels {names:list}."
        level.notes.append(Message("first-level", sentence, names=level.level_names))
    with inside(f"Level {level.title}"):
        _Laying(_with_layers(levels[index], neighbours), project, level).lay()


def _index_of(wanted: str | int | None, names: list[str]) -> int:
    spelled = str(0 if wanted is None else wanted)
    for spellings in (names, [name.lower() for name in names], list(map(str, range(len(names))))):
        if found := [i for i, name in enumerate(spellings) if name in (spelled, spelled.lower())]:
            return found[0]
    raise InputError(
        "no-level",
        "There is no level {wanted:short}. Give an index from 0, or one of: {names:list}.",
        wanted=0 if wanted is None else wanted,
        names=names,
    )


def _with_layers(entry: Node, neighbours: Neighbours) -> Node:
    reference = entry.text("externalRelPath")
    if entry.fields.get("layerInstances") is not None or not reference:
        return entry
    data = neighbours(reference) if is_local(reference) and reference.endswith(".ldtkl") else None
    if data is None:
        raise InputError(
            "missing-level",
            "It is in a file of its own, {name}. Open that together with the project.",
            name=printable(reference),
        )
    return Node(parse_json(as_text(data)))


class _Laying:
    def __init__(self, node: Node, project: Node, level: Level) -> None:
        self._level = level
        self._definitions = {d.whole("uid"): d for d in project.child("defs").children("layers")}
        self._layers = node.children("layerInstances")[::-1]  # from the bottom up
        check_bytes(
            sum(4 * n.whole("__cWid") * n.whole("__cHei") for n in self._layers), "Unpacked, it"
        )
        self._values = [_values_of(layer) for layer in self._layers]
        grids = [
            n
            for n, v in zip(self._layers, self._values, strict=True)
            if _is_int_grid(n) and v.any()
        ]
        colliders = [n for n in grids if sense_of(_name(n)) in (COLLISION, OBSTACLE, "wall")]
        self._has_grids, self._has_collision_layer = bool(grids), bool(colliders)
        if not self._layers:
            raise InputError("empty-file", "It has no layers.")
        finest = min(colliders or grids or self._layers, key=_side)
        check_size(finest.whole("__cWid"), finest.whole("__cHei"), level.max_side)
        level.shape = finest.whole("__cHei"), finest.whole("__cWid")
        level.placement = _placement(finest)
        level.families += ["value:", "object:"]
        self._rasterizer = Rasterizer(level.placement)

    def lay(self) -> None:
        level = self._level
        for layer, values in zip(self._layers, self._values, strict=True):
            level.describe(f"layer:{_name(layer)}")
            used, places = np.unique(self._resampled(values, layer), return_inverse=True)
            if used.any():
                parts = [
                    self._part(layer, value, used) if value else None for value in used.tolist()
                ]
                level.sheets.append(Sheet(parts, places.reshape(level.shape)))
        clue = Clue("ground", "0 is empty space")
        has_floor = any(level.decide(part).meaning == "ground" for part in level.parts)
        if has_floor and not self._has_collision_layer:
            clue = Clue("wall", "they may be off the floor, or open air", EMPTY)
        level.add_empty(np.ones(level.shape, bool), clue)
        self._lay_entities()

    def _resampled(self, values: NDArray[Any], layer: Node) -> Any:
        """What a layer holds under the centre of each cell. Its own cells may differ in size."""
        ys, xs = np.indices(self._level.shape, sparse=True)
        xs, ys = _placement(layer).cells(*self._level.placement.centres(xs, ys))
        height, width = values.shape
        framed = np.pad(values, 1)
        return framed[
            ys.clip(-1, height).astype(np.intp) + 1, xs.clip(-1, width).astype(np.intp) + 1
        ]

    def _part(self, layer: Node, value: int, used: NDArray[Any]) -> Part:
        layer_key, of_layer = f"layer:{_name(layer)}", from_name(_name(layer), "the name")
        if not _is_int_grid(layer):
            clue = Clue("ground" if used.all() else "wall", NO_CLUE, layer_key)
            if self._has_grids:
                clue = Clue(IGNORE, "it is a picture, and the level has an IntGrid")
            elif of_layer and of_layer.meaning != "ground":
                clue = of_layer
            return Part((layer_key,), clue)

        definition = self._definitions.get(layer.whole("layerDefUid", 0), Node({}))
        entries = {entry.whole("value", 0): entry for entry in definition.children("intGridValues")}
        entry = entries.get(value, Node({}))
        name = printable(entry.text("identifier"))
        key = f"value:{_name(layer)}:{name or value}"
        self._level.describe(key, f"{name or value} on {_name(layer)}", colour=entry.text("color"))

        # "Dirt" and "stone" are solid in a platformer, and a layer of collisions may hold a ladder.
        own = from_name(name, "its name")
        blocks = of_layer is not None and of_layer.meaning == "wall"
        is_alone = max(len(entries), np.count_nonzero(used)) == 1
        if own and (own.meaning in ("wall", "water") or (own.meaning != "ground" and not blocks)):
            clue = own
        elif of_layer and of_layer.meaning != "ground" and is_alone:
            clue = of_layer
        elif self._has_collision_layer and not blocks:
            clue = PICTURE
        else:
            is_open = "ladder" in name.lower() or (own is not None and not blocks)
            clue = Clue("ground" if is_open else "wall", NO_CLUE, key)
        return Part((key, layer_key), clue)

    def _lay_entities(self) -> None:
        entities = [(e, layer) for layer in self._layers for e in layer.children("entityInstances")]
        best = best_markers({marker_of(_name(entity)) for entity, _ in entities})
        limits = Box(0, 0, *self._level.shape[::-1])
        for entity, layer in entities:
            name, mark = _name(entity), marker_of(_name(entity))
            clue = Clue(IGNORE, "it is an entity")
            if mark and mark in best:
                clue = Clue(mark[1], "its name")
            elif sense_of(name) in (COLLISION, OBSTACLE, "wall"):
                clue = Clue("wall", "its name")
            part = Part((f"object:{name}", *[f"layer:{_name(layer)}"] * (not mark)), clue)
            is_spot = self._level.decide(part).meaning in (IGNORE, START, GOAL)
            footprint = self._rasterizer.footprint([_shape(entity, layer, is_spot)], limits)
            self._level.add_cells(part, *footprint)


def _name(node: Node) -> str:
    return printable(node.text("__identifier"))


def _is_int_grid(layer: Node) -> bool:
    return layer.text("__type") == "IntGrid"


def _side(layer: Node) -> float:
    return layer.number("__gridSize", low=1)


def _placement(layer: Node) -> Placement:
    x, y = (layer.number(f"__pxTotalOffset{axis}", 0) for axis in "XY")
    return Placement("square", _side(layer), _side(layer), x, y)


def _pair(node: Node, name: str) -> NDArray[np.float64]:
    given = node.fields.get(name)
    if not isinstance(given, list) or len(given) != 2:
        raise node.error(name, "two numbers")
    return np.array([Node({name: each}).number(name) for each in given])


def _values_of(layer: Node) -> NDArray[Any]:
    """An IntGrid layer's values. For any other, 1 where a tile was painted."""
    width, height = layer.whole("__cWid", low=1), layer.whole("__cHei", low=1)
    if _is_int_grid(layer):
        given = layer.fields.get("intGridCsv")
        is_whole = isinstance(given, list) and all(type(v) is int and 0 <= v < 2**31 for v in given)
        if not is_whole or len(given or ()) != width * height:
            raise layer.error("intGridCsv", f"{width * height:,} whole numbers")
        return np.array(given, np.int32).reshape(height, width)
    values = np.zeros((height, width), np.uint8)
    for tile in layer.children("gridTiles"):
        x, y = (int(pixel // _side(layer)) for pixel in _pair(tile, "px"))
        if 0 <= x < width and 0 <= y < height:
            values[y, x] = 1
    return values


def _shape(entity: Node, layer: Node, is_spot: bool) -> Shape:
    placement = _placement(layer)
    if is_spot:
        return Shape(np.array([placement.centres(*_pair(entity, "__grid"))]), False)
    size = np.array([entity.number("width"), entity.number("height")])
    corner = _pair(entity, "px") - size * _pair(entity, "__pivot")
    corner += (placement.origin_x, placement.origin_y)
    return Shape(corner + size * np.array([[0, 0], [1, 0], [1, 1], [0, 1]]), True)
