"""An exception at any line of the first query after an edit leaves every cache sound or dropped."""

import sys
from pathlib import Path

import pytest

import pathcore
from pathcore import ALGORITHMS, Grid, Pathfinder

PACKAGE = str(Path(pathcore.__file__).parent)
MAP = "......\n.#....\n......"
START, GOAL = (0, 0), (5, 0)
WALL = [(3, 0), (3, 1)]


def run_to_a_new_line(call, tried):
    """Interrupt at the first line that has not been interrupted, and say whether there was one.

    A line counts anew on its second visit, when a loop has half done its work.
    """
    visits = {}

    def on_line(frame, event, _):
        if event == "line":
            line = frame.f_code, frame.f_lineno
            visit = visits[line] = visits.get(line, 0) + 1
            if visit <= 2 and (line, visit) not in tried:
                tried.add((line, visit))
                raise KeyboardInterrupt
        return on_line

    before = sys.gettrace()
    sys.settrace(
        lambda frame, *_: on_line if frame.f_code.co_filename.startswith(PACKAGE) else None
    )
    try:
        call()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(before)
    return False


@pytest.fixture(scope="module")
def shared_lines():
    """Lines of the front door, which every algorithm runs alike, are tried by the first."""
    return set()


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("name", [a.name for a in ALGORITHMS.values() if a.builder or a.repairs])
def test_every_line(name, shared_lines):
    options = {"cluster_size": 2} if name == "hpa" else {}
    edited = Grid.from_text(MAP)
    edited.paint(WALL, "wall")
    edited.paint((1, 1), "ground")
    right = Pathfinder(edited, name, **options).find(START, GOAL)
    count = len(shared_lines)
    while True:
        grid = Grid.from_text(MAP)
        finder = Pathfinder(grid, name, **options).prepare()
        finder.find(START, GOAL)
        grid.paint(WALL, "wall")
        grid.paint((1, 1), "ground")
        if not run_to_a_new_line(lambda f=finder: f.prepare().find(START, GOAL), shared_lines):
            break
        result = finder.find(START, GOAL)
        assert result.cost == pytest.approx(right.cost)
        assert Pathfinder(edited, name).is_walkable(result)
    assert len(shared_lines) > count + 20
