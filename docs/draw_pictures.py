"""Draws the page's pictures and each algorithm's, from real searches. Run by `make pictures`."""

from pathlib import Path

from workbench.model.lessons import lessons, opening_scene

from pathcore import ALGORITHMS, Grid, Scene, draw, unit_range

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


def algorithm_pictures():
    for name, algorithm in ALGORITHMS.items():
        text = SAMPLE if algorithm.mixed_costs else SAMPLE.replace("~", ".").replace("^", ".")
        options = {"cluster_size": 8} if "cluster_size" in algorithm.options else {}
        scene = Scene(Grid.from_text(text), (2, 13), (27, 4), name, options)
        yield f"docs/algorithms/{name}.svg", draw(scene, scene.solve(trace=True), width=540)


def lesson_pictures():
    for name, lesson in lessons().items():
        scene = lesson.scene()
        layers = [scene.solve(trace=scene.mode != "tactics")]
        if scene.units:
            layers = [unit_range(scene.grid, scene.units[0], scene.units)]
        yield f"static/lessons/{name}.svg", draw(scene, *layers, caption="", width=360)


def opening_pictures():
    """What static/first-picture.js shows a newcomer."""
    for shape in ("wide", "upright"):
        for theme in ("light", "dark"):
            picture = draw(opening_scene(shape == "upright"), dark=theme == "dark")
            yield f"static/opening-{shape}-{theme}.svg", picture


if __name__ == "__main__":
    for name, picture in (*algorithm_pictures(), *lesson_pictures(), *opening_pictures()):
        picture.save(ROOT / name)
