"""Maps of the Tiled editor.

Tiled has no notion of walkable, so opening a map has two steps. `parse` reads the file once.
`to_scene` turns layers and tiles into terrain, by the file's clues and the user's mapping,
and `decisions` lists what each was taken as and why.
"""

from pathcore.formats.tiled.deciding import Decision
from pathcore.formats.tiled.model import TiledMap
from pathcore.formats.tiled.painting import decisions, to_scene
from pathcore.formats.tiled.reading import parse

__all__ = ["Decision", "TiledMap", "decisions", "parse", "to_scene"]
