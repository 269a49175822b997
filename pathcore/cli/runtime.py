"""The browser's Python runtime: PyScript, Pyodide and numpy, pinned, checked and cached."""

import hashlib
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path, PurePosixPath

from pathcore.errors import InputError

PYSCRIPT, PYODIDE, NUMPY = "0.7.31", "314.0.8", "2.6.0"
PYSCRIPT_CDN = f"https://cdn.jsdelivr.net/npm/@pyscript/core@{PYSCRIPT}/dist/"
PYODIDE_CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/"

WASM_PLATFORM = "pyemscripten_2026_0_wasm32"
PYSCRIPT_ARCHIVE = f"pyscript-core-{PYSCRIPT}.tgz"
PYODIDE_ARCHIVE = f"pyodide-{PYODIDE}.tgz"
NUMPY_WHEEL = f"numpy-{NUMPY}-cp314-cp314-{WASM_PLATFORM}.whl"
SHA256 = {
    PYSCRIPT_ARCHIVE: "b2ca1a0c0956aebd990a7c8524cca1eb061444a8319a7264d2f31ef30bea276a",
    PYODIDE_ARCHIVE: "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    NUMPY_WHEEL: "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
}
PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)


class MissingToolError(InputError):
    """The runtime must be fetched or compiled, and npm, pip or Node.js is missing."""


def cache_folder() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "pathcore" / f"runtime-{PYSCRIPT}-{PYODIDE}-{NUMPY}"


def fetch_runtime() -> Path:
    """The folder that holds `pyscript/` and `pyodide/`, downloaded on first use."""
    folder = cache_folder()
    if folder.is_dir():
        return folder
    npm = shutil.which("npm")
    if npm is None:
        raise MissingToolError(
            "no-npm", "npm is not installed, so the browser's runtime cannot be downloaded."
        )
    print(
        f"Downloading the browser's runtime, once (14 MB): PyScript {PYSCRIPT} and Pyodide "
        f"{PYODIDE} through npm, numpy {NUMPY} through pip. It is kept in {folder}",
        file=sys.stderr,
    )
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
        downloads = Path(temporary)
        python = _python_with_pip(downloads / "venv")
        _run(downloads, npm, "pack", f"@pyscript/core@{PYSCRIPT}", f"pyodide@{PYODIDE}")
        _run(
            downloads,
            *(python, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"),
            *("--platform", WASM_PLATFORM, "--python-version", "3.14", f"numpy=={NUMPY}"),
        )
        move_into_cache(assemble(downloads), folder)
    return folder


def move_into_cache(built: Path, cached: Path) -> None:
    """In one step, so that what is cached is always whole. Another process may get there first."""
    try:
        built.rename(cached)
    except OSError:
        if not cached.exists():
            raise


def read_folder(folder: Path) -> dict[str, bytes]:
    """Each file by its path within the folder, leaving out hidden files and Python's caches."""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*"))
    return {
        name: (folder / name).read_bytes()
        for name in names
        if "__pycache__" not in name and (folder / name).is_file()
    }


def write_folder(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def assemble(downloads: Path) -> Path:
    """Check the three downloads, and lay them out as a site serves them."""
    for name, expected in SHA256.items():
        if hashlib.sha256((downloads / name).read_bytes()).hexdigest() != expected:
            raise InputError(
                "wrong-checksum",
                "{name} does not have its pinned checksum, so it was not used.",
                name=name,
            )
    runtime = downloads / "runtime"
    pyscript, pyodide = runtime / "pyscript", runtime / "pyodide"
    _unpack(downloads / PYSCRIPT_ARCHIVE, pyscript, "package/dist/*.js", "package/LICENSE")
    _unpack(downloads / PYODIDE_ARCHIVE, pyodide, *PYODIDE_FILES)

    # Pyodide's npm package has no numpy, so its lock file is pointed at the wheel from PyPI.
    (downloads / NUMPY_WHEEL).rename(pyodide / NUMPY_WHEEL)
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    numpy = {"file_name": NUMPY_WHEEL, "version": NUMPY, "sha256": SHA256[NUMPY_WHEEL]}
    lock["packages"]["numpy"] |= numpy
    (pyodide / "pyodide-lock.json").write_text(json.dumps(lock))
    return runtime


def _python_with_pip(venv: Path) -> str:
    """This Python or, if it has no pip, as under uv, that of a new virtual environment."""
    if importlib.util.find_spec("pip"):
        return sys.executable
    if subprocess.run([sys.executable, "-m", "venv", venv], capture_output=True).returncode:
        raise MissingToolError(
            "no-pip", "pip is not installed, so the browser's runtime cannot be downloaded."
        )
    return str(venv / ("Scripts" if os.name == "nt" else "bin") / "python")


def _unpack(archive: Path, folder: Path, *patterns: str) -> None:
    folder.mkdir(parents=True)
    with tarfile.open(archive) as packed:
        for member in packed:
            path = PurePosixPath(member.name)
            if any(map(path.match, patterns)) and (content := packed.extractfile(member)):
                (folder / path.name).write_bytes(content.read())


def _run(folder: Path, *command: str) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise InputError(
            "download-failed",
            "The runtime's download failed:\n{output}\n"
            "Check the network and try again, or pass --cdn.",
            output=done.stderr.strip()[-800:],
        )
