"""The files that the page loads. Run `python -m tests.page_files` to list them in pyscript.toml."""

import sys
from importlib import import_module
from pathlib import Path
from unittest.mock import MagicMock

ROOT = Path(__file__).parents[1]
CONFIG = ROOT / "pyscript.toml"


def listing():
    library = [p for p in ROOT.glob("pathcore/**/*.py") if "cli" not in p.relative_to(ROOT).parts]
    library = [p for p in library if b"\nimport shapely" not in p.read_bytes()]  # the page lacks it
    page = [*ROOT.glob("static/workbench/**/*.py"), *ROOT.glob("static/*.toml")]
    names = sorted(path.relative_to(ROOT).as_posix() for path in library + page)
    names.remove("static/workbench/worker/entry.py")
    return {f"./{n}": f"./{n.removeprefix('static/')}" for n in names if "__main__" not in n}


def needed_first():
    """What the page and its worker load for the opening map's first answer."""
    sys.path.insert(0, str(ROOT / "static"))
    sys.modules.update(dict.fromkeys(["js", "pyodide", "pyodide.ffi"], MagicMock()))
    from workbench.app import FIRST_PANELS
    from workbench.canvas.map_view import MapView
    from workbench.model.opening import opening_scene

    from tests.workbench.bench import Tab

    for name in FIRST_PANELS + MapView.panels:
        import_module(f"workbench.panels.{name}")
    Tab(opening_scene())
    files = (getattr(module, "__file__", "") for module in sys.modules.values())
    return {*files, str(ROOT / "static/opening.toml")}


if __name__ == "__main__":
    first = needed_first()
    lines = "".join(
        f'"{source}" = "{to}"{"  # first" * (str(ROOT / source) in first)}\n'
        for source, to in listing().items()
    )
    CONFIG.write_text(CONFIG.read_text().partition("[sources]")[0] + "[sources]\n" + lines)
