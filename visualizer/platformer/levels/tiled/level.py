"""A Tiled map as a scene: its tiles, its objects, their shapes and its art."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from visualizer.core.geometry import Box, Vec, clamp, direction
from visualizer.platformer.levels import meanings
from visualizer.platformer.levels.level_scene import LevelFile, level_scene
from visualizer.platformer.levels.meanings import named_slope
from visualizer.platformer.levels.shapes import CELL
from visualizer.platformer.levels.tiled import model
from visualizer.platformer.levels.tiled.documents import Classes
from visualizer.platformer.levels.tiled.layers import MapLayer, MapObject, TiledMap
from visualizer.platformer.levels.tiled.tilesets import ID_BITS, MapTile
from visualizer.platformer.scenes.art import Art, Stamp, TileArt, turned, turned_bounds
from visualizer.platformer.scenes.level import CellLayer, Item, LevelOptions, Parts, PartType
from visualizer.platformer.scenes.outlines import Outline
from visualizer.platformer.scenes.scene import Scene
from visualizer.referee.solids import OUTWARD, SIDES, Side, slope_of

_CLOSED_WITHIN_PX = 0.5
_Placing = Callable[[float, float], Vec]
"""Where a point goes that is given in shares of the tile's size."""


def outline_of(shape: model.Object) -> Outline:
    """A polyline stays open, unless it ends where it began."""
    box, drawn = Box(0, 0, shape.width, shape.height), shape.polygon or shape.polyline or ()
    points = [Vec(point.x, point.y) for point in drawn] or list(box.corners)
    if shape.ellipse or shape.capsule:
        radii = Vec(*[min(box.size) / 2] * 2) if shape.capsule else box.size * 0.5
        straight = box.size * 0.5 - radii
        points = []
        for x, y in (direction(degrees + 2.5) for degrees in range(0, 360, 5)):
            across = x * radii.x + math.copysign(straight.x, x)
            points.append(box.centre + Vec(across, y * radii.y + math.copysign(straight.y, y)))
    is_shut = len(points) > 3 and (points[0] - points[-1]).length <= _CLOSED_WITHIN_PX
    is_open = len(points) < 3 or (shape.shape == "polyline" and not is_shut)
    kept = points[:-1] if is_shut and drawn else points
    placed = tuple(Vec(shape.x, shape.y) + turned(point, -shape.rotation) for point in kept)
    # A single point is a line of no length.
    return Outline(placed if len(placed) > 1 else placed * 2, is_open)


def _placed(shape: model.Object, tile: MapTile, place: _Placing) -> Outline:
    drawn = outline_of(shape)
    return Outline(tuple(place(*tile.share_of(point)) for point in drawn.points), drawn.is_open)


def pieces_of(
    whole: PartType, tile: MapTile, place: _Placing, classes: Classes
) -> tuple[PartType, ...]:
    """One for each group of like shapes, such as a block and the spikes on top of it."""
    groups = defaultdict[tuple[tuple[str, ...], tuple[tuple[str, str], ...]], list[Outline]](list)
    for shape in tile.shapes:
        words = tuple(filter(None, (shape.kind, shape.name)))
        said = tuple(sorted(classes.properties_of(shape).items()))
        groups[words, said].append(_placed(shape, tile, place))
    pieces = []
    for (words, said), outlines in groups.items():
        own = PartType("", whole.form, classes=words, properties=dict(said))
        is_a_base = len(groups) > 1 and _is_to_stand_on(own)
        shared = _harmless(whole) if is_a_base else whole
        first, last = (shared, own) if len(groups) > 1 else (own, shared)
        pieces.append(
            replace(
                shared,
                classes=tuple(dict.fromkeys((*shared.classes, *words))),
                properties={**first.properties, **last.properties},
                outlines=tuple(outlines),
                is_marked_apart=is_a_base and not meanings.is_marked_solid(whole),
            )
        )
    return tuple(pieces) or (whole,)


def _is_to_stand_on(shape: PartType) -> bool:
    return meanings.is_marked_solid(shape) or meanings.one_way_face(shape) is not None


def _harmless(tile: PartType) -> PartType:
    """A tile of the class Spikes may still have a base that is marked as solid."""
    return replace(
        tile,
        name="" if meanings.is_a_harm(tile.name) else tile.name,
        classes=tuple(word for word in tile.classes if not meanings.is_a_harm(word)),
        properties={k: v for k, v in tile.properties.items() if not meanings.is_a_harm(k)},
    )


def items_of(thing: MapObject, layer: MapLayer, classes: Classes) -> list[Item]:
    """Several for a tile whose shapes differ in meaning, unless it acts as one, as a coin does."""
    whole = _whole(thing, layer)
    if not thing.tile or meanings.is_spawn(whole.type) or meanings.role_of(whole.type) != "none":
        return [whole]
    pieces = pieces_of(whole.type, thing.tile, partial(_place, thing), classes)
    return [
        Item(part, Box.covering(o.bounds for o in part.outlines) if pieces[1:] else whole.box)
        for part in pieces
    ]


