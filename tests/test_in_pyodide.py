"""The contract test again in WebAssembly, with a newer Python and 32-bit integers in numpy."""

import shutil
import subprocess
import sys

from pathcore.cli.runtime import WASM_PLATFORM, fetch_runtime
from tests.page_files import ROOT

RUNNER = """
import { pathToFileURL } from "node:url";
const [runtime, checkout, tools] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const pyodide = await loadPyodide({ packages: ["numpy"] });
pyodide.mountNodeFS("/checkout", checkout);
pyodide.mountNodeFS("/tools", tools);
process.exit(pyodide.runPython(`
import sys
sys.dont_write_bytecode = True
sys.path.append("/tools")
import pytest
int(pytest.main(["-q", "-p", "no:cacheprovider", "-p", "no:faulthandler", "--capture=sys",
                 "/checkout/tests/api/test_contract.py"]))
`));
"""


def test_the_contract_holds_in_pyodide(tmp_path):
    for_wasm = ["--platform", WASM_PLATFORM, "--python-version", "3.14", "--only-binary=:all:"]
    install = [sys.executable, "-m", "pip", "install", "--target", tmp_path / "tools", *for_wasm]
    subprocess.run([*install, "pytest", "hypothesis"], check=True, capture_output=True)
    (tmp_path / "run.mjs").write_text(RUNNER)
    command = [
        shutil.which("node"),
        "run.mjs",
        fetch_runtime() / "pyodide",
        ROOT,
        tmp_path / "tools",
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout[-4000:] + run.stderr[-2000:]
