"""A swatch, as a CSS background, for each thing that the canvas draws beside the search's cells."""

from pathcore.core.events import Shape
from pathcore.world.terrain import GROUND
from workbench.canvas.heights import shade_range
from workbench.canvas.marks import range_colour
from workbench.canvas.theme import Theme
from workbench.model.editing.sides import fences_in
from workbench.model.session import Session


def entries(session: Session, theme: Theme) -> dict[str, str]:
    """By their labels, for what is on the map now."""
    scene, grid, tactics = session.scene, session.scene.grid, session.tactics
    in_tactics, ground = scene.mode == "tactics", theme.terrains[GROUND]
    shade = shade_range(theme)[0] + "70"
    heights = (ground, shade) if theme.is_dark else (shade, ground)
    hatch = f"repeating-linear-gradient(135deg, {theme.enemy} 0 1px, {theme.enemy}33 0 4px)"
    has_one_way = grid.has_fences and fences_in(grid, grid.bounds)[2].any()
    shown, is_taught = session.searches.active, scene.lesson or scene.predict
    has_f = shown and shown.replay and shown.replay.recording.queue_order == "lowest f"
    swatches = [
        ("Can move to", range_colour(session, theme) + "a0", in_tactics and tactics.range),
        ("Can attack", theme.queued + "c0", in_tactics and tactics.attackable),
        ("Enemies can reach", hatch, in_tactics and tactics.threatened),
        ("Watched or costlier", theme.watched + "80", scene.guards or scene.extra_costs),
        ("Blocked for this search", theme.enemy + "80", scene.blocked),
        ("Near to far", _gradient([stop[:7] + "a0" for stop in theme.heat]), scene.show_field),
        ("Low to high", _gradient(heights), grid.has_heights),
        ("Fence", _line(theme.fences, 3), grid.has_fences),
        ("One way", _arrow(theme.fences), has_one_way),
        ("Portal", _dot(theme.portal_pairs[0], 5), grid.has_portals),
        ("Close up, a cell shows f over g\xa0and\xa0h", "none", is_taught and has_f),
    ]
    return {label: swatch for label, swatch, is_shown in swatches if is_shown}


def swatch_of(shape: Shape, theme: Theme) -> str:
    if shape.form == "path":
        return _line(theme.route + "70", 2)
    if shape.role == "changed":
        return theme.queued + "80"
    if shape.form == "points":
        return _dot(theme.graph, 3)
    if shape.form == "boxes":
        return f"{_line(theme.graph + '80', 1)}, {_line(theme.graph + '80', 1, 90)}"
    if shape.role == "structure":
        return f"{_line(theme.watched, 2)}, {_line(theme.watched, 2, 90)}"
    return _line(theme.graph, 1, 150)


def _gradient(stops: list[str] | tuple[str, ...]) -> str:
    return f"linear-gradient(90deg, {', '.join(stops)})"


def _line(colour: str, width: float, degrees: int = 0) -> str:
    edges = f"calc(50% - {width / 2}px)", f"calc(50% + {width / 2}px)"
    return f"linear-gradient({degrees}deg, #0000 {edges[0]}, {colour} 0 {edges[1]}, #0000 0)"


def _dot(colour: str, radius: float) -> str:
    return f"radial-gradient(circle, {colour} {radius - 0.5}px, #0000 {radius}px)"


def _arrow(colour: str) -> str:
    return f"conic-gradient(from 245deg at 90% 50%, {colour} 50deg, #0000 0)"
