import csv
import io
import json
import math
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from pathcore import ALGORITHMS, OPTIONS
from pathcore.cli.main import main, make_parser
from pathcore.formats.export import EXPORTS
from pathcore.formats.loading import load
from tests.formats.scenes import SAMPLES

FILES = {
    "a.txt": "S.#G\n.~#.\n....",
    "shut.txt": "S#G",
    "bits.csv": "0,0,1\n1,0,0",
    "b.map": "type octile\nheight 2\nwidth 3\nmap\n..@\n.@.",
    "b.map.scen": "version 1\n0 b.map 3 2 0 0 1 0 1\n0 b.map 3 2 0 1 1 0 2\n0 b.map 3 2 0 0 2 1 0",
    "wrong.scen": "version 1\n0 b.map 3 2 0 0 1 0 1\n0 b.map 3 2 0 1 1 0 1.41",
    "other.scen": "version 1\n0 b.map 9 9 0 0 1 0 1",
    "mapping.json": '{"layer:Things": "ignore", "tile:land:1": 9}',
    "level.tmx": (SAMPLES / "level.tmx").read_text(),
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder of small maps: its exit code, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PATHCORE_PUBLIC_URL", raising=False)
    monkeypatch.setenv("COLUMNS", "80")
    for name, text in FILES.items():
        Path(name).write_text(text)
    return lambda line: (main(shlex.split(line)), *capsys.readouterr())


def test_solve_draws_the_route(run):
    code, out, err = run("solve a.txt --diagonals never")
    assert out.startswith("S.#G\n*~#*\n****\nCost 7.00 from (0, 0) to (3, 0)")
    assert (code, err) == (0, "")


def test_a_wide_map_is_scaled_to_the_window(run):
    Path("wide.txt").write_text("S" + "." * 198 + "G")
    assert run("solve wide.txt")[1].startswith(f"S{'*' * 65}G\n(a character is 3 × 6 cells)")


@pytest.mark.parametrize(
    ("arguments", "cost"),
    [
        ("a.txt --from 0,1 --to 1,1", 3),
        ("a.txt --from 0,1 --to 1,1 --cost swamp=0.25", 0.25),
        ("a.txt --to 3,0 --to 0,2", 2),
        ("a.txt --to 0,2 --blocked 0,1 --diagonals never", 6),
        ("a.txt --to 0,1 --extra-costs 0,1=4", 5),
        ("a.txt --to 1,1 --movement flier -a DIJKSTRA", math.sqrt(2)),
        ("bits.csv --zero-is open --from 0,0 --to 2,1", 3),
        ("level.tmx --to 2,1", 2),
        ("level.tmx --to 2,1 --mapping mapping.json", 10),
        ("level.tmx --to 2,1 --mapping mapping.json --map tile:land:1=swamp", 4),
        ("b.map --row 2", 2),
    ],
)
def test_flags_reach_the_search(run, arguments, cost):
    code, out, _ = run(f"solve {arguments} --json")
    assert (code, json.loads(out)["cost"]) == (0, pytest.approx(cost))


def test_a_scenario_is_shown_beside_its_published_length(run):
    assert (
        "published length is 1.41: different"
        in run("solve b.map --scenarios wrong.scen --row 2")[1]
    )


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("solve shut.txt", 1),
        ("solve shut.txt --closest --json", 1),
        ("solve a.txt --to 2,0", 1),
        ("compare shut.txt", 1),
        ("convert shut.txt - --format path-csv", 1),
        ("solve a.txt -a dijkstra --max-expansions 1", 3),
    ],
)
def test_no_path_has_its_own_exit_code(run, line, code):
    assert run(line)[0] == code


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "usage"),
        ("solve nowhere.txt", "Cannot read nowhere.txt"),
        ("solve v1.cutoff", "cut off"),
        ("solve bits.csv", "--zero-is"),
        ("solve a.txt --to 9,9", "outside the map"),
        ("solve a.txt --to north", "not a cell"),
        ("solve a.txt -a fastest", "invalid choice"),
        ("solve a.txt -a bfs --weight 2", "bfs cannot honour"),
        ("solve a.txt --waypoints 0,1", "auto cannot honour"),
        ("solve a.txt --weight nan", "weight cannot be nan"),
        ("solve a.txt --cost lava=2", "no terrain 'lava'"),
        ("solve a.txt --map layer:A=wall", "not in this map"),
        ("solve a.txt --level 1", "for LDtk projects"),
        ("solve level.tmx --mapping a.txt", "a.txt: Line 1"),
        ("solve b.map --row 4", "run to 3"),
        ("solve b.map --scenarios b.map.scen", "--row"),
        ("compare a.txt -a bfs --weight 2", "None of these"),
        ("compare a.txt -a visibility", "None of these"),
        ("convert a.txt a.docx", "--format"),
        ("convert a.txt no/folder.csv", "Cannot write"),
        ("link a.txt --public-url example.org", "https://"),
        ("bench b.map other.scen", "for a map of 9 × 9"),
        ("bench b.map --jobs 0", "1 or more"),
    ],
)
def test_bad_input_gets_a_message_and_exit_code_2(run, line, message):
    code, _, err = run(line)
    assert code == 2
    assert message in err


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"S..G")))
    assert run("solve -")[1].startswith("S**G")


