"""A map's objects as the parts of a level."""

from visualizer.core.geometry import Box, Vec
from visualizer.formats.levels import meanings
from visualizer.formats.levels.shapes import CELL
from visualizer.formats.tiled.classes import Classes
from visualizer.formats.tiled.layers import MapLayer, MapObject
from visualizer.formats.tiled.pieces import pieces_of
from visualizer.formats.tiled.shapes import outline_of
from visualizer.formats.tiled.tilesets import ID_BITS
from visualizer.scenes.model.level import turned, turned_bounds
from visualizer.scenes.model.outlines import Outline
from visualizer.scenes.model.parts import Item, PartType


def items_of(thing: MapObject, layer: MapLayer, classes: Classes) -> list[Item]:
    """Several for a tile whose shapes differ in meaning, unless it acts as one, as a coin does."""
    whole = _whole(thing, layer)
    if not thing.tile or meanings.is_spawn(whole.sort) or meanings.role_of(whole.sort) != "none":
        return [whole]
    pieces = pieces_of(whole.sort, thing.tile, lambda x, y: _place(thing, x, y), classes)
    return [
        Item(sort, Box.covering(o.bounds for o in sort.outlines) if pieces[1:] else whole.box)
        for sort in pieces
    ]


def _place(thing: MapObject, x: float, y: float) -> Vec:
    box = thing.box
    return box.origin + turned(Vec(x * box.width, y * box.height), thing.degrees)


def _whole(thing: MapObject, layer: MapLayer) -> Item:
    fields, tile = thing.fields, thing.tile
    outlines: tuple[Outline, ...] = ()
    if tile and tile.shapes:
        outlines = tuple(
            Outline(tuple(_place(thing, *tile.share_of(p)) for p in drawn.points), drawn.is_open)
            for drawn in map(outline_of, tile.shapes)
        )
    elif fields.gid:
        outlines = (Outline(tuple(_place(thing, *corner) for corner in CELL.corners)),)
    elif fields.shape not in ("point", "text"):
        outlines = (outline_of(fields).moved(layer.offset),)
    sort = PartType(
        layer.name,
        "picture" if fields.gid else "shape",
        fields.name,
        tuple(filter(None, [thing.kind])),
        thing.properties,
        layer.properties,
        fields.gid & ID_BITS or None,
        outlines,
    )
    is_drawn = outlines and not fields.gid
    return Item(sort, outlines[0].bounds if is_drawn else turned_bounds(thing.box, thing.degrees))


def stays_put(thing: MapObject, layer: MapLayer) -> bool:
    sort = _whole(thing, layer).sort
    is_loose = sort.properties.get("bodytype") == "dynamic"
    return not (is_loose or meanings.is_spawn(sort) or meanings.role_of(sort) == "coin")
