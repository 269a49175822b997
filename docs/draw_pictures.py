"""Draws the page's pictures and each algorithm's from real searches, and copies each algorithm's
source into its page. Run by `make pictures`."""

import ast
import inspect
from pathlib import Path

from workbench.model.opening import opening_scene
from workbench.model.storage.courses import Courses

from pathcore import ALGORITHMS, Grid, Scene, draw, unit_range

ROOT = Path(__file__).parents[1]
SOURCE_HEADING = "## The source\n"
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
    for name, lesson in Courses({}).ours.lessons.items():
        if lesson.starter:
            continue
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


def source_of(algorithm):
    """A textbook module without its docstring and imports, or a larger one's searching part."""
    path = Path(inspect.getfile(algorithm.function))
    lines = (text := path.read_text(encoding="utf-8")).splitlines()
    name = path.relative_to(ROOT).as_posix()
    link, statements = f"[{name}](../../{name})", ast.parse(text).body
    if algorithm.textbook:
        last_import = [s for s in statements if isinstance(s, ast.Import | ast.ImportFrom)][-1]
        opening = f"This is what runs when the search is traced, from {link}."
        code = "\n".join(lines[last_import.end_lineno :]).strip()
    else:
        shown = ("search", "_methods")
        functions = [s for s in statements if getattr(s, "name", "") in shown]
        opening = f"This is the search itself. The rest is in {link}."
        code = "\n\n\n".join(ast.get_source_segment(text, function) for function in functions)
    return f"{opening}\n\n```python\n{code}\n```\n"


def made_files():
    """The text of each file that this script keeps, by its path."""
    pictures = (*algorithm_pictures(), *lesson_pictures(), *opening_pictures())
    files = {ROOT / name: picture.to_svg() for name, picture in pictures}
    for name, algorithm in ALGORITHMS.items():
        page = ROOT / f"docs/algorithms/{name}.md"
        prose = page.read_text(encoding="utf-8").partition(SOURCE_HEADING)[0]
        files[page] = f"{prose}{SOURCE_HEADING}\n{source_of(algorithm)}"
    return files


if __name__ == "__main__":
    for path, text in made_files().items():
        path.write_text(text, encoding="utf-8", newline="\n")
