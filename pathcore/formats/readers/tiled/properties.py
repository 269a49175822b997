"""Tiled's custom properties, with the classes and enums that its project file defines."""

from functools import cached_property
from typing import Any

from pathcore.formats.files import TILED_PROJECT, Neighbours
from pathcore.formats.guarded import as_text, check_shape, inside, parse_json
from pathcore.formats.mapping.vocabulary import Opaque
from pathcore.formats.readers.nodes import Node

Properties = dict[str, Any]

_UNSET = {"bool": False, "int": 0, "float": 0}  # by type. A string is empty.


class Project:
    """A level stores only the members that differ from a class's defaults, which are in here."""

    def __init__(self, neighbours: Neighbours) -> None:
        self._neighbours = neighbours
        self._defaults: dict[str, Properties] = {"": {}}

    @cached_property
    def _types(self) -> dict[str, Node]:
        with inside("Its .tiled-project"):
            project = Node(parse_json(as_text(self._neighbours(TILED_PROJECT) or b"{}")))
            return {each.text("name"): each for each in project.children("propertyTypes")}

    def properties_of(self, node: Node, class_name: str = "", depth: int = 0) -> Properties:
        """By name, with the members of a property that is a class beside the rest."""
        check_shape(depth, 0)
        given = node.fields.get("properties")
        if isinstance(given, dict):  # before Tiled 1.2, and the members of a class in JSON
            items = [Node({"name": name, "value": value}) for name, value in given.items()]
        else:
            items = node.children("properties")
        found: Properties = {}
        for item in items:
            value = item.fields.get("value")
            type_name = item.text("propertytype") or item.text("propertyType")
            if isinstance(value, dict) or "properties" in item or item.text("type") == "class":
                holder = Node({"properties": value}) if isinstance(value, dict) else item
                members = self.properties_of(holder, type_name, depth + 1)
                found = (members or {item.text("name"): Opaque(type_name)}) | found
            else:
                found[item.text("name")] = self._value(item, type_name)
        return self._defaults_of(class_name, depth) | found

    def _defaults_of(self, class_name: str, depth: int) -> Properties:
        if class_name not in self._defaults:
            members = self._types.get(class_name, Node({})).fields.get("members")
            defaults = self.properties_of(Node({"properties": members}), depth=depth + 1)
            self._defaults[class_name] = {k: v for k, v in defaults.items() if v != ""}
        return self._defaults[class_name]

    def _value(self, item: Node, enum_name: str) -> Any:
        value, kind = item.fields.get("value"), item.text("type")
        if kind == "list" or isinstance(value, list):
            return Opaque("a list")
        if enum_name and (kind == "int" or not value):
            enum = self._types.get(enum_name, Node({}))
            names = {str(index): name for index, name in enumerate(enum.values("values"))}
            if str(value) in names and not enum.flag("valuesAsFlags"):
                return names[str(value)]
            return Opaque(f"{enum_name} {value}".strip())
        return _UNSET.get(kind, "") if value in (None, "") else value
