"""One way to read both spellings of a Tiled file: XML is first put in the shape of the JSON."""

from typing import Any
from xml.parsers import expat

from pathcore.errors import InputError
from pathcore.formats.guarded import check_shape, parse_json, past_limit
from pathcore.formats.readers.nodes import Node

MAX_POINTS = 10_000  # of one polygon

# XML elements that the JSON has as items of a list, and the names of those lists.
_LISTS = dict.fromkeys(("layer", "objectgroup", "group"), "layers") | {
    name: f"{name}s"
    for name in ("tileset", "tile", "object", "chunk", "wangset", "wangtile", "terrain")
}
_LISTS |= {"property": "properties", "wangcolor": "colors"}
_SINGLES = ("objectgroup", "image", "tileoffset", "grid")  # any other element is a flag
_WRAPPERS = ("properties", "wangsets", "terraintypes", "data")  # which the JSON does without


def parse_document(text: str, kind: str) -> Node:
    """A map, a tileset or a template, from either spelling."""
    fields = _from_xml(text) if text.lstrip("\ufeff \t\r\n")[:1] == "<" else parse_json(text)
    if not isinstance(fields, dict) or fields.get("type", kind) != kind:
        raise InputError("not-tiled", "This is not a Tiled {kind}.", kind=kind)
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
                raise past_limit(f"points in a {tag}", MAX_POINTS)
        elif tag in _LISTS and not (parent_tag == "tile" and tag == "objectgroup"):
            _append(parent, _LISTS[tag], fields)
            if _LISTS[tag] == "layers":
                fields["type"] = "tilelayer" if tag == "layer" else tag
        else:
            parent[tag] = fields if tag in _SINGLES else True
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
            "xml-declaration",
            "Line {line} declares an XML entity or attribute, which Tiled never does. "
            "Remove the DOCTYPE.",
            line=parser.CurrentLineNumber + first_line,
        )

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.characters
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse_declaration
    try:
        parser.Parse(body.encode(errors="replace"), True)
    except expat.ExpatError as error:
        raise InputError(
            "broken-xml",
            "Line {line}, column {column}: the XML is broken ({cause}).",
            line=error.lineno + first_line,
            column=error.offset + 1,
            cause=expat.ErrorString(error.code),
        ) from None
    return builder.root
