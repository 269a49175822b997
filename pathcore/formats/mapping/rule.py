"""The one rule by which a level from Tiled or LDtk is read.

A level opens without a question only if everything on its open cells is accounted for.

An item is accounted for if its labels and its layer's are understood and agree on whether it
blocks, or if they show that it is only a picture. Anything else is undecided. A game that records
collision does not go by what its pictures are called, so a label is believed only if the level
has no stronger way of saying what blocks.
"""

from collections import defaultdict
from collections.abc import Sequence

from pathcore.formats.mapping.answers import IGNORE, OTHER, Meaning, cost_of
from pathcore.formats.mapping.features import COVERS_WALLS, COVERS_WATER, Feature, Reading
from pathcore.formats.mapping.labels import BRUSH, CLASS, DATA, Item, Label, Labelled, Layer
from pathcore.formats.mapping.vocabulary import BACKDROP, BRIDGE, DEFAULT, PARTIAL, guess_from
from pathcore.world.grid import Grid
from pathcore.world.terrain import BLOCKED


class Rule:
    """Reads every item of a level, as `features[layer][item]`. `legend` holds the terrains."""

    def __init__(self, layers: Sequence[Layer], legend: Grid) -> None:
        self._legend = legend
        items = dict.fromkeys(item for layer in layers for item in layer.items)
        self._labels = {each: each.labels(legend) for each in (*layers, *items)}
        markers = sorted({item.marker for item in items if item.marker}, reverse=True)
        self._best_marker = {role: (priority, role) for priority, role in markers}

        in_use = [layer for layer in layers if not all(item.is_point for item in layer.items)]
        self._tile_layers = [layer for layer in in_use if layer.items[0].is_tile]
        with_area = [*in_use, *(item for item in items if not item.is_point)]
        self._has_obstacles = any(self._blocks(s) for e in with_area for s in self._labels[e])
        self.has_collision_layer = any(map(self._is_collision, in_use))
        self.has_collision_data = any(map(self._is_collision, with_area))

        self.features = {layer: self._features_of(layer) for layer in layers}
        _narrow_questions([each for found in self.features.values() for each in found.values()])

    def is_walls(self, layer: Layer) -> bool:
        return any(label.meaning == "wall" for label in self._labels[layer])

    def _is_collision(self, each: Labelled) -> bool:
        return any(s.meaning == "wall" and s.strength == DATA for s in self._labels[each])

    def _blocks(self, label: Label) -> bool:
        return label.meaning == "wall" or cost_of(label.meaning, self._legend) == BLOCKED

    def _own_labels(self, item: Item) -> list[Label]:
        """The brush that painted a tile says something only if the game says nothing."""
        return [s for s in self._labels[item] if s.strength > BRUSH or not self.has_collision_data]

    def _features_of(self, layer: Layer) -> dict[Item, Feature]:
        # Among objects called "wall" or "player", one called "zombie" is not just another wall.
        is_mixed = any(
            item.marker or any(label.is_understood for label in item.names)
            for item in layer.items
            if not item.is_tile
        )
        return {
            item: self._feature(item, layer, layer.has_codes or (is_mixed and bool(item.names)))
            for item in layer.items
        }

    def _feature(self, item: Item, layer: Layer, is_distinct: bool) -> Feature:
        if item.marker:
            role = item.marker[1] if item.marker in self._best_marker.values() else IGNORE
            keys = item.keys or [f"object:{layer.name}/unnamed"]
            return Feature(tuple(keys), Reading(role, "its name"), layer.name)
        reading = self._read(item, layer, is_distinct)

        # An unknown property, class or tag may block a cell that would otherwise be open.
        own = self._own_labels(item)
        unknown = [
            label
            for label in own + self._labels[layer]
            if not label.is_understood
            and label.key not in (reading.question, layer.key)
            and (item.is_tile or label not in item.names)
        ]
        if any(label.is_understood for label in own):  # the rest only name or configure it
            flags = [label for label in unknown if item.is_tile and label.strength == DATA]
        else:
            flags = unknown if item.is_tile or not (reading.question or item.is_point) else []
        is_open = reading.question or cost_of(reading.meaning, self._legend) != BLOCKED
        questions = [Reading(IGNORE, f"{s.source} is unknown", s.key) for s in flags if is_open]

        keys = [*item.keys, *(each.question for each in [*questions, reading]), layer.key]
        distinct = tuple(dict.fromkeys(filter(None, keys)))
        return Feature(distinct, reading, layer.name, {label.key for label in unknown}, questions)

    def _read(self, item: Item, layer: Layer, is_distinct: bool) -> Reading:
        """`is_distinct` if the item may be something else than its layer's name says."""
        own = [label for label in self._own_labels(item) if label.is_understood]
        shared = [label for label in self._labels[layer] if label.is_understood]
        # A layer named as ground holds the lakes and the walls too, so it contradicts no tile.
        floor = next((label for label in shared if label.sense == "ground"), None)
        shared = [label for label in shared if label.sense != "ground"]
        if not own and (is_distinct or item.is_point):
            shared = [label for label in shared if label.meaning == IGNORE]
        labels = own + shared
        question, guess = self._question(item, layer), self._guess(item, layer)

        if partial := next((label for label in labels if label.sense == PARTIAL), None):
            guess = "wall" if any(map(self._blocks, labels)) else IGNORE
            return Reading(
                guess, f"{partial.source} does not say that it always blocks", partial.key
            )
        if len(sides := {self._blocks(label): label.source for label in labels}) > 1:
            why = f"{sides[True]} blocks, but {sides[False]} suggests otherwise"
            return Reading(IGNORE, why, question)
        is_wall = any(label.meaning == "wall" for label in labels)
        if item.missing_file and not (item.is_tile and (is_wall or self.has_collision_layer)):
            return Reading(guess, f"{item.missing_file} is missing", question)

        if labels := [label for label in labels if label.sense != BACKDROP]:
            label = max(labels, key=lambda label: (label.meaning != IGNORE, label.strength))
            needed = DATA if self.has_collision_layer else CLASS if self.has_collision_data else 0
            if label.strength >= needed or label.meaning == IGNORE:
                covers = COVERS_WALLS if label.sense == BRIDGE else COVERS_WATER
                return Reading(label.meaning, label.source, covers=covers)
            if label.meaning != "ground":
                why = f"{label.source} says {label.meaning}, but the collision data does not"
                return Reading(IGNORE, why, question)
            floor = label

        is_scenery = floor or layer.names[0].sense in (BACKDROP, DEFAULT)
        if item.is_tile and is_scenery and self.has_collision_data:
            return Reading(IGNORE, "it is a picture, and the level has collision data")
        if item.is_tile and floor and (self._has_obstacles or len(layer.items) == 1):
            return Reading("ground", floor.source)
        if item.is_point and not item.names and self.is_walls(layer):
            return Reading(IGNORE, "it has no size")
        return Reading(guess, "nothing says whether it blocks", question)

    def _question(self, item: Item, layer: Layer) -> str:
        """The key that settles the most at once, short of taking different things for one."""
        keys = [label.key for label in self._own_labels(item) if label in item.names]
        is_whole_map = self._tile_layers == [layer] and len(layer.items) > 1
        if layer.has_codes or (is_whole_map and self._is_like_floor(layer)):
            keys += item.keys
        return next(iter(keys), layer.key)

    def _is_like_floor(self, layer: Layer) -> bool:
        is_base = layer.is_full and layer in self._tile_layers[:1]
        return (is_base or layer.names[0].sense == "ground") and not self.has_collision_data

    def _guess(self, item: Item, layer: Layer) -> Meaning:
        if item.is_tile and self._is_like_floor(layer):
            return "ground"
        is_nameless = item.is_tile or layer.has_codes or not (item.keys or item.is_point)
        may_block = is_nameless and (self.is_walls(layer) or not self.has_collision_data)
        by_name = (guess_from(name) for name in (*item.keys[:1], layer.name))
        return next(filter(None, by_name), "wall" if may_block else IGNORE)


def _narrow_questions(features: list[Feature]) -> None:
    """Ask as "class:Tree@Ground" or "other@Ground" if the plain key names settled cells too."""
    questions_under: dict[str, set[str]] = defaultdict(set)
    for feature in features:
        for key in feature.keys:
            questions_under[key].add(feature.reading.question)
    for feature in features:
        if len(questions_under[key := feature.reading.question]) > 1:
            key = f"{OTHER if key.startswith('layer:') else key}@{feature.layer}"
            feature.keys = (*feature.keys[:-1], key, feature.keys[-1])
            feature.reading = feature.reading._replace(question=key)
