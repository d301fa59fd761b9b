"""A Tiled map as a scene."""

from dataclasses import replace
from pathlib import Path

from visualizer.core.geometry import Vec
from visualizer.formats.levels.level_scene import LevelFile, level_scene
from visualizer.formats.levels.meanings import named_slope
from visualizer.formats.levels.shapes import CELL
from visualizer.formats.tiled.art import art_of
from visualizer.formats.tiled.layers import Layer, TiledMap
from visualizer.formats.tiled.objects import item_of, tile_outlines
from visualizer.formats.tiled.tilesets import ID_BITS, MapTile
from visualizer.scenes.model.level import LevelOptions
from visualizer.scenes.model.outlines import Outline
from visualizer.scenes.model.parts import CellLayer, Parts, Sort
from visualizer.scenes.model.scene import Scene
from visualizer.solids.shapes import slope_of
from visualizer.solids.sides import OUTWARD, SIDES, Side


def read(path: Path, options: LevelOptions) -> Scene:
    tiled = TiledMap(path)
    layers = [layer for layer in tiled.layers if layer.fields.type != "imagelayer"]
    grids = [_grid(tiled, layer) for layer in layers if layer.cells.size]
    items = [item_of(thing, layer) for layer in layers for thing in layer.things]
    names = tuple(dict.fromkeys(layer.name for layer in layers))
    parts = Parts(names, grids, items, tiled.tile_size, tiled.extent)
    return level_scene(path, LevelFile(parts, art_of(tiled), tiled.notes), options)


def _grid(tiled: TiledMap, layer: Layer) -> CellLayer:
    sorts = {gid: _tile_sort(tiled, layer, gid) for gid in layer.gids}
    return CellLayer(layer.name, layer.cells, sorts, tiled.tile_size, layer.offset)


def _tile_sort(tiled: TiledMap, layer: Layer, gid: int) -> Sort:
    sort = Sort(layer.name, "tile", layer_properties=layer.properties, id=gid & ID_BITS)
    if (tile := tiled.tilesets.tile(gid)) is None:
        tiled.notes.count("In no tileset", f"tile id {gid}")
        return sort
    properties, place = tiled.classes.properties_of(tile.entry), tiled.cell_place(tile)
    for shape in tile.shapes:
        properties = tiled.classes.properties_of(shape) | properties
    outlines = tile_outlines(
        tile, lambda x, y: place.origin + Vec(x * place.width, y * place.height)
    )
    if slope := named_slope(properties):
        corners = map(tile.flipped, slope_of(slope, CELL).region)
        outlines = (
            Outline(tuple(Vec(x * tiled.tile_size.x, y * tiled.tile_size.y) for x, y in corners)),
        )
    classes = (
        tile.entry.kind,
        *(word for shape in tile.shapes for word in (shape.kind, shape.name)),
    )
    faces = {side: _flipped_face(tile, side) for side in SIDES}
    return replace(
        sort,
        classes=tuple(dict.fromkeys(filter(None, classes))),
        properties=properties,
        outlines=outlines,
        flipped_faces=faces,
    )


def _flipped_face(tile: MapTile, face: Side) -> Side:
    outward = tile.flipped(CELL.centre + OUTWARD[face]) - CELL.centre
    return next(side for side, vector in OUTWARD.items() if vector == outward)
