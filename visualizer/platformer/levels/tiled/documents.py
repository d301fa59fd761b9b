"""Reading any of Tiled's files into the shape that its JSON has, with its classes' defaults."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import msgspec
from msgspec import Struct

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, warning
from visualizer.core.files import normalised, read_text
from visualizer.platformer.levels.meanings import plain
from visualizer.platformer.levels.notes import Notes
from visualizer.platformer.levels.tiled import model

Raw = dict[str, Any]
_LAYERS = {"layer": "tilelayer"} | {tag: tag for tag in ("objectgroup", "imagelayer", "group")}
_TOO_DEEP = f"it is nested deeper than the limit of {limits.NESTING}"
_DEEPEST = 8


def read_document(path: Path) -> Raw:
    text = read_text(path).lstrip()
    if text.startswith("<"):
        root = _parse_xml(text)
        return _from_xml(root) | {"type": root.tag}
    if not text.startswith("{"):
        raise InputError("this is not a Tiled file: it is neither XML nor a JSON object")
    try:
        document: Raw = msgspec.json.decode(text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except msgspec.DecodeError as error:
        is_lines = "trailing characters" in str(error)
        cause = "if it is a trace, name it .jsonl" if is_lines else "it may be cut off"
        raise InputError(f"this is not valid JSON ({error}); {cause}") from None
    return document


def _parse_xml(text: str) -> Element:
    builder, parser, depth = TreeBuilder(), expat.ParserCreate(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > limits.NESTING:
            raise InputError(_TOO_DEEP)
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def refuse_entity(name: str, *_: object) -> None:
        raise InputError(f"it declares the XML entity '{name}', which could expand without limit")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, refuse_entity
    parser.buffer_text = True
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise InputError(f"this is not valid XML ({error}); it may be cut off") from None
    return builder.close()


def _from_xml(element: Element) -> Raw:
    raw: Raw = dict(element.attrib)
    lists: dict[str, list[Raw]] = {}
    for child in element:
        match child.tag:
            case "properties":
                lists["properties"] = list(_properties(child))
            case "objectgroup" if element.tag == "tile":
                raw["objectgroup"] = _from_xml(child)
            case tag if tag in _LAYERS:
                lists.setdefault("layers", []).append(_from_xml(child) | {"type": _LAYERS[tag]})
            case "tileset" | "object" if element.tag == "template":
                raw[child.tag] = _from_xml(child)
            case "tileset" | "object" | "tile":
                lists.setdefault(f"{child.tag}s", []).append(_from_xml(child))
            case "image":
                raw["image"] = child.get("source", "(embedded)")
                raw |= {f"image{side}": child.get(side, "0") for side in ("width", "height")}
                raw["transparentcolor"] = child.get("trans", "")
            case "data":
                chunks = [chunk.attrib | _data(chunk) for chunk in child.findall("chunk")]
                raw |= child.attrib | ({"chunks": chunks} if chunks else _data(child))
            case "polygon" | "polyline":
                points = (point.split(",") for point in child.get("points", "").split())
                lists[child.tag] = [dict(zip("xy", point, strict=False)) for point in points]
            case "ellipse" | "point" | "capsule":
                raw[child.tag] = True
            case "tileoffset" | "text":
                raw[child.tag] = child.attrib
    return raw | lists


def _properties(element: Element) -> Iterator[Raw]:
    """With the members of classes, but not the items of lists, which describe something else."""
    for each in element.findall("property"):
        yield {"value": each.text or ""} | each.attrib
        for members in each.findall("properties"):
            yield from _properties(members)


def _data(element: Element) -> Raw:
    tiles = [tile.get("gid", "0") for tile in element.findall("tile")]
    return {"data": tiles or element.text or ""}


class _Class(Struct):
    name: str = ""
    type: str = ""
    members: list[model.Property] = []


class _Project(Struct, rename="camel"):
    property_types: list[_Class] = []


class Classes:
    def __init__(self, level: Path, notes: Notes) -> None:
        self._notes, self._members = notes, dict[str, list[model.Property]]()
        folder = normalised(level).parent
        found = (sorted(each.glob("*.tiled-project")) for each in (folder, *folder.parents))
        if path := next(itertools.chain.from_iterable(found), None):
            try:
                with blame(path):
                    project = model.convert(read_document(path), _Project)
            except InputError as error:
                notes.say(warning(f"the defaults of classes are left out. {error.brief}."))
            else:
                classes = (each for each in project.property_types if each.type == "class")
                self._members = {each.name: each.members for each in classes}

    def properties_of(self, thing: model.Described) -> model.Properties:
        """The members of a property that is a class count as properties themselves."""
        return self.defaults_of(thing.kind) | self.own_properties(thing)

    def defaults_of(self, kind: str, depth: int = 0) -> model.Properties:
        return self._flattened(self._members.get(kind, ()), depth) if depth < _DEEPEST else {}

    def own_properties(self, thing: model.Described) -> model.Properties:
        given = thing.properties or []
        if isinstance(given, dict):
            given = list(itertools.starmap(model.Property, given.items()))
        return self._flattened(given, 0)

    def _flattened(self, properties: Iterable[model.Property], depth: int) -> model.Properties:
        found: model.Properties = {}
        for each in properties:
            if each.type == "list" or isinstance(each.value, list):
                self._notes.leave_out(f"the list property {each.name}")
            elif each.type == "class" or isinstance(each.value, dict):
                has_members = isinstance(each.value, dict) and depth < _DEEPEST
                members = each.value.items() if has_members else ()
                found |= self.defaults_of(each.propertytype or each.property_type, depth + 1)
                found |= self._flattened(itertools.starmap(model.Property, members), depth + 1)
            elif each.value is not None:
                found[plain(each.name)] = str(each.value).strip().lower()
        return found
