"""The names and properties that pathcore understands in a game's level."""

import math
import re
from functools import lru_cache
from typing import Any

from pathcore.formats.mapping.answers import GOAL, IGNORE, START, Meaning, meaning_of
from pathcore.formats.notes import printable
from pathcore.world.grid import Grid
from pathcore.world.terrain import BLOCKED

# What a name or a property may say, if it is not a terrain or a cost.
COLLISION = "collision"  # this is the game's own record of what blocks
PARTIAL = "partial"  # it blocks only some units, or in some directions
HARMLESS = "harmless"  # it is a picture or a trigger, or says that it does not block
BACKDROP = "backdrop"  # it is drawn behind or in front, and in some games is solid
DEFAULT = "default"  # the editor gave it this name
WALKABLE, BRIDGE = "walkable", "bridge"

LONGEST_VALUE = 30  # characters of a property's value that its key may show

_TERRAINS = {
    "wall": "wall|obstacle|cliff|lava",
    "water": "water|lake|river|sea|ocean|pond",
    "swamp": "swamp|marsh|bog|mud",
    "mountain": "mountain|hill",
    "road": "road",
    "ground": "ground|floor|grass|dirt|sand|desert",
}
_COLLIDES = r"[ck]oll?i[sdz]\w*"
_BLOCKS = r"solid|block(ed|ing|er)|impass[ai]ble"
_OPENS = r"walk(able)?|pass[ai]ble|traversable"
_NOT = r"\b(no|non|not|un|cannot|cant) ?"
_SIDES = "up|down|left|right|top|bottom|north|south|east|west"
_ONE_WAY = r"one ?way|jump ?thr|\bsemi"
_ACTORS = "enemy|enemie|npc|mob|monster"
_TRIGGERS = (
    "spawn|warp|portal|teleport|event|trigger|sensor|checkpoint|waypoint|camera|sound|effect"
)
_DEPTHS = "back(ground)?|bg|foreground|fg|front|top|bottom|base|below|under|sky|cloud"
_FILLERS = {"layer", "level", "tile", "map", "object", "shape", "box", "area", "is", "has", "can"}
_SENSES = (  # the first that matches counts
    (COLLISION, rf"{_NOT}({_OPENS})\b"),
    (HARMLESS, rf"{_NOT}({_COLLIDES}|{_BLOCKS}|block|wall|obstacle)\b|\bsensor\b"),
    (PARTIAL, rf"{_ONE_WAY}|(?=.*({_COLLIDES}|{_BLOCKS})).*\b({_ACTORS}|{_SIDES}|camera|trigger"
              r"|bullet|projectile|light|sight|damage)\b"),
    (COLLISION, _COLLIDES),
    (HARMLESS, r"\b(deco\w*|shadow)\b"),
    (COLLISION, rf"\b({_BLOCKS})$"),
    (BACKDROP, rf"^({_DEPTHS})( player)?$"),
    (None, rf"{_NOT} |\b(and|shallow|frozen|secret|fake|back|background|bg)\b"),
    (HARMLESS, r"\b(over|above|overhead|overlay|fringe)( player)?$"),
    (HARMLESS, rf"\b({_ACTORS}|{_TRIGGERS}|coin)( point| zone| start)?$|^light(ing)?$"),
    (BRIDGE, r"\bbridge$"),
    *((terrain, rf"\b({words})$") for terrain, words in _TERRAINS.items()),
)  # fmt: skip
_MARKERS = {
    "start": START,
    "spawn": START,
    "player": START,
    "hero": START,
    "goal": GOAL,
    "exit": GOAL,
}
_MARKER_FILLERS = "(main|player|hero|level|point|position|pos|location|marker)*"


class Opaque(str):
    """A property's value that says neither yes nor no, such as a list or an enum's index."""


