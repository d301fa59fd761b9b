"""The shapes that are drawn in Tiled, as outlines."""

import itertools
import math
from collections.abc import Callable

from visualizer.core.geometry import Box, Vec, direction
from visualizer.formats.levels import meanings
from visualizer.formats.levels.shapes import CELL
from visualizer.formats.tiled import model
from visualizer.formats.tiled.layers import Layer, Thing
from visualizer.formats.tiled.tilesets import ID_BITS, MapTile
from visualizer.scenes.model.level import turned, turned_bounds
from visualizer.scenes.model.outlines import Outline
from visualizer.scenes.model.parts import Item, Sort

_CLOSED_WITHIN_PX = 0.5


def outline_of(shape: model.Object) -> Outline:
    """A polyline stays open, unless it ends where it began."""
    box, drawn = Box(0, 0, shape.width, shape.height), shape.polygon or shape.polyline or ()
    points = [Vec(point.x, point.y) for point in drawn] or list(box.corners)
    if shape.ellipse or shape.capsule:
        radii = Vec(*[min(box.size) / 2] * 2) if shape.capsule else box.size * 0.5
        straight = box.size * 0.5 - radii
        points = [
            box.centre
            + Vec(
                x * radii.x + math.copysign(straight.x, x),
                y * radii.y + math.copysign(straight.y, y),
            )
            for x, y in (direction(degrees + 2.5) for degrees in range(0, 360, 5))
        ]
    is_shut = len(points) > 3 and (points[0] - points[-1]).length <= _CLOSED_WITHIN_PX
    is_open = len(points) < 3 or (shape.shape == "polyline" and not is_shut)
    kept = points[:-1] if is_shut and drawn else points
    return Outline(
        tuple(
            Vec(shape.x, shape.y) + turned(p, -shape.rotation) for p in kept * (1 + (len(kept) < 2))
        ),
        is_open,
    )


def tile_outlines(tile: MapTile, place: Callable[[float, float], Vec]) -> tuple[Outline, ...]:
    """`place` says where a point goes that is given in shares of the tile's size."""
    return tuple(
        Outline(tuple(place(*tile.share_of(point)) for point in drawn.points), drawn.is_open)
        for drawn in map(outline_of, tile.shapes)
    )


def item_of(thing: Thing, layer: Layer) -> Item:
    fields, box = thing.fields, thing.box

    def place(x: float, y: float) -> Vec:
        return box.origin + turned(Vec(x * box.width, y * box.height), thing.degrees)

    outlines: tuple[Outline, ...] = ()
    if fields.gid:
        whole = Outline(tuple(itertools.starmap(place, CELL.corners)))
        outlines = (tile_outlines(thing.tile, place) if thing.tile else ()) or (whole,)
    elif fields.shape not in ("point", "text"):
        outlines = (outline_of(fields).moved(layer.offset),)
    sort = Sort(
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
    return Item(sort, outlines[0].bounds if is_drawn else turned_bounds(box, thing.degrees))


def stays_put(thing: Thing, layer: Layer) -> bool:
    sort = item_of(thing, layer).sort
    is_loose = sort.properties.get("bodytype") == "dynamic"
    return not (is_loose or meanings.is_spawn(sort) or meanings.role_of(sort) == "coin")
