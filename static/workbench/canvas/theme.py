"""The canvas's colours. Cool for what is done and warm for what is waiting, which tells them
apart under every common kind of colour blindness. Terrains also have patterns."""

import colorsys
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import Terrain
from pathcore.world.terrain import DEFAULT_TERRAINS, WALL
from workbench.model.search.recording import SHADES


@dataclass(frozen=True, eq=False)
class Theme:
    is_dark: bool
    terrains: tuple[str, ...]  # ground, road, mountain, swamp, water, wall, dearest plain
    inks: tuple[str, ...]  # of their patterns
    wall_sides: tuple[str, str]
    mountain_sides: tuple[str, str]
    backdrop: str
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

    def colour_of(self, kind: int, terrain: Terrain) -> str:
        if kind < len(DEFAULT_TERRAINS):
            return self.terrains[kind]
        if terrain.is_wall:
            return self.terrains[WALL]
        hue = (0.02 + (kind - len(DEFAULT_TERRAINS)) * 0.382) % 1
        rgb = colorsys.hls_to_rgb(hue, 0.3 if self.is_dark else 0.78, 0.45)
        return "#" + bytes(round(part * 255) for part in rgb).hex()

    def search_palette(self) -> NDArray[np.uint32]:
        """By the colour numbers of a recording."""
        first = np.array(
            [0, pixel(self.queued + "38"), pixel(self.queued + ("8c" if self.is_dark else "b4"))],
            np.uint32,
        )
        return np.concatenate(
            [first, ramp(self.expanded, SHADES), ramp(self.expanded_backward, SHADES)]
        )


LIGHT = Theme(
    is_dark=False,
    terrains=("#fbf8f0", "#f1dc9c", "#d9bd9b", "#b5cc8e", "#7cc4e8", "#39415a", "#a98bb8"),
    inks=("", "#b08a2e", "#7d5836", "#47682a", "#1d6a99", "", ""),
    wall_sides=("#2b3146", "#1d2232"),
    mountain_sides=("#b8976f", "#9a7a55"),
    backdrop="#ebe8e1",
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
)
DARK = Theme(
    is_dark=True,
    terrains=("#1f2433", "#574d2c", "#574234", "#2f4a30", "#12496e", "#8d97b3", "#7a5590"),
    inks=("", "#d1b25c", "#d2a97f", "#8fc06c", "#58a9dc", "", ""),
    wall_sides=("#626b87", "#474f68"),
    mountain_sides=("#433226", "#33261d"),
    backdrop="#11141d",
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
)


def channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:].ljust(8, "f"))


def pixel(colour: str) -> int:
    """A CSS hex colour as one word of ImageData."""
    return int.from_bytes(channels(colour), "little")


def ramp(stops: tuple[str, ...], count: int) -> NDArray[np.uint32]:
    table: Any = np.array([list(channels(stop)) for stop in stops]).T
    along = np.linspace(0, len(stops) - 1, count)
    blended = np.column_stack([np.interp(along, range(len(stops)), part) for part in table])
    return blended.round().astype(np.uint8).view(np.uint32).ravel()
