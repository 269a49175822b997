"""Projects of the LDtk editor: IntGrid values, tiles with their tags, and entities."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError, Message
from pathcore.formats.files import LDTK_PROJECT, File, Neighbours, is_local, last_name
from pathcore.formats.guarded import as_text, check_bytes, inside, parse_json, past_limit
from pathcore.formats.mapping.features import Outlines
from pathcore.formats.mapping.labels import CLASS, DATA, NAME, Item, Layer, name_label
from pathcore.formats.mapping.level import Level
from pathcore.formats.mapping.rule import Rule
from pathcore.formats.mapping.vocabulary import DEFAULT, Opaque, marker_of
from pathcore.formats.notes import printable
from pathcore.formats.placement import Placement
from pathcore.formats.readers.nodes import Node
from pathcore.formats.readers.shapes import SQUARE, Rasterizer, Shape, repeated_at
from pathcore.limits import check_size
from pathcore.world.cells import Box

MAX_VALUES = 1000  # different ones in an IntGrid layer


class _Content(NamedTuple):
    """One layer of the file, or the tiles that its rules have painted."""

    node: Node
    layer: Layer
    cells: list[NDArray[Any]]  # for each item but an entity: its (x, y) in the layer's own cells


def survey(file: File, level: Level) -> None:
    """Read the level that is wanted, or else the first. The file is a project or one level."""
    project = root = Node(parse_json(file.text))
    if "layerInstances" in root:
        project, entries = Node(parse_json(as_text(file.neighbours(LDTK_PROJECT) or b"{}"))), [root]
    else:
        worlds = [root, *root.children("worlds")]
        entries = [entry for world in worlds for entry in world.children("levels")]
    level.level_names = [printable(entry.text("identifier")) for entry in entries]
    index = _index_of(level.wanted_level, level.level_names, entries)
    level.title = level.level_names[index]
    if level.wanted_level is None and len(entries) > 1:
        sentence = "This is the first of the levels {names:list}."
        level.notes.append(Message("first-level", sentence, names=level.level_names))
    with inside(f"Level {level.title}"):
        entry = _with_layers(entries[index], file.neighbours)
        nodes = entry.children("layerInstances")[::-1]
        if not nodes:
            raise InputError("empty-file", "It has no layers.")
        check_bytes(sum(4 * n.whole("__cWid") * n.whole("__cHei") for n in nodes), "Unpacked, it")
        contents = [each for n in nodes for each in _contents(n, project.child("defs"), level)]
        _lay(entry, contents, level)


def _index_of(wanted: str | int | None, names: list[str], entries: list[Node]) -> int:
    """A level goes by its name, its index or the name of its own file."""
    spelled = str(0 if wanted is None else wanted)
    files = [last_name(entry.text("externalRelPath")) for entry in entries]
    for spellings in (names, map(str.lower, names), map(str, range(len(names))), files):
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
        sentence = "It is in a file of its own, {name}. Open that together with the project."
        raise InputError("missing-level", sentence, name=printable(reference))
    return Node(parse_json(as_text(data)))


# What the layers hold


def _contents(node: Node, definitions: Node, level: Level) -> Iterator[_Content]:
    name, kind = _name(node), node.text("__type")
    level.describe(f"layer:{name}")
    is_drawn = kind not in ("IntGrid", "Entities")
    label = name_label(f"layer:{name}", name, "the name", NAME if is_drawn else DATA, is_drawn)
    layer = Layer(name=name, names=[label])
    if kind == "Entities":
        yield _Content(node, replace(layer, items=list(map(_entity, _entities(node)))), [])
    elif kind == "IntGrid":
        yield _values(node, _defined(definitions, "layers", node, "layerDefUid"), layer, level)
        layer = replace(layer, names=[label._replace(sense=DEFAULT)])  # for its rules' tiles
    if kind != "Entities":
        yield _tiles(node, _defined(definitions, "tilesets", node, "__tilesetDefUid"), layer)


def _defined(definitions: Node, kind: str, node: Node, uid: str) -> Node:
    fitting = (d for d in definitions.children(kind) if d.fields.get("uid") == node.fields.get(uid))
    return next(fitting, Node({}))


def _values(node: Node, definition: Node, layer: Layer, level: Level) -> _Content:
    width, height = node.whole("__cWid", low=1), node.whole("__cHei", low=1)
    given = node.fields.get("intGridCsv")
    is_whole = isinstance(given, list) and all(type(v) is int and 0 <= v < 2**31 for v in given)
    if not is_whole or len(given or ()) != width * height:
        raise node.error("intGridCsv", f"{width * height:,} whole numbers")
    values = np.array(given, np.int32).reshape(height, width)
    used = np.unique(values[values > 0]).tolist()
    if len(used) > MAX_VALUES:
        raise past_limit("different values in a layer", MAX_VALUES)

    entries = {entry.whole("value", 0): entry for entry in definition.children("intGridValues")}
    groups = {each.whole("uid"): each for each in definition.children("intGridValuesGroups")}
    items = []
    for value in used:
        entry = entries.get(value, Node({}))
        name = printable(entry.text("identifier"))
        key = f"value:{layer.name}:{name or value}"
        level.describe(key, f"{name or value} on {layer.name}", colour=entry.text("color"))
        label = name_label(key, name, "its name", DATA, is_drawn=False)
        items.append(item := Item(keys=[key], names=[label], is_tile=False))
        group = groups.get(entry.whole("groupUid", 0), Node({})).text("identifier")
        item.add_name("group", printable(group), DATA, is_drawn=False)
    layer = replace(layer, items=items, has_codes=max(len(entries), len(used)) > 1)
    return _Content(node, layer, [np.argwhere(value == values.T) for value in used])


def _tiles(node: Node, tileset: Node, layer: Layer) -> _Content:
    """Tiles with the same tags are one item. Those that rules paint count only for their tags."""
    tags: dict[str, list[str]] = defaultdict(list)
    for tag in tileset.children("enumTags"):
        for tile_id in tag.values("tileIds"):
            tags[str(tile_id)].append(tag.text("enumValueId"))
    data = {each.whole("tileId"): each.text("data") for each in tileset.children("customData")}
    pixels = defaultdict(list)
    for field in ("gridTiles", "autoLayerTiles"):
        for tile in node.children(field):
            said = tuple(tags[str(tile_id := tile.whole("t", 0))]), data.get(tile_id, "")
            if any(said) or field == "gridTiles":
                pixels[said].append(_pair(tile, "px"))
    items = [
        _tagged(Item(properties={"custom data": own_data} if own_data else {}), own_tags)
        for own_tags, own_data in pixels
    ]
    cells = [np.array(each) // _side(node) for each in pixels.values()]
    is_full = sum(map(len, cells)) >= node.whole("__cWid") * node.whole("__cHei")
    return _Content(node, replace(layer, items=items, is_full=is_full), cells)


def _entity(node: Node) -> Item:
    item = Item(is_tile=False, marker=marker_of(_name(node)))
    item.add_name("object", _name(node), CLASS, is_drawn=False)
    for field in node.children("fieldInstances"):
        if (value := field.fields.get("__value")) is not None:
            is_plain = not isinstance(value, list | dict)
            item.properties[_name(field)] = value if is_plain else Opaque("a list")
    return item if item.marker else _tagged(item, node.values("__tags"))


def _tagged(item: Item, tags: Any) -> Item:
    for tag in tags:
        item.add_name("tag", printable(str(tag)), DATA, is_drawn=False)
    return item


# Where they lie


def _lay(entry: Node, contents: list[_Content], level: Level) -> None:
    """The grid is that of the finest IntGrid of walls, or failing that of any IntGrid or layer."""
    rule = Rule([content.layer for content in contents], level.legend)
    grids = [c for c in contents if c.cells and not c.layer.items[0].is_tile]
    walls = [content for content in grids if rule.is_walls(content.layer)]
    finest = min((content.node for content in walls or grids or contents), key=_side)
    width, height = finest.whole("__cWid"), finest.whole("__cHei")
    check_size(width, height, level.max_side)
    level.shape, level.placement = (height, width), _placement(finest)
    rasterizer, limits = Rasterizer(level.placement), Box(0, 0, width, height)

    for node, layer, cells in contents:
        features = list(rule.features[layer].values())
        for feature, own in zip(features, cells, strict=False):
            level.add_cells(feature, _resampled(own, node, level))
            level.outlines.append(Outlines(feature, partial(_squares, own, node)))
        for feature, entity in zip(features, _entities(node), strict=False):
            shape = _shape(entity, node, level.placement.cell_width, level.may_paint(feature))
            level.add_cells(feature, *rasterizer.footprint([shape], limits))
            level.outlines.append(Outlines(feature, [shape].copy))
    floor = level.cells_taken_as(lambda meaning: meaning == "ground")
    empty = level.add_empty(np.ones(level.shape, bool), floor & (not rule.has_collision_layer))
    side = _side(finest)  # the level may end part of the way through a cell
    size = entry.number("pxWid", width * side), entry.number("pxHei", height * side)
    level.boundary = SQUARE * size
    level.outlines.insert(0, Outlines(empty, [Shape(level.boundary, True)].copy, is_underlay=True))


def _squares(cells: NDArray[Any], node: Node) -> list[Shape]:
    centres = np.column_stack(_placement(node).centres(*cells.T))
    return repeated_at([Shape((SQUARE - 0.5) * _side(node), True)], centres)


def _resampled(cells: NDArray[Any], node: Node, level: Level) -> NDArray[np.intp]:
    """The grid's cells under a layer's own. One that is finer takes the whole cell it is in."""
    count = min(-int(-_side(node) // level.placement.cell_width), max(level.shape))
    check_bytes(4 * len(cells) * count**2, "Unpacked, it")
    steps = (np.indices((count, count)).reshape(2, 1, -1) + 0.5) / count - 0.5
    xs, ys = level.placement.cells(*_placement(node).centres(*(cells.T[..., None] + steps)))
    is_inside = (xs >= 0) & (xs < level.shape[1]) & (ys >= 0) & (ys < level.shape[0])
    taken = np.zeros(level.shape, bool)
    taken[ys[is_inside].astype(np.intp), xs[is_inside].astype(np.intp)] = True
    return np.argwhere(taken.T)


def _shape(entity: Node, node: Node, side: float, is_area: bool) -> Shape:
    """An entity's box, or else the middle of the part of it, a cell large, that is at its pivot."""
    size = np.array([entity.number("width"), entity.number("height")])
    pivot, placement = _pair(entity, "__pivot"), _placement(node)
    corner = _pair(entity, "px") - size * pivot + (placement.origin_x, placement.origin_y)
    if is_area:
        return Shape(corner + size * SQUARE, True)
    part = np.minimum(size, side)
    return Shape(np.array([corner + (size - part) * pivot + part / 2]), False)


def _name(node: Node) -> str:
    return printable(node.text("__identifier"))


def _entities(node: Node) -> list[Node]:
    return node.children("entityInstances")


def _side(node: Node) -> float:
    return node.number("__gridSize", low=1)


def _placement(node: Node) -> Placement:
    x, y = (node.number(f"__pxTotalOffset{axis}", 0) for axis in "XY")
    return Placement("square", _side(node), _side(node), x, y)


def _pair(node: Node, name: str) -> NDArray[np.float64]:
    if len(given := node.values(name)) != 2:
        raise node.error(name, "two numbers")
    return np.array([Node({name: each}).number(name) for each in given])