def test_compare(run):
    code, out, err = run("compare a.txt")
    shown = {line.split()[0] for line in out.splitlines()[2:]}
    assert (code, shown) == (0, set(ALGORITHMS) - {"visibility"})
    assert "visibility needs every passable cell" in err
    rows = list(csv.DictReader(run("compare a.txt -a astar,bfs --csv")[1].splitlines()))
    assert [row["algorithm"] for row in rows] == ["astar", "bfs"]
    assert json.loads(run("compare a.txt -a dijkstra --json")[1])[0]["gap_percent"] == 0


def test_inspect_lists_the_keys_of_a_mapping(run):
    lines = run("inspect level.tmx --map layer:East=road")[1].splitlines()
    assert ["layer:East", "1", "road", "your", "mapping"] in [line.split() for line in lines]


def test_an_undecided_map_is_listed_and_the_flags_in_the_error_open_it(run):
    Path("odd.txt").write_text("S.x\n%.G")
    code, out, err = run("inspect odd.txt")
    assert (code, out.splitlines()[1].split()[2]) == (2, "wall?")
    assert run(f"solve odd.txt {err[err.index('--map ') :]}")[1].startswith("S*#\n#*G")


@pytest.mark.skipif(sys.platform == "win32", reason="it limits a file's size as POSIX does")
@pytest.mark.parametrize("target", ["new.csv", "bits.csv --force"])
def test_a_failed_convert_leaves_no_half_file(run, target):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        code, _, err = run(f"convert a.txt {target}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (code, "Cannot write" in err) == (2, True)
    assert {path.name: path.read_text() for path in Path().iterdir()} == FILES


def test_a_warning_stays_out_of_the_json(run):
    Path("bare.tmx").write_text('<map width="2" height="1"><tileset source="a.tsx"/></map>')
    _, out, err = run("solve bare.tmx --json")
    assert json.loads(out)["found"]
    assert err.startswith("warning: The tileset a.tsx is missing")


@pytest.mark.parametrize("key", [key for key in EXPORTS if key != "graph"])
def test_convert_picks_the_format_by_name(run, key):
    name = f"out{EXPORTS[key].suffix}"
    assert run(f"convert a.txt {name} -a astar")[0] == 0
    written, asked = Path(name).read_text(), run(f"convert a.txt - --format {key} -a astar")[1]
    assert written.partition('"stats"')[0] == asked.partition('"stats"')[0]


def test_convert_overwrites_only_when_asked_and_says_what_it_left_out(run):
    code, _, err = run("convert a.txt b.map")
    assert (code, Path("b.map").read_text()) == (2, FILES["b.map"])
    assert "--force" in err
    code, _, err = run("convert a.txt b.map --force")
    assert (code, load("b.map").grid.width) == (0, 4)
    assert "left out: The cost of 1 cells" in err
    assert {path.name for path in Path().iterdir()} == set(FILES)


def test_the_commands_on_a_graph(run):
    Path("g.txt").write_text("start S\ngoal G\nS -> A 1\nA -> G 1\nS -> G 5\nh A 9")
    assert run("solve g.txt")[1].startswith("S -> A -> G\nCost 2.00 from S to G: 3 nodes.")
    assert json.loads(run("solve g.txt --to A -a ucs --json")[1])["nodes"] == ["S", "A"]
    assert "astar      found   5.00  150.00" in run("compare g.txt -a astar,dijkstra")[1]
    assert "h(A) = 9, but the goal is only 1 away." in run("inspect g.txt")[1]
    assert "| 1 | S | G (g=5" in run("convert g.txt - --format steps-md -a astar --ties name")[1]
    assert run("convert g.txt - --format graph --from A")[1].startswith("start A\ngoal G\n")
    assert run("solve g.txt --from Z")[0] == run("convert g.txt g.tmx")[0] == 2


def test_a_link_carries_the_search_and_can_be_solved(run, monkeypatch):
    _, out, err = run("link a.txt -a astar --weight 2 --to 0,2")
    assert out.startswith("http://127.0.0.1:")
    assert "pathcore serve" in err
    assert load(out.strip()).options == {"weight": 2}
    _, solved, err = run(f"solve {out} -a bfs --json")
    assert json.loads(solved)["cost"] == 2
    assert "weight was left out" in err

    monkeypatch.setenv("PATHCORE_PUBLIC_URL", "https://example.org/p/")
    _, out, err = run("link a.txt")
    assert (out[:26], err) == ("https://example.org/p/#v3.", "")


def test_bench_checks_each_length(run):
    code, out, _ = run("bench b.map")
    assert (code, out.splitlines()[-1]) == (0, "3 of 3 lengths match the file's.")
    code, out, _ = run("bench b.map wrong.scen -a jps")
    assert code == 1
    assert "Line 3: found, length 2.0000, published 1.4100" in out


def test_bench_as_csv_and_json(run):
    rows = list(csv.DictReader(run("bench b.map --csv --limit 2")[1].splitlines()))
    assert [(row["line"], row["cost"]) for row in rows] == [("2", "1.0"), ("4", "")]
    report = json.loads(run("bench b.map wrong.scen --json")[1])
    assert (report["mismatches"], [row["agrees"] for row in report["rows"]]) == (1, [True, False])


def test_bench_draws_progress_on_a_terminal(run, monkeypatch):
    assert run("bench b.map")[2] == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "] 1 of 3" in run("bench b.map")[2]


def test_bench_in_two_processes_as_a_program(run, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    line = [sys.executable, "-m", "pathcore", "bench", "b.map", "--jobs", "2", "--json"]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert [row["cost"] for row in json.loads(done.stdout)["rows"]] == [1, 2, None]


@pytest.mark.parametrize("command", ["solve", "compare", "inspect", "convert", "link", "bench"])
def test_the_examples_in_the_help_parse(run, command):
    code, out, _ = run(f"{command} --help")
    examples = out.partition("examples:\n")[2].splitlines()
    assert (code, bool(examples)) == (0, True)
    for example in examples:
        assert make_parser().parse_args(shlex.split(example.partition(">")[0])[1:]).source


def test_every_option_has_a_flag(run):
    out = run("solve --help")[1]
    assert [name for name in OPTIONS if f"--{name.replace('_', '-')}" not in out] == ["trace"]


def test_a_link_that_could_not_be_solved_is_not_written(tmp_path, capsys):
    (tmp_path / "swamp.txt").write_text("S~G")
    assert main(["link", str(tmp_path / "swamp.txt"), "--algorithm", "visibility"]) == 2
    assert not capsys.readouterr().out
