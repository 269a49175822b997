"""Tell a file's format from its content, and say plainly what a file is if it is no map."""

import re
from pathlib import PureWindowsPath

from pathcore.errors import InputError
from pathcore.formats.guarded import as_text, check_bytes

_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\0|MM\0\*|P[1-7]\s+(#.*\s+)*(\d+\s+\d|WIDTH)"
    rb"|/\* XPM|#define \w+width",
    re.DOTALL,
)
_NOT_READ = {  # by how a file begins
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "a spreadsheet or an archive: save it as CSV, or unpack it",
    rb"\x1f\x8b|BZh\d|\xfd7zXZ|7z\xbc": "compressed: unpack it first",
    rb"%PDF|%!PS": "a PDF or PostScript document: save the map as a PNG picture",
}
_PART_OF_TILED = "a Tiled tileset, template or project: open the map that uses it"
_YAML = r"\A(#+ *[a-z]{2}.*\s+)*(%yaml|---\s+\w+:|(\w+:(\s.*)?\s*[\r\n]+\s*(- )?){2})"
_NOT_READ_TEXT = {  # by suffix, or by what is near the beginning
    (".svg", r"<svg\b"): "an SVG drawing, which pathcore does not read: save it as a PNG picture",
    (".html .htm", r"<!doctype html|<html\b|<body\b|<table\b"): (
        "an HTML page, and not a map: download the file that it shows"
    ),
    (".asc", r"\An(cols|rows)\s+\d"): "an ESRI raster, which pathcore does not read: use CSV",
    (".lua", r"\Areturn\s*\{"): "Lua, which pathcore does not read: open the map that Tiled saved",
    (".world", r"(?!)"): "a Tiled world: open one of its maps",
    (".oel .ogmo", r'"ogmoversion"'): "a level of Ogmo Editor, which pathcore does not read",
    (".yaml .yml", _YAML): "YAML, but not a robot's map, which has an image and a resolution",
    (".tscn .tres", r"\A\[gd_(scene|resource)"): "a Godot scene, which pathcore does not read",
    (".py", r"(?!)"): "a Python program, and not a map",
    (".tsx .tsj .tx .tj .tiled-project", r"\A(<\?.*?\?>\s*)?<(tileset|template)\b"): _PART_OF_TILED,
}
# As tutorials write a map, perhaps after comments, imports and "grid =".
_LIST = re.compile(
    r"""(?:\s|(?:#|//|```|import |from ).*+)*+(?:[\w .:<>,\[\]]*+=\s*)?(?:[\w.]+\(\s*)?"""
    r"""(?=[\[({](?:\s|(?:#|//).*+)*+(?:[\[({]\s*[-\w"'.]|'|"[^"\n]*+"\s*,))"""
)
_COLUMN = r"(?=(?:.*[,;|\s])?\"?(?:{})\"?(?:[,;|\s]|$))"
EDGE_HEADING = re.compile(
    r"(?im)^(?=.*[,;|\t]|\s*source\s+target)"
    + "".join(map(_COLUMN.format, ("source|from", "target|to")))
)
NODE_HEADING = re.compile("(?im)^" + "".join(map(_COLUMN.format, ("node|id|name", "x", "y"))))
_NAME = r"""(?:"[^"\n]+"|'[^'\n]+'|“[^”\n]+”|\w[\w.]*)"""
_GRAPH_LINE = re.compile(
    rf"(?m)^[ \t]*(?:{_NAME}(?:[ \t]*(?:<?->|[→↔])[ \t]*| +(?:--|[–—]) +|--(?=\w+ +\d)){_NAME}"
    rf"|start[ \t]+{_NAME}\s+goal[ \t]+{_NAME}\s*$)"
)
_JSON_SUFFIXES = (".json", ".tmj", ".ldtk", ".ldtkl")


