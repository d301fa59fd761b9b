"""The objects of a map as bodies."""

from dataclasses import replace

from visualizer.core import limits
from visualizer.core.geometry import Box, Vec
from visualizer.formats.importing import Notes
from visualizer.formats.tiled import meanings
from visualizer.formats.tiled.layers import Layer, Thing
from visualizer.formats.tiled.model import Properties, plain
from visualizer.formats.tiled.shapes import polygon_of, tile_with_corners
from visualizer.scenes.model.level import turned_bounds
from visualizer.scenes.model.scene import GROUPS, Body
from visualizer.scenes.model.tiles import SOLID, Tile, Tilemap


def is_spawn(thing: Thing, layer: Layer) -> bool:
    """By its own name or class, or with neither by its layer's name."""
    words = (thing.fields.name, thing.kind)
    return any(
        meanings.SPAWN.fullmatch(plain(w)) for w in (words if any(words) else [layer.fields.name])
    )


def stays_put(thing: Thing, layer: Layer) -> bool:
    is_loose = _properties(thing, layer).get("bodytype") == "dynamic"
    return not (is_loose or is_spawn(thing, layer) or _role(thing, layer) == "coin")


def looks_solid(thing: Thing, layer: Layer) -> bool:
    """With nothing to say otherwise, a rectangle is there to be stood on."""
    properties = _properties(thing, layer)
    if (said := meanings.said_solid(properties)) is not None:
        return said
    is_passable = meanings.is_passable(meanings.attributes_of(properties))
    if is_passable or _role(thing, layer) != "none" or is_spawn(thing, layer):
        return False
    if layer.is_surely_solid or layer.is_likely_solid or meanings.one_way_face(properties):
        return True
    is_wall = not thing.kind or meanings.LIKELY_SOLID.search(plain(thing.kind))
    is_region = meanings.REGION.search(plain(thing.fields.name + layer.name))
    return thing.fields.shape == "rectangle" and bool(is_wall) and not is_region


def _properties(thing: Thing, layer: Layer) -> Properties:
    return layer.meant | meanings.with_words(thing.properties, thing.kind)


def _role(thing: Thing, layer: Layer) -> str:
    words = thing.kind, thing.fields.name, layer.fields.name
    return meanings.role_of(_properties(thing, layer), *words)


class ObjectLayer:
    def __init__(self, layer: Layer, is_solid: bool, spawn: Vec | None, notes: Notes) -> None:
        self._layer, self._notes = layer, notes
        self.bodies: list[Body] = []
        self.tilemaps: list[Tilemap] = []
        """Of one cell each, for what only a tile can be: a slope, one-way, or with attributes."""
        marks_art = any(t.tile and meanings.said_solid(t.properties) for t in layer.things)
        for thing in layer.things:
            if is_spawn(thing, layer):
                continue
            is_wall = is_solid and looks_solid(thing, layer)
            if marks_art and thing.tile and not meanings.said_solid(thing.properties):
                # Whoever marks some pictures as solid means the others as decoration.
                is_wall = False
            is_marked = meanings.said_solid(thing.properties) or thing.fields.shape != "rectangle"
            if is_wall and not is_marked and spawn and thing.box.grown(-1).contains(spawn):
                notes.count(
                    "Not solid, as the player starts inside", thing.fields.name or "rectangle"
                )
                is_wall = False
            self._add(thing, is_wall)

    def _add(self, thing: Thing, is_solid: bool) -> None:
        shape, role = thing.fields.shape, _role(thing, self._layer)
        box = turned_bounds(thing.box, thing.degrees)
        if shape == "tile" and not is_solid and role == "none":
            self._notes.count("Drawn, but no part of collision", "tile object")
        elif shape == "polygon" and is_solid:
            points = [point + self._layer.offset for point in polygon_of(thing.fields)]
            if tile := tile_with_corners(points):
                self._add_box(thing, Box.enclosing(points), tile)
            else:
                self._notes.leave_out("polygon that is none of the 20 slopes")
        elif shape in ("rectangle", "tile") and min(box.size) >= limits.SIZE.low:
            if thing.degrees % 90 or (thing.tile and thing.tile.shapes):
                self._notes.count("Its upright box is used", "turned or shaped object")
            self._add_box(thing, box, SOLID if is_solid else Tile())
        else:
            self._notes.leave_out(shape)

    def _add_box(self, thing: Thing, box: Box, shape: Tile) -> None:
        properties, role = _properties(thing, self._layer), _role(thing, self._layer)
        face = meanings.one_way_face(properties) if shape.solid else None
        attributes = meanings.attributes_of(properties)
        felt = tuple(name for name in attributes if name in meanings.FELT and role == "none")
        for name in attributes:
            if name not in meanings.FELT:
                self._notes.leave_out(f"the property {name} of an object")
        tile = replace(shape, one_way=face and ("slope" if shape.slope else face), attributes=felt)
        if tile not in (SOLID, Tile()):
            if all(limits.TILE_SIZE.clamp(side) == side for side in box.size):
                self.tilemaps.append(Tilemap(("a",), {"a": tile}, box.size, box.origin))
                return
            self._notes.count("A plain box, as its size is not one that a tile may have", "object")
        name = thing.fields.name or thing.kind or self._layer.fields.name
        body = Body(name, box, "static" if tile.solid else "touchable", role=role)
        if tile.solid and properties.get("bodytype") == "dynamic":
            body = replace(body, group="moving-static", behaviour="falling")
        group = properties.get("group", "")
        self.bodies.append(replace(body, group=group) if group in GROUPS else body)
