"""Tiled's own renderer draws red whatever blocks. The cells under the red must be the walls."""

import os
import random
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from pathcore.formats.loading import load
from tests.formats.tiled_maps import layer, objects, tmx

pytestmark = pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="Tiled is not installed")

SIDE = 24  # cells
LAYOUTS = {
    "orthogonal": {"tilewidth": 16, "tileheight": 12},
    "isometric": {"tilewidth": 32, "tileheight": 16},
    "staggered": {"tilewidth": 32, "tileheight": 16, "staggeraxis": "y", "staggerindex": "even"},
    "hexagonal": {"tilewidth": 20, "tileheight": 18, "hexsidelength": 8, "staggeraxis": "x"},
}
ALIGNMENTS = ["unspecified", "topleft", "top", "center", "right", "bottom", "bottomright"]


def level(orientation, chance):
    """A large tile, red where its collision shape is, painted and placed in many ways."""
    tileset = (
        f'<tileset firstgid="1" name="t" objectalignment="{chance.choice(ALIGNMENTS)}" columns="0">'
        '<tileoffset x="7" y="-5"/><tile id="0"><image source="t.png" width="96" height="80"/>'
        '<objectgroup><object x="30" y="4" width="62" height="50"/></objectgroup></tile></tileset>'
    )
    flips = 4 if orientation == "hexagonal" else 8  # there the third bit turns a tile by 60 degrees
    gids = np.zeros((SIDE, SIDE), np.int64)
    for x, y in ((3, 17), (11, 20)):
        gids[y, x] = 1 | chance.randrange(flips) << (32 - flips.bit_length() + 1)
    items = [
        f'<object gid="{1 | chance.randrange(4) << 30}" x="{x}" y="{y}" width="120" height="90" '
        f'rotation="{chance.choice([0, 30, 90, 200])}"/>'
        for x, y in ((130, 120), (250, 170))
    ]
    items.append('<object x="200" y="40" width="90" height="60" rotation="35"/>')
    things = objects("Collision", *items).replace(">", ' color="#ff0000" offsetx="9">', 1)
    tiles = layer("L", gids).replace(">", f' width="{SIDE}" height="{SIDE}">', 1)
    return tmx(
        tileset + tiles + things, SIDE, SIDE, orientation=orientation, **LAYOUTS[orientation]
    )


@pytest.mark.parametrize("orientation", LAYOUTS)
@pytest.mark.parametrize("seed", range(2))
def test_walls_are_where_tiled_draws_them(tmp_path, orientation, seed):
    picture = Image.new("RGBA", (96, 80))
    picture.paste("red", (30, 4, 92, 54))
    picture.save(tmp_path / "t.png")
    (tmp_path / "a.tmx").write_bytes(level(orientation, random.Random(f"{orientation}{seed}")))
    command = ["tmxrasterizer", "a.tmx", "a.png"]
    subprocess.run(
        command,
        cwd=tmp_path,
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        check=True,
        capture_output=True,
    )
    is_red = np.array(Image.open(tmp_path / "a.png").convert("RGBA"))[..., 3] > 0

    scene, verdicts = load(tmp_path / "a.tmx"), []
    for y, x in np.ndindex(scene.grid.costs.shape):
        across, down = scene.to_world((x, y))
        if orientation == "isometric":
            across, down = across - down + SIDE * 16, (across + down) / 2
        if 8 <= across < is_red.shape[1] - 18 and 8 <= down < is_red.shape[0] - 9:
            around = is_red[int(down) - 3 : int(down) + 4, int(across) - 3 : int(across) + 4]
            if around.all() or not around.any():
                verdicts.append((bool(around.all()), scene.grid.terrain_at((x, y)) == "wall"))
    assert sum(is_drawn for is_drawn, _ in verdicts) > 30
    assert [pair for pair in verdicts if pair[0] != pair[1]] == []