def kind_of(name: str, data: bytes) -> str:
    """The format: one of those that `loading` has a reader for."""
    check_bytes(len(data))
    if data.startswith(b"\x93NUMPY"):
        return "array"
    if _PICTURE.match(data[:1000]):
        return "picture"
    for signature, what in _NOT_READ.items():
        if re.match(signature, data):
            raise _not_read(what)
    text, suffix = as_text(data), PureWindowsPath(name).suffix.lower()
    head = text[:4096].lstrip().lower()
    if not head and not text.strip():
        raise InputError("empty-file", "This is empty: there is no map in it.")
    if "\0" in head:
        return "picture"  # of some rarer format, if it is anything

    is_xml = re.match(r"<[?!]|<(map|tileset|template|svg|html|body|table)\b|<\w+\s+\w+=", head)
    if is_xml and re.search(r"<map\b", head) and "<html" not in head:
        return "tiled"
    if re.search(r"(^|[\r\n])[ \t]*(type[ \t]+octile|height[ \t]+\d+\s+(width|map)\b)", head):
        return "movingai"
    if {"image", "resolution"} <= set(re.findall(r"(?:^|[\r\n])[ \t]*(\w+)[ \t]*:", head)):
        return "robot"
    if start_of_list(text) is not None and suffix != ".py":
        return "list"
    is_json = re.match(r'\{\s*("|\}|$)|\[\s*[\[{"0-9]', head) or suffix in _JSON_SUFFIXES
    if is_json and suffix not in (".world", ".tiled-project") and '"ogmoversion"' not in head:
        return _kind_of_json(text)
    if suffix != ".py" and holds_link(text):
        return "link"
    for (suffixes, pattern), what in _NOT_READ_TEXT.items():
        if suffix in suffixes.split() or re.search(pattern, head):
            raise _not_read(what)
    if is_xml or suffix == ".tmx":
        return "tiled"
    if suffix == ".scen" or re.match(r"version[ \t][\d.]+\s+\d+\s+\S+\.map\s", head):
        return "scenarios"

    if kind := _kind_of_graph(text[:100_000].replace("\r", "\n")):
        return kind

    from pathcore.formats.readers.plain.table import separator_in

    return "table" if suffix in (".csv", ".tsv") or separator_in(text) is not None else "text"


def _kind_of_graph(text: str) -> str | None:
    """A map's title may have an arrow in it, so the last line must look like a graph's too."""
    lines = [line[:500] for line in text.split("\n") if line.strip()]
    if not lines:
        return None
    is_drawn = re.fullmatch(r"[#.\sSG~^=w\d,;+|*@xX-]*[#.][#.\sSG~^=w\d,;+|*@xX-]*", lines[-1])
    if _GRAPH_LINE.search("\n".join(lines[-1:] if is_drawn else lines)):
        return "graph"
    if any(map(EDGE_HEADING.search, lines[:20])):
        return "edges"
    if any(map(NODE_HEADING.search, lines[:20])):
        raise _not_read(
            "a table of nodes: open it with its table of edges, whose name has “edges” where this "
            "has “nodes”"
        )
    return None


def start_of_list(text: str) -> int | None:
    """Where a list of rows in Python, JSON or the like begins, if the text is one."""
    found = _LIST.match(text[:4096])
    return found.end() if found and not re.match(r'.\s*\{\s*"', text[found.end() :]) else None


def holds_link(text: str) -> bool:
    """Whether this is an address or a link's code, or has a link somewhere in it."""
    if re.match(
        r"""[\s<("']*(\w{2,20}://|([^\s#]*#)?v\d+\.(?!\S{,12}\s+\S)[\w-])""", text, re.IGNORECASE
    ):
        return True
    return re.search(r"(#|%23|\s\W?)v\d+\.[\w-]{12}", text[:100_000], re.IGNORECASE) is not None


def _kind_of_json(text: str) -> str:
    if '"pathcore-scene"' in text:
        return "scene"
    if '"uniqueIdentifer"' in text:  # spelled as LDtk spells it
        raise _not_read(
            "the data.json of LDtk's super simple export, which holds no map: "
            "open the .ldtk project, or a layer's .csv from the same folder"
        )
    if '"layerInstances"' in text or '"LDtk' in text[:1000]:
        return "ldtk"
    if '"layers"' in text:
        return "tiled"
    if '"tilewidth"' in text and '"map"' not in text:
        raise _not_read(_PART_OF_TILED)
    return "scene"


def _not_read(what: str) -> InputError:
    return InputError("format-not-read", "This is {what}.", what=what)
