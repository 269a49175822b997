"""The layout's promises: imports point one way, and the lists that mirror the tree are in step."""

import ast
import dataclasses
import re
import tomllib
from graphlib import TopologicalSorter
from importlib import import_module

import pytest

import pathcore
from pathcore import ALGORITHMS
from tests.page_files import CONFIG, ROOT, listing
from tests.workbench.bench import LESSONS

LAYERS = [
    "world",
    "geometry",
    "core",
    "algorithms",
    "fast",
    "api",
    "tactics",
    "formats",
    "checking",
    "cli",
]
BROWSER = {"js", "pyodide", "pyscript", "polyscript"}


def imports_under(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, path
                yield from ((path, [*node.module.split("."), a.name]) for a in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    allowed = {"errors", "limits", *LAYERS[: LAYERS.index(layer) + 1]}
    allowed |= {"fast"} if layer == "algorithms" else set()
    for path, parts in imports_under(f"pathcore/{layer}"):
        assert parts[0] not in {*BROWSER, "workbench"}, path
        assert parts[0] != "pathcore" or layer == "cli" or parts[1] in allowed, (path, parts)


def test_the_page_never_loads_the_command_line_and_its_model_never_the_dom():
    assert not [path for path, parts in imports_under("static") if parts[:2] == ["pathcore", "cli"]]
    for path, parts in imports_under("static/workbench/model"):
        assert parts[0] not in BROWSER, path
        assert parts[0] != "workbench" or parts[1] == "model", path


def test_the_pages_model_has_no_cycle():
    """Imports inside a function or under TYPE_CHECKING count too."""
    needs = {}
    for path, parts in imports_under("static/workbench/model"):
        module = path.relative_to(ROOT / "static").with_suffix("").parts
        needs.setdefault(module, set()).update({tuple(parts), tuple(parts[:-1])})
    TopologicalSorter(needs).prepare()
    assert ("workbench", "model", "storage", "document") in needs["workbench", "model", "session"]


def test_only_the_document_changes_the_scene():
    fields = "|".join(
        field.name for field in dataclasses.fields(pathcore.Scene) if field.name != "notes"
    )
    writes = r"(\[.*\])?(, [\w.]+)* [-+|]?= |\.(append|pop|remove|clear)\("
    change = rf"\bscene\.({fields})({writes})|setattr\(\S*scene"
    sources = (ROOT / "static/workbench").rglob("*.py")
    assert [path.name for path in sources if re.search(change, path.read_text("utf-8"))] == [
        "document.py"
    ]


SEARCHS_SIDE = (
    "worker/*.py",
    "model/search/*.py",
    "model/code/*.py",
    "model/storage/*.py",
    "panels/search/[cit]*.py",
    "panels/learning/code*.py",
    "canvas/stage.py",
    "canvas/pointer.py",
)


@pytest.mark.parametrize("pattern", SEARCHS_SIDE)
def test_the_searchs_side_of_the_page_does_not_mention_the_grid(pattern):
    texts = {path: path.read_text("utf-8") for path in (ROOT / "static/workbench").glob(pattern)}
    assert texts
    assert not [
        path for path, text in texts.items() if re.search(r"(?i:grid)(?!s-only)|\bCell\b", text)
    ]


def test_the_claims_of_architecture_md():
    def modules_with(pattern, folder="pathcore"):
        paths = (ROOT / folder).rglob("*.py")
        return {
            p.relative_to(ROOT / folder).as_posix()
            for p in paths
            if re.search(pattern, p.read_text("utf-8"))
        }

    textbooks = {
        f"{a.function.__module__.split('.', 2)[2].replace('.', '/')}.py"
        for a in ALGORITHMS.values()
        if a.textbook
    }
    tracing = r"\.trace\b(?!\.expansions)|\.stats\.\w+ [+]?= |\.query\b"
    assert not modules_with(tracing, "pathcore/algorithms") & textbooks
    flags = r"\.(mixed_costs|any_graph|keeps_radius|step_rules)\b|(entry|algorithm)\.rules\b"
    assert modules_with(flags) == {"api/compatibility.py"}
    assert not modules_with(flags, "static/workbench/model") | modules_with(
        flags, "static/workbench/panels"
    )
    assert not modules_with(r"vars\(self\)(\.update|\[)", "pathcore/core")


def test_type_checkers_are_told_the_public_names_that_there_are():
    stub = ast.parse((ROOT / "pathcore/__init__.pyi").read_text(encoding="utf-8"))
    imports = [node for node in stub.body if isinstance(node, ast.ImportFrom)]
    told = {
        a.name: getattr(import_module(node.module), a.name) for node in imports for a in node.names
    }
    assert told == {name: getattr(pathcore, name) for name in pathcore.__all__}


def test_the_page_lists_every_module():
    assert tomllib.loads(CONFIG.read_text())["sources"] == listing(), "run `make files`"


@pytest.mark.parametrize("algorithm", ALGORITHMS.values(), ids=list(ALGORITHMS))
def test_each_algorithm_is_in_the_docs(algorithm):
    def words(name):
        return " ".join((ROOT / name).read_text(encoding="utf-8").replace("\\", "").split())

    assert algorithm.promise in words(f"docs/algorithms/{algorithm.name}.md")
    assert algorithm.promise in words("docs/choosing.md")
    assert (ROOT / f"docs/algorithms/{algorithm.name}.svg").is_file(), "run `make pictures`"


def test_each_lesson_has_its_picture():
    assert {path.stem for path in ROOT.glob("static/lessons/*.svg")} == {
        name for name, lesson in LESSONS.items() if not lesson.starter
    }


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page, target)