def _place(thing: MapObject, x: float, y: float) -> Vec:
    box = thing.box
    return box.origin + turned(Vec(x * box.width, y * box.height), thing.degrees)


def _whole(thing: MapObject, layer: MapLayer) -> Item:
    fields, tile = thing.fields, thing.tile
    outlines: tuple[Outline, ...] = ()
    if tile and tile.shapes:
        outlines = tuple(_placed(shape, tile, partial(_place, thing)) for shape in tile.shapes)
    elif fields.gid:
        outlines = (Outline(tuple(_place(thing, *corner) for corner in CELL.corners)),)
    elif fields.shape not in ("point", "text"):
        outlines = (outline_of(fields).moved(layer.offset),)
    part = PartType(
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
    return Item(part, outlines[0].bounds if is_drawn else turned_bounds(thing.box, thing.degrees))


def stays_put(thing: MapObject, layer: MapLayer) -> bool:
    part = _whole(thing, layer).type
    is_loose = part.properties.get("bodytype") == "dynamic"
    return not (is_loose or meanings.is_spawn(part) or meanings.role_of(part) == "coin")


def art_of(tiled: TiledMap) -> Art | None:
    shown = (layer for layer in tiled.layers if layer.opacity > 0)
    pieces = tuple(piece for layer in shown for piece in _pieces(tiled, layer))
    return Art(tiled.path.absolute(), pieces) if pieces else None


def _pieces(tiled: TiledMap, layer: MapLayer) -> Iterator[Stamp | TileArt]:
    fields, opacity = layer.fields, clamp(layer.opacity, 0, 1)
    has_parallax = (fields.parallaxx, fields.parallaxy) != (1, 1)
    if fields.tintcolor or fields.repeatx or fields.repeaty or has_parallax:
        tiled.notes.count("Drawn with no tint, repeat or parallax", layer.name)
    folder = tiled.path.parent
    if fields.image and (image := tiled.images.get(folder, fields.image, fields.transparentcolor)):
        yield Stamp(image, Box(*layer.offset, *image.size), 0, opacity)
    stamps = {
        gid: Stamp(tile.image, tiled.cell_place(tile), 0, opacity)
        for gid in layer.gids
        if (tile := tiled.tilesets.tile(gid)) and tile.image
    }
    if stamps:
        yield TileArt(layer.cells, stamps, tiled.tile_size, layer.offset)
    for thing in layer.things:
        if thing.tile and thing.tile.image and thing.fields.visible and stays_put(thing, layer):
            yield Stamp(thing.tile.image, thing.box, thing.degrees, opacity)


def read(path: Path, options: LevelOptions) -> Scene:
    tiled = TiledMap(path)
    layers = [layer for layer in tiled.layers if layer.fields.type != "imagelayer"]
    grids = [_grid(tiled, layer) for layer in layers if layer.cells.size]
    things = ((thing, layer) for layer in layers for thing in layer.things)
    items = [item for thing, layer in things for item in items_of(thing, layer, tiled.classes)]
    names = tuple(dict.fromkeys(layer.name for layer in layers))
    parts = Parts(names, grids, items, tiled.tile_size, tiled.extent)
    return level_scene(path, LevelFile(parts, art_of(tiled), tiled.notes), options)


def _grid(tiled: TiledMap, layer: MapLayer) -> CellLayer:
    types = {gid: _tile_types(tiled, layer, gid) for gid in layer.gids}
    return CellLayer(layer.name, layer.cells, types, tiled.tile_size, layer.offset)


def _tile_types(tiled: TiledMap, layer: MapLayer, gid: int) -> tuple[PartType, ...]:
    part = PartType(layer.name, "tile", layer_properties=layer.properties, id=gid & ID_BITS)
    if (tile := tiled.tilesets.tile(gid)) is None:
        tiled.notes.count("In no tileset", f"tile id {gid}")
        return (part,)
    if tile.tileset.is_built_in:
        tiled.notes.leave_out("Tiled's own tiles for automapping")
        return ()
    place = tiled.cell_place(tile)
    whole = replace(
        part,
        classes=tuple(filter(None, [tile.entry.kind])),
        properties=tiled.classes.properties_of(tile.entry),
        flipped_faces={side: _flipped_face(tile, side) for side in SIDES},
    )
    corner, (width, height) = place.origin, place.size
    pieces = pieces_of(whole, tile, lambda x, y: corner + Vec(x * width, y * height), tiled.classes)
    return tuple(_with_its_named_slope(piece, tile, tiled.tile_size) for piece in pieces)


def _with_its_named_slope(part: PartType, tile: MapTile, size: Vec) -> PartType:
    if (slope := named_slope(part.properties)) is None:
        return part
    corners = map(tile.flipped, slope_of(slope, CELL).region)
    outline = Outline(tuple(Vec(x * size.x, y * size.y) for x, y in corners))
    return replace(part, outlines=(outline,))


def _flipped_face(tile: MapTile, face: Side) -> Side:
    outward = tile.flipped(CELL.centre + OUTWARD[face]) - CELL.centre
    return next(side for side, vector in OUTWARD.items() if vector == outward)
