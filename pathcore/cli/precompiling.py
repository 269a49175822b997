"""Bytecode for the browser, made ahead of time: compiling source was most of the page's start-up.

Only Pyodide writes the bytecode that Pyodide reads, so it is run under Node.js. Each result is
cached by the hash of what went into it.
"""

import gzip
import hashlib
import io
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from pathcore.cli.runtime import (
    NUMPY_WHEEL,
    MissingToolError,
    move_into_cache,
    read_folder,
    write_folder,
)
from pathcore.errors import InputError

Files = dict[str, bytes]

LIBRARY_FOLDER = "lib/python3.14"
CACHE_TAG = "cpython-314"
STOCK_LIBRARY = "pyodide/python_stdlib.zip"  # left empty, since a bundle is smaller and quicker
COMPILER_LIBRARY = ".compiler.zip"  # hidden, so that sites leave it out

# What neither the page nor a user's search needs: servers, mail, consoles, tests and rarities.
UNUSED_LIBRARY = """
    _pyrepl/* multiprocessing/* xmlrpc/* wsgiref/* sqlite3/* zoneinfo/* ctypes/*
    email/[!_]* email/_[!_]* http/* xml/dom/* xml/sax/* urllib/request.py urllib/robotparser.py
    concurrent/interpreters/* concurrent/futures/process.py concurrent/futures/interpreter.py
    logging/config.py logging/handlers.py html/parser.py asyncio/windows_* asyncio/tools.py
    imaplib.py smtplib.py poplib.py ftplib.py mailbox.py socketserver.py netrc.py plistlib.py
    pdb.py bdb.py doctest.py unittest/mock.py trace.py
    pydoc.py pickletools.py optparse.py modulefinder.py pyclbr.py tabnanny.py zipapp.py wave.py
    _pyio.py _pydatetime.py */__main__.py encodings/mac_* encodings/cp[0235-9]??.py
    encodings/cp1[01]??.py encodings/cp424.py configparser.py
"""
UNUSED_NUMPY = """
    */tests/* */include/* */lib/*.a *.pyi *.pxd *.ini *.pc *_tests.* */_simd.* */RECORD
    numpy/f2py/* numpy/fft/* numpy/polynomial/* numpy/random/* numpy/testing/* numpy/doc/*
    numpy/_pyinstaller/* numpy/linalg/lapack_lite.* numpy/conftest.py numpy/_core/_add_newdocs*
"""
UNUSED_PYSCRIPT = "pyscript/xterm* pyscript/zip-*"

COMPILER = """
import { pathToFileURL } from "node:url";
const [indexURL, stdLibURL, folder, optimize] = process.argv.slice(1);
const { loadPyodide } = await import(pathToFileURL(`${indexURL}/pyodide.mjs`));
const pyodide = await loadPyodide({ indexURL, stdLibURL, env: { PYTHONNODEBUGRANGES: "1" } });
pyodide.mountNodeFS("/sources", folder);
pyodide.runPython(`
import pathlib, py_compile
for path in pathlib.Path("/sources").rglob("*.py"):
    py_compile.compile(
        path, f"{path}c", str(path.relative_to("/sources")), optimize=${optimize}, quiet=2,
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
`);
"""


def precompiled_runtime(stock: Path) -> Path:
    """A copy of the downloaded runtime, trimmed, with bytecode in place of source."""
    recipe = digest({"recipe": Path(__file__).read_bytes()})
    folder = stock.with_name(f"{stock.name}-compiled-{recipe}")
    if folder.is_dir():
        return folder
    print("Compiling the browser's runtime, once.", file=sys.stderr)
    files = read_folder(stock)
    library = _without(_unzipped(files[STOCK_LIBRARY]), UNUSED_LIBRARY)
    numpy = _without(_unzipped(files.pop(f"pyodide/{NUMPY_WHEEL}")), UNUSED_NUMPY)
    library, numpy = _sourceless(library, stock), _sourceless(numpy, stock)
    files["library.bin"] = bundle(library | numpy, LIBRARY_FOLDER)
    files[STOCK_LIBRARY], files[COMPILER_LIBRARY] = _zipped({}), _zipped(library)
    lock = json.loads(files["pyodide/pyodide-lock.json"]) | {"packages": {}}
    files["pyodide/pyodide-lock.json"] = json.dumps(lock).encode()
    files = _without(files, UNUSED_PYSCRIPT)
    with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
        built = Path(temporary, "runtime")
        write_folder(built, files)
        move_into_cache(built, folder)
    return folder


def with_bytecode(files: Files, runtime: Path) -> Files:
    """The files, with their bytecode. The library keeps its source, for the page to show."""
    cache = runtime.with_name(f"{runtime.name}-modules")
    cached = {name: cache / digest({name: files[name]}) for name in files if name.endswith(".py")}
    if missing := {name: files[name] for name, path in cached.items() if not path.exists()}:
        compiled = _compile(missing, runtime, COMPILER_LIBRARY, optimize=0)
        cache.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as temporary:
            for name in missing:
                # A module with a syntax error gets no bytecode, and the page reports the error.
                (built := Path(temporary, "module")).write_bytes(compiled.get(f"{name}c", b""))
                move_into_cache(built, cached[name])
    together: Files = {}  # source next to bytecode, so that gzip finds the names that they share
    for name, content in files.items():
        module, bytecode = PurePosixPath(name), cached[name].read_bytes() if name in cached else b""
        if bytecode and module.parts[0] != "pathcore":
            together[f"{name}c"] = bytecode
            continue
        together[name] = content
        if bytecode:
            together[f"{module.parent}/__pycache__/{module.stem}.{CACHE_TAG}.pyc"] = bytecode
    return together


def bundle(files: Mapping[str, bytes], folder: str) -> bytes:
    """Files for static/python.js to write into `folder`: a line of JSON with their sizes, then
    their bytes, all gzipped. The browser unpacks that many times faster than Python does a zip."""
    sizes = {f"/{folder}/{name}": len(content) for name, content in files.items()}
    whole = b"".join([json.dumps(sizes).encode(), b"\n", *files.values()])
    return gzip.compress(whole, compresslevel=6, mtime=0)


def digest(files: Mapping[str, bytes]) -> str:
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return hashlib.sha256(json.dumps(hashes, sort_keys=True).encode()).hexdigest()[:16]


def _sourceless(files: Files, stock: Path) -> Files:
    """Bytecode without docstrings, in place of each module."""
    compiled = _compile(files, stock, STOCK_LIBRARY, optimize=2)
    return {name: content for name, content in compiled.items() if f"{name}c" not in compiled}


def _compile(files: Files, runtime: Path, library: str, optimize: int) -> Files:
    """The files, with a `.pyc` beside each module that compiles."""
    node = shutil.which("node")
    if node is None:
        raise MissingToolError(
            "no-node", "Node.js is not installed, so the page cannot be compiled."
        )
    with tempfile.TemporaryDirectory() as folder:
        write_folder(Path(folder), files)
        arguments = (str(runtime / "pyodide"), str(runtime / library), folder, str(optimize))
        command = [node, "--input-type=module", "--eval", COMPILER, *arguments]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise InputError(
                "compile-failed",
                "Node.js could not run Pyodide:\n{output}\nInstall a newer Node.js, or pass --cdn.",
                output=done.stderr.strip()[-800:],
            )
        return read_folder(Path(folder))


def _without(files: Files, patterns: str) -> Files:
    return {
        name: content
        for name, content in files.items()
        if not any(fnmatchcase(name, pattern) for pattern in patterns.split())
    }


def _unzipped(data: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def _zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