def _words_in(name: str) -> str:
    """The words that matter in a name such as "OuterWalls_2", in lower case and the singular."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name[:200])
    singular = (re.sub("(?<=[^so])s$", "", word.lower()) for word in words)
    return " ".join(word for word in singular if word not in _FILLERS)


@lru_cache(maxsize=4096)
def sense_of(name: str) -> str | None:
    """A terrain or one of the senses above, by the name's last word. None if it is unknown.

    >>> [sense_of(name) for name in ("Deep Water", "water lily", "no walk", "Tile Layer 2")]
    ['water', None, 'collision', 'default']
    """
    if re.fullmatch(r"(?i)(tiles?|layer|level|map|auto|unnamed|[\W\d_])*[a-z]?\d*", name[:200]):
        return DEFAULT
    words = _words_in(name)
    sense = next((sense for sense, pattern in _SENSES if re.search(pattern, words)), None)
    if sense in _TERRAINS and " " in words:  # "water floor" could be either
        return sense if set(map(sense_of, words.split())) <= {sense, None, DEFAULT} else None
    return sense


def guess_from(name: str) -> str | None:
    """What something of an unknown name is likely to be. This only ever fills in a question."""
    words = _words_in(name)
    if re.search(r"\b(fence|tree|rock|building|house|crate|platform)$", words):
        return "wall"
    return IGNORE if re.search(rf"\b({_DEPTHS}|ladder|item|roof)\b", words) else None


def marker_of(*names: str) -> tuple[int, str] | None:
    """Whether these name a start or a goal, and its priority: the lowest of each role is taken.

    >>> marker_of("PlayerStart"), marker_of("spawn_point"), marker_of("EnemyStart")
    ((0, 'start'), (1, 'start'), None)
    """
    letters = [re.sub("[^a-z]", "", name[:200].lower()) for name in names]
    for priority, (word, role) in enumerate(_MARKERS.items()):
        if any(re.fullmatch(_MARKER_FILLERS + word + _MARKER_FILLERS, name) for name in letters):
            return priority, role
    return None


def property_key(name: str, value: Any) -> str:
    is_shown = not _truth(value) and len(spelled(value)) <= LONGEST_VALUE
    return f"property:{printable(name)}" + f"={printable(spelled(value))}" * is_shown


def sense_of_property(name: str, value: Any, legend: Grid) -> Meaning | None:
    """A cost, a terrain or one of the senses above. None if the property is unknown."""
    words, truth, text = _words_in(name), _truth(value), spelled(value)
    sense, named = sense_of(name), None if isinstance(value, Opaque) else sense_of(text)
    if re.fullmatch(r"((move|movement|walk|path) ?)?cost", words):
        try:
            cost = float(text.replace(",", "."))
        except ValueError:
            return PARTIAL
        # Games write 0 or -1 for impassable.
        return PARTIAL if math.isnan(cost) else BLOCKED if cost <= 0 else cost
    if re.fullmatch(r"terrain( type)?|type|kind", words):
        own = (meaning_of(t) for t in legend.terrains if text in (t.name, t.symbol))
        return next(own, named) if name == "terrain" else named
    if re.match(r"(animation|parallax|opacity|tint|colou?r)\b", words):
        return DEFAULT
    if re.search(rf"{_ONE_WAY}|^(enter|exit)( from| to)?$", words) or (
        sense == PARTIAL and re.search(rf"\b({_SIDES})\b", words)
    ):
        return DEFAULT if truth is False else PARTIAL
    if sense is None and re.search(rf"\b({_OPENS})$", words):
        return {True: WALKABLE, False: COLLISION, None: PARTIAL}[truth]
    if sense in (COLLISION, "wall") or re.fullmatch("block( move.*)?", words):
        as_named = COLLISION if named in (COLLISION, "wall", "water") else PARTIAL
        return {True: COLLISION, False: HARMLESS, None: as_named}[truth]
    if sense == HARMLESS and truth is not None:
        return HARMLESS if truth else DEFAULT
    return None


def spelled(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value).strip()


def _truth(value: Any) -> bool | None:
    """Many games test only whether a property is there, so an empty one is true."""
    word = spelled(value).lower()
    if isinstance(value, Opaque):
        return None
    if word in ("true", "1", "yes", ""):
        return True
    return False if word in ("false", "0", "no", "none") else None
