"""A robot's map as ROS saves it: YAML that names a picture, and says which greys are occupied."""

import re

import numpy as np

from pathcore.errors import InputError
from pathcore.formats.files import File, is_local
from pathcore.formats.guarded import inside
from pathcore.formats.mapping.features import Feature, Reading
from pathcore.formats.mapping.level import Level
from pathcore.formats.notes import printable
from pathcore.formats.readers.nodes import Node
from pathcore.formats.readers.pictures.decoding import decode
from pathcore.formats.readers.pictures.drawing import lay_pixels

# The grey that ROS saves for unknown space, though its newer free_thresh admits it.
UNEXPLORED = 205
_SPACES = {  # by key: its meaning, the reason, and its colour
    "free": ("ground", "it is lighter than free_thresh", "#fefefe"),
    "occupied": ("wall", "it is darker than occupied_thresh", "#000000"),
    "unknown": ("wall", "the robot has not seen that it is free", "#cdcdcd"),
}


def survey(file: File, level: Level) -> None:
    lines = re.findall(r"""(?m)^[ \t]*(\w+)[ \t]*:[ \t]*["']?([^#"'\r\n]*)""", file.text)
    fields = Node({name.lower(): value.strip() for name, value in lines})
    image = fields.text("image")
    name = printable(re.split(r"[\\/]", image)[-1])
    if (rgba := file.decoded(name)) is None:
        # The path is often one on the robot, so the picture is also looked for beside the YAML.
        data = (file.neighbours(image) if is_local(image) else None) or file.neighbours(name)
        if data is None:
            sentence = "This is a robot's map. Open it together with its picture, {name}."
            raise InputError("missing-picture", sentence, name=name)
        with inside(name):
            rgba = decode(data)

    grey = rgba[..., :3].mean(axis=2, dtype=np.float32)
    if fields.word("mode", ("trinary", "scale", "raw")) == "raw":
        occupancy, is_unknown = grey / 100, grey > 100
    else:
        occupancy = grey / 255 if fields.flag("negate") else 1 - grey / 255
        is_unknown = (grey == UNEXPLORED) & (occupancy < 0.5) | (rgba[..., 3] < 255)
    is_free = ~is_unknown & (occupancy < fields.number("free_thresh", 0.196))
    is_occupied = ~is_unknown & (occupancy > fields.number("occupied_thresh", 0.65))

    features = []
    for space, (meaning, why, colour) in _SPACES.items():
        level.describe(f"space:{space}", f"{space.capitalize()} space", colour=colour)
        features.append(Feature((f"space:{space}",), Reading(meaning, why)))
    lay_pixels(features, np.select([is_occupied, is_free], [1, 0], 2).astype(np.uint8), level)
