"""The files that the page loads. Run `python -m tests.page_files` to list them in pyscript.toml."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
CONFIG = ROOT / "pyscript.toml"


def listing():
    library = [p for p in ROOT.glob("pathcore/**/*.py") if "cli" not in p.relative_to(ROOT).parts]
    page = [*ROOT.glob("static/workbench/**/*.py"), *ROOT.glob("static/*.toml")]
    names = sorted(path.relative_to(ROOT).as_posix() for path in library + page)
    names.remove("static/workbench/worker/entry.py")
    return {f"./{n}": f"./{n.removeprefix('static/')}" for n in names if "__main__" not in n}


if __name__ == "__main__":
    lines = "".join(f'"{source}" = "{to}"\n' for source, to in listing().items())
    CONFIG.write_text(CONFIG.read_text().partition("[sources]")[0] + "[sources]\n" + lines)
