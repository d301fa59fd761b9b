"""The objects of a map as bodies."""

from dataclasses import replace

from visualizer.core import limits
from visualizer.core.geometry import Box, Vec
from visualizer.formats.importing import Notes
from visualizer.formats.tiled import meanings
from visualizer.formats.tiled.layers import Layer, Thing
from visualizer.formats.tiled.model import plain
from visualizer.formats.tiled.shapes import is_upright_rectangle, nearest_tile, polygon_of
from visualizer.formats.tiled.tile_layers import is_surely_solid
from visualizer.scenes.level import turned_bounds
from visualizer.scenes.scene import GROUPS, Body
from visualizer.scenes.tiles import Tile, Tilemap


def is_spawn(thing: Thing) -> bool:
    return any(meanings.SPAWN.fullmatch(plain(word)) for word in (thing.fields.name, thing.kind))


def is_plain_rectangle(thing: Thing) -> bool:
    """With no class to say otherwise, a rectangle is there to be stood on."""
    is_wall = not thing.kind or meanings.LIKELY_SOLID.search(plain(thing.kind))
    return thing.fields.shape == "rectangle" and bool(is_wall) and not is_spawn(thing)


class ObjectLayer:
    def __init__(self, layer: Layer, is_solid: bool, notes: Notes) -> None:
        self._layer, self._is_solid, self._notes = layer, is_solid, notes
        self._is_meant_solid = is_surely_solid(layer) or bool(
            meanings.LIKELY_SOLID.search(plain(layer.name))
        )
        self.bodies: list[Body] = []
        self.tilemaps: list[Tilemap] = []
        """One cell each: a slope or a one-way platform."""
        for thing in layer.things:
            if not is_spawn(thing):
                self._add(thing)

    def _add(self, thing: Thing) -> None:
        fields, shape = thing.fields, thing.fields.shape
        properties = meanings.with_words(self._layer.properties | thing.properties, thing.kind)
        role = meanings.role_of(properties, thing.kind, fields.name)
        said = meanings.said_solid(properties)
        is_implied = (
            is_plain_rectangle(thing) or self._is_meant_solid or meanings.one_way_face(properties)
        )
        is_solid = self._is_solid and (
            bool(is_implied) and role == "none" if said is None else said
        )
        box, name = turned_bounds(thing.box, thing.degrees), fields.name or thing.kind
        if shape == "tile" and not is_solid and role == "none":
            self._notes.count("Drawn, but no part of collision", "tile object")
            return
        if shape == "polygon" and is_solid:
            self._add_polygon(thing, name or self._layer.fields.name)
            return
        if shape not in ("rectangle", "tile") or min(box.size) < limits.SIZE.low:
            self._notes.leave_out(shape)
            return
        if thing.degrees % 90 or (thing.tile and thing.tile.shapes):
            self._notes.count("Its upright box is used", "turned or shaped object")
        if (
            is_solid
            and (face := meanings.one_way_face(properties))
            and self._add_cell(box, Tile(True, one_way=face))
        ):
            return
        body = Body(
            name or self._layer.fields.name, box, "static" if is_solid else "touchable", role=role
        )
        if is_solid and properties.get("bodytype") == "dynamic":
            body = replace(body, group="moving-static", behaviour="falling")
        group = properties.get("group", "")
        self.bodies.append(replace(body, group=group) if group in GROUPS else body)

    def _add_polygon(self, thing: Thing, name: str) -> None:
        points = [point + self._layer.offset for point in polygon_of(thing.fields)]
        box = Box.enclosing(points)
        if min(box.size) >= 1:
            if is_upright_rectangle(points):
                self.bodies.append(Body(name, box, "static"))
                return
            shares = [
                Vec((x - box.left) / box.width, (y - box.top) / box.height) for x, y in points
            ]
            tile, is_same = nearest_tile([shares])
            if is_same and self._add_cell(box, tile):
                return
        self._notes.leave_out("polygon that is none of the 20 slopes")

    def _add_cell(self, box: Box, tile: Tile) -> bool:
        if fits := all(limits.TILE_SIZE.clamp(side) == side for side in box.size):
            self.tilemaps.append(Tilemap(("a",), {"a": tile}, box.size, box.origin))
        return fits
