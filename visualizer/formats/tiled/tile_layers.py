"""A tile layer as a tilemap."""

from dataclasses import replace

import numpy as np

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec
from visualizer.formats.importing import tilemap_of
from visualizer.formats.tiled import meanings
from visualizer.formats.tiled.layers import Layer, TiledMap
from visualizer.formats.tiled.model import Properties
from visualizer.formats.tiled.shapes import (
    CELL,
    Polygon,
    is_upright_rectangle,
    nearest_tile,
    polygon_of,
)
from visualizer.formats.tiled.tilesets import MapTile
from visualizer.scenes.model.scene import Body
from visualizer.scenes.model.sides import OUTWARD, Side
from visualizer.scenes.model.tiles import SOLID, Tile, slope_of

_MOST_PARTS = 10 * limits.BODIES


def is_marked_solid(tile: MapTile) -> bool:
    own = _properties(tile)
    said = meanings.said_solid(own)
    is_implied = tile.shapes or meanings.named_slope(own) or meanings.one_way_face(own)
    is_passable = meanings.is_passable(meanings.attributes_of(own))
    return bool(is_implied) and not is_passable if said is None else said


def tiles_of(tiled: TiledMap, layer: Layer) -> list[MapTile]:
    return [tile for gid in layer.gids if (tile := tiled.tilesets.tile(gid))]


def _properties(tile: MapTile) -> Properties:
    own = meanings.with_words(tile.entry.own_properties(), tile.entry.kind)
    for shape in tile.shapes:
        own = meanings.with_words(shape.own_properties(), shape.kind, shape.name) | own
    return own


class TileLayer:
    """A layer that is not solid still gives its tiles' attributes."""

    def __init__(self, tiled: TiledMap, layer: Layer, is_solid: bool) -> None:
        self._tiled, self._layer, self._is_solid = tiled, layer, is_solid
        # Whoever marks a plain block as solid means the unmarked tiles not to be.
        self._unmarked_are_solid = layer.is_surely_solid or not any(
            map(self._is_marked_block, tiles_of(tiled, layer) if is_solid else ())
        )
        self._parts: list[Box] = []
        self.tilemap = tilemap_of(layer.cells, self._tile, tiled.tile_size, layer.offset)
        self.bodies = [Body(layer.fields.name, box, "static") for box in _joined(self._parts)]
        """For rectangles that are not a whole cell."""

    def _is_marked_block(self, tile: MapTile) -> bool:
        own, polygons = _properties(tile), self._polygons(tile)
        is_special = meanings.one_way_face(own) or meanings.attributes_of(own)
        is_whole = not polygons or nearest_tile(polygons) == (SOLID, True)
        return is_marked_solid(tile) and is_whole and not is_special

    def _tile(self, gid: int, amount: int) -> Tile | None:
        notes, tile = self._tiled.notes, self._tiled.tilesets.tile(gid)
        if tile is None:
            notes.count("In no tileset", f"tile id {gid}", amount)
            return SOLID if self._is_solid else None
        properties = self._layer.meant | _properties(tile)
        attributes, face = meanings.attributes_of(properties), meanings.one_way_face(properties)
        is_free = meanings.said_solid(properties) is False or meanings.is_passable(attributes)
        if not self._is_solid or (is_free and not is_marked_solid(tile)):
            return Tile(attributes=attributes)
        if not (is_marked_solid(tile) or self._unmarked_are_solid or face or "ice" in attributes):
            notes.count(
                "Free, as only other tiles are marked solid", f"in {self._layer.name}", amount
            )
            return Tile(attributes=attributes)
        if face and meanings.one_way_face(_properties(tile)):
            face = _flipped_face(tile, face)
        shape = self._shape(tile, gid, amount, is_one_way=face is not None)
        one_way = face and ("slope" if shape.slope else face)
        return replace(shape, one_way=one_way, attributes=attributes)

    def _shape(self, tile: MapTile, gid: int, amount: int, is_one_way: bool) -> Tile:
        polygons, notes = self._polygons(tile), self._tiled.notes
        if "slope" in _properties(tile) and not polygons:
            notes.count("A whole cell, as its slope property names no corner", tile.name, amount)
        if not polygons:
            return SOLID
        nearest, is_same = nearest_tile(polygons)
        fits = all(CELL.grown(0.05).contains(point) for polygon in polygons for point in polygon)
        if is_same and fits:
            return nearest
        if not all(map(is_upright_rectangle, polygons)):
            notes.count("None of the 20 slopes, so the nearest shape is used", tile.name, amount)
            return nearest
        if is_one_way:
            notes.count("One-way over its whole cell", tile.name, amount)
            return SOLID
        for polygon in polygons:
            self._add_parts(gid, Box.enclosing(polygon))
        notes.count("Made of static bodies, as its shape is not a whole cell", tile.name, amount)
        return Tile()

    def _polygons(self, tile: MapTile) -> list[Polygon]:
        """In shares of the cell."""
        if slope := meanings.named_slope(_properties(tile)):
            return [[tile.flipped(point) for point in slope_of(slope, CELL).region]]
        place, (width, height) = self._tiled.cell_place(tile), self._tiled.tile_size
        shares = ([tile.share_of(point) for point in polygon_of(shape)] for shape in tile.shapes)
        return [
            [
                Vec((place.left + x * place.width) / width, (place.top + y * place.height) / height)
                for x, y in polygon
            ]
            for polygon in shares
        ]

    def _add_parts(self, gid: int, share: Box) -> None:
        (width, height), places = self._tiled.tile_size, np.argwhere(self._layer.cells == gid)
        if len(self._parts) + len(places) > _MOST_PARTS:
            raise InputError(f"more tiles than the limit of {_MOST_PARTS:,} are part of a cell")
        for row, column in places.tolist():
            corner = Vec((column + share.left) * width, (row + share.top) * height)
            self._parts.append(
                Box(*corner + self._layer.offset, share.width * width, share.height * height)
            )


def _joined(boxes: list[Box]) -> list[Box]:
    """Neighbours in a row become one, or a body would meet their seams."""
    joined: list[Box] = []
    for box in sorted(boxes, key=lambda box: (box.top, box.height, box.left)):
        last = joined[-1] if joined else None
        if (
            last
            and (last.top, last.height) == (box.top, box.height)
            and last.right >= box.left - 1e-6
        ):
            joined[-1] = last._replace(width=max(last.right, box.right) - last.left)
        else:
            joined.append(box)
    return joined


def _flipped_face(tile: MapTile, face: Side) -> Side:
    outward = tile.flipped(CELL.centre + OUTWARD[face]) - CELL.centre
    return next(side for side, vector in OUTWARD.items() if vector == outward)
