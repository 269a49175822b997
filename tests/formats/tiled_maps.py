"""Small Tiled maps, written out for tests."""

import numpy as np
import pytest

from pathcore.formats.loading import read
from pathcore.formats.notes import UndecidedError


def tmx(body, width=3, height=1, tiles="", **attributes):
    given = {"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16} | attributes
    spelled = " ".join(f'{name}="{value}"' for name, value in given.items())
    tileset = "" if "<tileset" in body else f'<tileset firstgid="1" name="t">{tiles}</tileset>'
    return f'<map width="{width}" height="{height}" {spelled}>\n{tileset}\n{body}</map>'.encode()


def csv(gids):
    return ",".join(map(str, np.ravel(gids)))


def layer(name, gids, inner=""):
    return f'<layer name="{name}">{inner}<data encoding="csv">{csv(gids)}</data></layer>'


def properties(**values):
    items = "".join(f'<property name="{name}" value="{value}"/>' for name, value in values.items())
    return f"<properties>{items}</properties>"


def tile(number, **values):
    return f'<tile id="{number}">{properties(**values)}</tile>'


def objects(name, *items):
    return f'<objectgroup name="{name}">{"".join(items)}</objectgroup>'


def gids_of(layer):
    return layer.palette[layer.indices] & 0x0FFFFFFF


def drawn(data, **options):
    return read("", data, **options).grid.to_text()


def asked(data, name="", **options):
    """The keys in doubt. The mapping that the error suggests must settle them."""
    with pytest.raises(UndecidedError) as caught:
        read(name, data, **options)
    fields = caught.value.fields
    read(name, data, **options | {"mapping": options.get("mapping", {}) | fields["mapping"]})
    return sorted(fields["undecided"])
