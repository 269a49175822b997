"""What the names and properties that games use say about walking."""

import math
import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from pathcore.formats.mapping.answers import GOAL, IGNORE, START, meaning_of, priced
from pathcore.formats.mapping.parts import COVERS_WALLS, Clue
from pathcore.formats.notes import printable
from pathcore.world.grid import Grid
from pathcore.world.terrain import BLOCKED, PLAIN

# What a name may say, beside a terrain.
COLLISION = "collision"  # it is the game's own record of what blocks
OBSTACLE = "obstacle"  # it blocks, but so may other things
HARMLESS = "harmless"  # it says that it does not block
DECORATION = "decoration"
BRIDGE = "bridge"
UNSURE = "unsure"  # it is about blocking, but perhaps not the walker's

TERRAIN_WORDS = {
    "wall": "wall|cliff|lava",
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
_FILLERS = {"layer", "level", "tile", "map", "object", "shape", "box", "area", "is", "has", "can"}
_SENSES = (  # the first that fits counts
    (COLLISION, rf"{_NOT}({_OPENS})\b"),
    (HARMLESS, rf"{_NOT}({_COLLIDES}|{_BLOCKS}|block|wall|obstacle)\b|\bsensor\b"),
    (UNSURE, rf"(?=.*({_COLLIDES}|{_BLOCKS})).*\b(enemy|enemie|npc|camera|bullet|projectile|light"
             r"|sight|trigger|one ?way|semi|damage)\b"),
    (COLLISION, _COLLIDES),
    (DECORATION, r"\b(deco\w*|shadow)\b"),
    (COLLISION, rf"\b({_BLOCKS})$"),
    (None, rf"{_NOT} |\b(and|shallow|frozen|secret|fake|back|background|bg)\b"),
    (OBSTACLE, r"\bobstacle$"),
    (BRIDGE, r"\bbridge$"),
    *((terrain, rf"\b({words})$") for terrain, words in TERRAIN_WORDS.items()),
)  # fmt: skip
_MARKERS = {"start": START, "spawn": START, "player": START, "goal": GOAL, "exit": GOAL}
_MARKER_FILLERS = "(main|player|hero|level|point|position|pos|location|marker)*"
_SIDES = "up|down|left|right|top|bottom|north|south|east|west"


def words_in(name: str) -> list[str]:
    """The words that matter in a name such as "OuterWalls_2", in lower case and the singular."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name[:200])
    singular = (re.sub("(?<=[^so])s$", "", word.lower()) for word in words)
    return [word for word in singular if word not in _FILLERS]


@lru_cache(maxsize=4096)
def sense_of(name: str) -> str | None:
    """A terrain, or one of the senses above. Of "water lily", the last word counts.

    >>> [sense_of(name) for name in ("Deep Water", "water lily", "walls_nonblocking", "no walk")]
    ['water', None, 'harmless', 'collision']
    """
    words = words_in(name)
    sense = next((s for s, pattern in _SENSES if re.search(pattern, " ".join(words))), None)
    if sense in TERRAIN_WORDS and len(words) > 1:  # "water floor" could be either
        return sense if {sense_of(word) for word in words} <= {sense, None} else None
    return sense


def from_name(name: str, source: str) -> Clue | None:
    """What a thing of this name is. `source` words the reason, as in "its class"."""
    sense, why = sense_of(name), f'{source}, "{printable(name)}"'
    if sense is None or sense == UNSURE:
        return None
    meanings = {COLLISION: "wall", OBSTACLE: "wall", HARMLESS: IGNORE, DECORATION: IGNORE}
    if sense == BRIDGE:
        return Clue("ground", why, covers=COVERS_WALLS)
    return Clue(meanings.get(sense, sense), why)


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


def best_markers(marks: Collection[tuple[int, str] | None]) -> set[tuple[int, str]]:
    """For each role, the one with the plainest name."""
    return {min(m for m in marks if m and m[1] == mark[1]) for mark in set(marks) if mark}


def property_key(name: str, value: Any) -> str:
    shown = "" if _truth(value) else f"={printable(_spelled(value))}"
    return f"property:{printable(name)}{shown}"


def from_properties(properties: Mapping[str, Any], legend: Grid, named: Clue | None) -> Clue | None:
    """What properties say. `named` may refine that, as the class "water" does for a solid tile."""
    found: dict[str, Clue] = {}
    for name, value in properties.items():
        if said := _read_property(name, value, legend):
            found.setdefault(*said)
    named = found.get("terrain", named)
    stated = next((found[s] for s in ("doubt", "shut", "cost", "open") if s in found), None)
    if stated is None:
        return found.get("terrain") or found.get("harmless")
    if named is None or stated.doubt:
        return stated
    costs = {meaning_of(terrain): terrain.cost for terrain in legend.terrains}
    cost, named_cost = (costs.get(str(c.meaning), c.meaning) for c in (stated, named))
    cost = BLOCKED if stated is found.get("shut") else cost
    if named.meaning == legend.terrains[PLAIN].name:
        return stated._replace(meaning=cost)
    is_open = stated is found.get("open") and named_cost not in (BLOCKED, IGNORE)
    return named._replace(why=stated.why) if is_open or cost == named_cost else stated


def is_about_collision(properties: Mapping[str, Any], legend: Grid) -> bool:
    """Whether the game says by these properties what blocks, even if this thing does not."""
    found = (_read_property(name, value, legend) for name, value in properties.items())
    return any(said and said[0] in ("shut", "harmless") for said in found)


def _read_property(name: str, value: Any, legend: Grid) -> tuple[str, Clue] | None:
    """Which sort of statement a property is, and what it says."""
    words, truth, text = " ".join(words_in(name)), _truth(value), _spelled(value)
    why = f"its property {printable(name)} = {printable(text) or 'nothing'}"
    doubt = "doubt", Clue("wall", f"{why} is not understood", property_key(name, value))

    if re.fullmatch(r"((move|movement|walk|path) ?)?cost", words):
        try:
            cost = float(text.replace(",", "."))
        except ValueError:
            return doubt
        # Games write 0 or -1 for impassable.
        cost = BLOCKED if cost <= 0 else cost
        return doubt if math.isnan(cost) else ("cost", Clue(priced(cost, legend), why))
    if re.fullmatch(r"terrain( type)?|type|kind", words):
        names = [meaning_of(t) for t in legend.terrains if text in (t.name, t.symbol)]
        names *= name == "terrain"
        clue = Clue(names[0], why) if names else from_name(text, f"its property {printable(name)}")
        return ("terrain", clue) if clue else None

    sense = sense_of(name)
    is_opening = sense is None and re.search(rf"\b({_OPENS})$", words)
    is_shutting = sense in (COLLISION, OBSTACLE, "wall") or re.fullmatch("block( move.*)?", words)
    is_one_sided = re.search(r"^(enter|exit) (from|to)$|one ?way|jump ?thr", words) or (
        (words in ("enter", "exit") and re.match(_SIDES, text))
        or (sense == COLLISION and re.search(rf"\b({_SIDES})\b", words))
    )
    if is_one_sided and truth is not False:
        reason = f"its property {printable(name)} lets units through only some ways"
        return "doubt", Clue("wall", reason, f"property:{printable(name)}")
    if not (is_opening or is_shutting or sense == HARMLESS) or is_one_sided:
        return None
    if truth is None:
        clue = from_name(text, f"its property {printable(name)}")
        return ("shut", clue) if clue and clue.meaning in ("wall", "water") else doubt
    if is_opening:
        return ("open", Clue("ground", why)) if truth else ("shut", Clue("wall", why))
    if is_shutting and truth:
        return "shut", Clue("wall", why)
    # "Does not collide" is also true of a flower in a lake, so it paints nothing.
    return ("harmless", Clue(IGNORE, why)) if is_shutting or truth else None


def _spelled(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value).strip()


def _truth(value: Any) -> bool | None:
    """Many games test only whether a property is there, so an empty one is true."""
    word = _spelled(value).lower()
    if word in ("true", "1", "yes", ""):
        return True
    return False if word in ("false", "0", "no", "none") else None
