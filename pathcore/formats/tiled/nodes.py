"""One way to read both spellings of a Tiled file: XML is first put in the shape of the JSON."""

import math
import reprlib
from typing import Any
from xml.parsers import expat

from pathcore.errors import InputError
from pathcore.formats.guarded import check_shape, parse_json
from pathcore.formats.tiled.clues import KNOWN_PROPERTIES

MAX_POINTS = 10_000  # of one polygon

# XML elements that the JSON has as items of a list, and the names of those lists.
_LISTS = dict.fromkeys(("layer", "objectgroup", "group"), "layers") | {
    name: f"{name}s"
    for name in ("tileset", "tile", "object", "chunk", "wangset", "wangtile", "terrain")
}
_LISTS |= {"property": "properties", "wangcolor": "colors"}
_WRAPPERS = ("properties", "wangsets", "terraintypes", "data")  # which the JSON does without


class Node:
    """An element or object, whose fields are checked as they are read."""

    def __init__(self, fields: Any) -> None:
        if not isinstance(fields, dict):
            raise InputError(f"Found {reprlib.repr(fields)} where Tiled writes an object.")
        self.fields: dict[str, Any] = fields

    def __contains__(self, name: str) -> bool:
        return name in self.fields

    @property
    def place(self) -> str:
        line = self.fields.get("#line")
        return f"Line {line}" if isinstance(line, int) else ""

    def refusal(self, name: str, wanted: str) -> InputError:
        found = reprlib.repr(self.fields[name]) if name in self else "missing"
        place = f"{self.place}: " if self.place else ""
        return InputError(f"{place}{name} is {found}. It must be {wanted}.")

    def text(self, name: str, default: str = "") -> str:
        value = self.fields.get(name)
        if value is not None and not isinstance(value, str):
            raise self.refusal(name, "text")
        return value or default

    def word(self, name: str, choices: tuple[str, ...]) -> str:
        """One of the choices, the first if the field is absent."""
        value = self.text(name, choices[0]).strip().lower()
        if value not in choices:
            raise self.refusal(name, f"one of: {', '.join(filter(None, choices))}")
        return value

    def number(self, name: str, default: float | None = None, low: float = -1e10) -> float:
        try:
            value = float(self.fields.get(name, math.nan if default is None else default))
        except (TypeError, ValueError, OverflowError):
            value = math.nan
        if not low <= value <= 1e10:
            raise self.refusal(name, f"a number from {low:g} to 1e+10")
        return value

    def whole(self, name: str, default: int | None = None, low: float = 0) -> int:
        value = self.number(name, default, low)
        if not value.is_integer():
            raise self.refusal(name, "a whole number")
        return int(value)

    def flag(self, name: str, default: bool = False) -> bool:
        return str(self.fields.get(name, default)).lower() not in ("0", "false", "none")

    def children(self, name: str) -> list["Node"]:
        items = self.fields.get(name) or []
        if isinstance(items, dict):  # before Tiled 1.2, tiles were keyed by id
            return [Node({"id": key} | Node(item).fields) for key, item in items.items()]
        if not isinstance(items, list):
            raise self.refusal(name, "a list")
        return [Node(item) for item in items]


def parse_document(text: str, kind: str) -> Node:
    """A map, a tileset or a template, from either spelling."""
    fields = _from_xml(text) if text.lstrip("\ufeff \t\r\n")[:1] == "<" else parse_json(text)
    if not isinstance(fields, dict) or fields.get("type", kind) != kind:
        is_tileset = isinstance(fields, dict) and fields["type"] == "tileset"
        mend = " It is a tileset: open the map that uses it." if is_tileset else ""
        raise InputError(f"This is not a Tiled {kind}.{mend}")
    return Node(fields)


class _Builder:
    def __init__(self, parser: Any, first_line: int) -> None:
        self.parser, self.first_line = parser, first_line
        self.root: dict[str, Any] = {}
        self.open: list[tuple[str, dict[str, Any]]] = []
        self.count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.lower()
        self.count += 1
        check_shape(len(self.open), self.count)
        fields: dict[str, Any] = {name.lower(): value for name, value in attributes.items()}
        parent_tag, parent = self.open[-1] if self.open else ("", {})
        if not self.open:
            self.root, fields["type"] = fields, tag
        elif tag in _WRAPPERS:
            parent.update(fields)
            fields = parent
        elif tag == "tile" and parent_tag in ("data", "chunk"):
            _append(parent, "#gids", fields.get("gid", "0"))
        elif tag in ("polygon", "polyline"):
            pairs = (
                pair.partition(",") for pair in fields.get("points", "").split(None, MAX_POINTS)
            )
            parent[tag] = [{"x": x, "y": y} for x, _, y in pairs]
            self.count += len(parent[tag])
            if len(parent[tag]) > MAX_POINTS:
                raise InputError(f"A {tag} has more points than the limit of {MAX_POINTS:,}.")
        elif tag in _LISTS and not (parent_tag == "tile" and tag == "objectgroup"):
            _append(parent, _LISTS[tag], fields)
            if _LISTS[tag] == "layers":
                fields["type"] = "tilelayer" if tag == "layer" else tag
        else:
            parent[tag] = fields if tag == "objectgroup" else True
        fields["#line"] = self.parser.CurrentLineNumber + self.first_line
        self.open.append((tag, fields))

    def end(self, _: str) -> None:
        tag, fields = self.open.pop()
        text = "".join(fields.pop("#text", ()))
        if tag in ("data", "chunk"):
            fields["data"] = ",".join(fields.pop("#gids", ())) or text
        elif tag == "property":
            fields.setdefault("value", text)

    def characters(self, text: str) -> None:
        if self.open[-1][0] in ("data", "chunk", "property"):
            _append(self.open[-1][1], "#text", text)


def _append(fields: dict[str, Any], name: str, item: Any) -> None:
    if not isinstance(fields.get(name), list):
        fields[name] = []
    fields[name].append(item)


def _from_xml(text: str) -> dict[str, Any]:
    body = text.lstrip("\ufeff \t\r\n")
    first_line = text.count("\n", 0, len(text) - len(body))
    parser = expat.ParserCreate("utf-8")
    builder = _Builder(parser, first_line)

    def refuse_declaration(*_: Any) -> None:
        raise InputError(
            f"Line {parser.CurrentLineNumber + first_line} declares an XML entity or attribute, "
            "which Tiled never does. Remove the DOCTYPE."
        )

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.characters
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse_declaration
    try:
        parser.Parse(body.encode(errors="replace"), True)
    except expat.ExpatError as error:
        raise InputError(
            f"Line {error.lineno + first_line}, column {error.offset + 1}: "
            f"the XML is broken ({expat.ErrorString(error.code)})."
        ) from None
    return builder.root


def properties_of(node: Node) -> dict[str, Any]:
    """Those that bear on walking, with the members of a custom class beside the rest."""
    given = node.fields.get("properties")
    if isinstance(given, dict):  # before Tiled 1.2, and the members of a class
        items = [Node({"name": name, "value": value}) for name, value in given.items()]
    else:
        items = node.children("properties")
    found: dict[str, Any] = {}
    for item in items:
        value = item.fields.get("value")
        if isinstance(value, dict) or "properties" in item:
            members = Node({"properties": value}) if isinstance(value, dict) else item
            for name, member in properties_of(members).items():
                found.setdefault(name, member)
        else:
            found["".join(filter(str.isalnum, item.text("name")[:100])).lower()] = value
    return {name: value for name, value in found.items() if name in KNOWN_PROPERTIES}
