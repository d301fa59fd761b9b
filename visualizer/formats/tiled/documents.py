"""Reads any of Tiled's files into the shape that its JSON has."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import msgspec

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.files import read_text

Raw = dict[str, Any]
_LAYERS = {"layer": "tilelayer"} | {tag: tag for tag in ("objectgroup", "imagelayer", "group")}
_TOO_DEEP = f"it is nested deeper than the limit of {limits.NESTING}"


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
