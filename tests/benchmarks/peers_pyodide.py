"""Times pathcore beside `pathfinding` in Pyodide, under node. `measure` is the half run inside."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from pathcore import Grid, Pathfinder
from tests.benchmarks.common import PathfindingPeer, markdown_table, mean_ms, spread, timed

DRIVER = """
import { pathToFileURL } from "node:url";
const [runtime, ...folders] = process.argv.slice(1);
const { loadPyodide } = await import(pathToFileURL(runtime + "/pyodide.mjs"));
const pyodide = await loadPyodide({ indexURL: runtime });
await pyodide.loadPackage("numpy", { messageCallback() {} });
["/repository", "/peer/pathfinding", "/questions"].forEach((place, n) =>
  pyodide.mountNodeFS(place, folders[n]));
pyodide.runPython(`
import sys
sys.path += ["/repository", "/peer"]
sys.dont_write_bytecode = True
from tests.benchmarks.peers_pyodide import measure
measure("/questions")
`);
"""


def in_pyodide(works):
    import pathfinding

    from pathcore.cli.runtime import fetch_runtime
    from tests.benchmarks.peers_libraries import Scipy, check_routes

    queries = [spread(work.pairs, 10) for work in works]
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder, "maps.npz"), *(work.costs for work in works))
        Path(folder, "queries.json").write_text(json.dumps(queries))
        places = fetch_runtime() / "pyodide", Path(__file__).parents[2], pathfinding.__path__[0]
        subprocess.run(["node", "--input-type=module", "-e", DRIVER, *places, folder], check=True)
        measured = json.loads(Path(folder, "measured.json").read_text())

    table = []
    for work, pairs, (prepare, runs) in zip(works, queries, measured, strict=True):
        judge = Scipy(work.costs)
        optima = [judge.optimum(*pair) for pair in pairs]
        for name, (_, routes) in runs.items():
            check_routes(f"{name} in Pyodide", work.costs, pairs, routes, optima)
        auto, astar, peer = (ms for ms, _ in runs.values())
        table.append([work.name, auto, astar, peer, peer / auto, prepare])
    header = ["In Pyodide, ms", "auto", "astar", "pathfinding", "Times faster", "prepare()"]
    return markdown_table(header, table)


def measure(folder):
    maps = np.load(Path(folder, "maps.npz")).values()
    queries = json.loads(Path(folder, "queries.json").read_text())
    measured = []
    for costs, pairs in zip(maps, queries, strict=True):
        grid, runs = Grid.from_costs(costs), {}
        prepare, auto = timed(Pathfinder(grid).prepare)
        for name, finder in (("auto", auto), ("astar", Pathfinder(grid, "astar"))):
            ms, results = mean_ms(finder.find, pairs, repeats=2)
            runs[name] = ms, [result.cells for result in results]
        runs["pathfinding"] = mean_ms(PathfindingPeer(costs).find, pairs)
        measured.append([prepare, runs])
    Path(folder, "measured.json").write_text(json.dumps(measured))
