import runpy

from tests.page_files import ROOT


def test_the_example_game_runs_with_no_screen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    game = runpy.run_path(ROOT / "docs/example/game.py")["play"](frames=400)
    cells = game.crowd.heading_for.tolist()
    assert len({(x, y) for x, y in cells}) == 200
    assert all(game.grid.terrain_at(cell) != "wall" for cell in cells)
    assert game.arrivals > 100
    assert any(game.grid.terrain_at(gate) == "wall" for gate in game.gates)
