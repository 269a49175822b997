"""The colours of pictures and of the page's canvas. Cool for what is done and warm for what is
waiting, which tells them apart under every common kind of colour blindness."""

import colorsys
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pathcore.core.recording import SHADES
from pathcore.world.terrain import (
    DEFAULT_TERRAINS,
    GROUND,
    MOUNTAIN,
    ROAD,
    SWAMP,
    WALL,
    WATER,
    Terrain,
)

# Terrains differ by pattern as well as by colour: chains of "x y" on a tile of 24 × 24.
_WAVE = "M4 {0}.5 5.3 {1}.3 6.7 {1}.3 9.3 {2}.7 10.7 {2}.7 13.3 {1}.3 14.7 {1}.3 17.3 {2}.7 20 {2}"
PATTERNS = {
    ROAD: "M6 7 9 7M15 7 18 7M10.5 12 13.5 12M6 17 9 17M15 17 18 17",
    MOUNTAIN: "M4 17.5 10 6.5 14.5 14.5M12.5 17.5 16.5 10.5 20.5 17.5",
    SWAMP: "M12 17 12 7M9 17 6.5 10M15 17 17.5 10M6 17.5 18 17.5",
    WATER: _WAVE.format(9, 8, 10) + _WAVE.format(15, 14, 16),
}
OWN_PATTERNS = (
    "M6 18 18 6M6 11 11 6M13 18 18 13",
    "M8 8 16 16M16 8 8 16",
    "M12 7 17 12 12 17 7 12 12 7",
)


@dataclass(frozen=True, eq=False)
class Palette:
    is_dark: bool
    terrains: tuple[str, ...]  # ground, road, mountain, swamp, water, wall, costliest plain
    inks: tuple[str, ...]  # of their patterns
    grid_line: str
    text: str
    casing: str  # round lines and markers, to lift them off the map
    expanded: tuple[str, ...]  # first to last
    expanded_backward: tuple[str, ...]
    heat: tuple[str, ...]  # near to far
    queued: str
    route: str
    start: str
    graph: str
    ally: str
    enemy: str
    watched: str
    fences: str
    portal_pairs: tuple[str, ...]  # each pair takes the next

    @property
    def paper(self) -> str:
        return self.terrains[GROUND]

    @cached_property
    def search_tints(self) -> NDArray[np.uint8]:
        """A row of `channels` for each colour that a recording paints."""
        scanned, queued = self.queued + "38", self.queued + ("8c" if self.is_dark else "b4")
        first = np.frombuffer(bytes(4) + channels(scanned) + channels(queued), np.uint8)
        expanded = (shades(stops, SHADES) for stops in (self.expanded, self.expanded_backward))
        return np.vstack([first.reshape(-1, 4), *expanded])

    def colour_of(self, kind: int, terrain: Terrain) -> str:
        if kind < len(DEFAULT_TERRAINS):
            return self.terrains[kind]
        if terrain.is_wall:
            return self.terrains[WALL]
        hue = (0.02 + (kind - len(DEFAULT_TERRAINS)) * 0.382) % 1
        rgb = colorsys.hls_to_rgb(hue, 0.3 if self.is_dark else 0.78, 0.45)
        return "#" + bytes(round(part * 255) for part in rgb).hex()

    def pattern_of(self, kind: int) -> tuple[str, str]:
        """The strokes of a terrain's pattern, if it has one, and their colour."""
        if kind < len(DEFAULT_TERRAINS):
            return PATTERNS.get(kind, ""), self.inks[kind]
        return OWN_PATTERNS[kind % len(OWN_PATTERNS)], self.text + "99"


LIGHT = Palette(
    is_dark=False,
    terrains=("#fbf8f0", "#f1dc9c", "#d9bd9b", "#b5cc8e", "#7cc4e8", "#39415a", "#a98bb8"),
    inks=("", "#b08a2e", "#7d5836", "#47682a", "#1d6a99", "", ""),
    grid_line="#39415a14",
    text="#1d2232",
    casing="#ffffff",
    expanded=("#6f8cff45", "#8a6cf550", "#c05be052"),
    expanded_backward=("#10b9814d", "#0e8f9e66"),
    heat=("#ffd84aa0", "#f4795ba0", "#b0459ba0", "#4b3fa6a0"),
    queued="#ffa51f",
    route="#e11d5e",
    start="#0b8a61",
    graph="#4c46c8",
    ally="#1f6fe5",
    enemy="#d92d20",
    watched="#0e9aa7",
    fences="#8a4a16",
    portal_pairs=("#8b3dd9", "#0a7f9c", "#c2410c", "#4d7c0f", "#be2d8f"),
)
DARK = Palette(
    is_dark=True,
    terrains=("#1f2433", "#574d2c", "#574234", "#2f4a30", "#12496e", "#8d97b3", "#7a5590"),
    inks=("", "#d1b25c", "#d2a97f", "#8fc06c", "#58a9dc", "", ""),
    grid_line="#ffffff0f",
    text="#f1f3f9",
    casing="#11141d",
    expanded=("#6f8cff4d", "#8f78ff5c", "#c46bff5c"),
    expanded_backward=("#2fd9a34d", "#22c3d666"),
    heat=("#ffd84a70", "#f4795b70", "#b0459b70", "#4b3fa670"),
    queued="#ffb13d",
    route="#ff5c8d",
    start="#34d399",
    graph="#b4b0ff",
    ally="#5aa2ff",
    enemy="#ff6b5e",
    watched="#3fd0dd",
    fences="#f0b070",
    portal_pairs=("#c89bff", "#4fd3f0", "#ff9d66", "#a3d95a", "#ff8fd4"),
)


def channels(colour: str) -> bytes:
    """Red, green, blue and alpha of a CSS hex colour."""
    return bytes.fromhex(colour[1:].ljust(8, "f"))


def shades(stops: tuple[str, ...], count: int) -> NDArray[np.uint8]:
    """Rows of `channels`, evenly spaced from the first stop to the last."""
    table = np.array([list(channels(stop)) for stop in stops]).T
    along = np.linspace(0, len(stops) - 1, count)
    blended = np.column_stack([np.interp(along, range(len(stops)), part) for part in table])
    return blended.round().astype(np.uint8)
