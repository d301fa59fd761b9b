"""A Tiled map as a scene."""

from dataclasses import replace
from pathlib import Path

from visualizer.core.geometry import Vec
from visualizer.formats.levels.level_scene import LevelFile, level_scene
from visualizer.formats.levels.meanings import named_slope
from visualizer.formats.levels.shapes import CELL
from visualizer.formats.tiled.art import art_of
from visualizer.formats.tiled.layers import MapLayer, TiledMap
from visualizer.formats.tiled.objects import items_of
from visualizer.formats.tiled.pieces import pieces_of
from visualizer.formats.tiled.tilesets import ID_BITS, MapTile
from visualizer.scenes.model.level import LevelOptions
from visualizer.scenes.model.outlines import Outline
from visualizer.scenes.model.parts import CellLayer, Parts, PartType
from visualizer.scenes.model.scene import Scene
from visualizer.solids.shapes import slope_of
from visualizer.solids.sides import OUTWARD, SIDES, Side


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
    sorts = {gid: _tile_sorts(tiled, layer, gid) for gid in layer.gids}
    return CellLayer(layer.name, layer.cells, sorts, tiled.tile_size, layer.offset)


def _tile_sorts(tiled: TiledMap, layer: MapLayer, gid: int) -> tuple[PartType, ...]:
    sort = PartType(layer.name, "tile", layer_properties=layer.properties, id=gid & ID_BITS)
    if (tile := tiled.tilesets.tile(gid)) is None:
        tiled.notes.count("In no tileset", f"tile id {gid}")
        return (sort,)
    if tile.tileset.is_built_in:
        tiled.notes.leave_out("Tiled's own tiles for automapping")
        return ()
    place = tiled.cell_place(tile)
    whole = replace(
        sort,
        classes=tuple(filter(None, [tile.entry.kind])),
        properties=tiled.classes.properties_of(tile.entry),
        flipped_faces={side: _flipped_face(tile, side) for side in SIDES},
    )
    pieces = pieces_of(
        whole,
        tile,
        lambda x, y: place.origin + Vec(x * place.width, y * place.height),
        tiled.classes,
    )
    return tuple(_with_its_named_slope(piece, tile, tiled.tile_size) for piece in pieces)


def _with_its_named_slope(sort: PartType, tile: MapTile, size: Vec) -> PartType:
    if (slope := named_slope(sort.properties)) is None:
        return sort
    corners = map(tile.flipped, slope_of(slope, CELL).region)
    outline = Outline(tuple(Vec(x * size.x, y * size.y) for x, y in corners))
    return replace(sort, outlines=(outline,))


def _flipped_face(tile: MapTile, face: Side) -> Side:
    outward = tile.flipped(CELL.centre + OUTWARD[face]) - CELL.centre
    return next(side for side, vector in OUTWARD.items() if vector == outward)
