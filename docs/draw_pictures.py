"""Draws each algorithm's picture and each lesson's, from real searches. Run by `make pictures`."""

from pathlib import Path

import numpy as np
from workbench.canvas.theme import LIGHT
from workbench.model.lessons import lessons

from pathcore import ALGORITHMS, Grid, Scene, unit_range, watch_costs
from pathcore.core.trace import BACKWARD, EXPAND

ROOT = Path(__file__).parents[1]
SAMPLE = """
..............................
..............................
..................###.........
..........~~~~......#.........
.........~~~~~~.....#......G..
.........~~~~~~~....#.........
..........~~~~~.....#.........
...........~~.......#.........
....................#.........
......#.......#######.........
......#.......................
......#............^^^^.......
......#...........^^^^^^......
..S...#............^^^^.......
......#.......................
..............................
"""


def cells(mask, colour):
    edges = np.diff(np.pad(mask, ((0, 0), (1, 1))).astype(int))
    runs = zip(np.argwhere(edges == 1), np.argwhere(edges == -1), strict=True)
    outline = "".join(f"M{x} {y}h{end - x}v1H{x}z" for (y, x), (_, end) in runs)
    return f'<path d="{outline}" fill="{colour}"/>' * bool(outline)


def mask_of(grid, positions):
    mask = np.zeros(grid.kinds.shape, bool)
    for x, y in positions:
        mask[y, x] = True
    return mask


def strokes(lines, colour, width):
    outline = "".join("M" + " ".join(f"{x + 0.5:g} {y + 0.5:g}" for x, y in line) for line in lines)
    return f'<path d="{outline}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def dots(points, colour, width):
    return strokes([(point, point) for point in points], colour, width)


def shape_lines(shape):
    if shape.form == "boxes":
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
        return [box[:2] - 0.5 + corners * box[2:] for box in shape.coordinates]
    return shape.coordinates.reshape(-1, 2, 2)


def search_layers(grid, trace):
    if trace.points is None:
        events = trace.events
        touched = events[events["kind"] % BACKWARD <= EXPAND]
        expanded = mask_of(grid, trace.expansions())
        reached = mask_of(grid, map(trace.position, touched["node"].tolist()))
        yield cells(reached & ~expanded, LIGHT.queued + "b4") + cells(expanded, LIGHT.expanded[1])
    for shape in trace.shapes:
        if shape.form == "points":
            yield dots(shape.coordinates, LIGHT.graph, 0.35)
        elif shape.form != "path":
            yield strokes(shape_lines(shape)[:400], LIGHT.graph + "60", 0.05)


def picture(scene):
    grid, result = scene.grid, scene.solve(trace=True)
    layers = [cells(grid.kinds == kind, colour) for kind, colour in enumerate(LIGHT.terrains)]
    layers.append(cells(mask_of(grid, watch_costs(grid, scene.guards)), LIGHT.watched + "59"))
    if scene.units:
        blue = unit_range(grid, scene.units[0], scene.units)
        layers.append(cells(mask_of(grid, blue), LIGHT.ally + "70"))
        layers.append(dots([scene.units[0].cell], LIGHT.ally, 0.9))
    else:
        layers += search_layers(grid, result.trace) if scene.mode != "tactics" else []
        layers.append(strokes([result.waypoints] * result.found, LIGHT.route, 0.24))
        layers += dots([scene.start], LIGHT.start, 1), dots([scene.goal], LIGHT.route, 1)
    size = f'width="{grid.width * 18}" viewBox="0 0 {grid.width} {grid.height}"'
    style = 'stroke-linecap="round" stroke-linejoin="round"'
    backdrop = f'<path d="M0 0h{grid.width}v{grid.height}H0z" fill="{LIGHT.terrains[0]}"/>'
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>', backdrop, *layers[1:]]
    return "\n".join([*filter(None, lines), "</svg>\n"])


def main():
    for name, algorithm in ALGORITHMS.items():
        text = SAMPLE if algorithm.mixed_costs else SAMPLE.replace("~", ".").replace("^", ".")
        options = {"cluster_size": 8} if "cluster_size" in algorithm.options else {}
        scene = Scene(Grid.from_text(text), (2, 13), (27, 4), name, options)
        (ROOT / "docs/algorithms" / f"{name}.svg").write_text(picture(scene))
    for name, lesson in lessons().items():
        (ROOT / "static/lessons" / f"{name}.svg").write_text(picture(lesson.scene()))


if __name__ == "__main__":
    main()
