"""A scene's art, masks and tilemaps."""

from collections.abc import Iterator

from visualizer.core.geometry import Box
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Pixels, Shape
from visualizer.figures.draw.style import Style
from visualizer.figures.mask.layer import MaskLayer
from visualizer.figures.scene.art import art_shapes
from visualizer.figures.scene.tiles import tile_shapes
from visualizer.scenes.model.scene import Scene


def ground_shapes(scene: Scene, moment: int, camera: Camera, style: Style) -> Iterator[Shape]:
    """`moment` is the tick that moving tilemaps are shown after."""
    art = art_shapes(scene.art, style)
    yield from art
    for terrain in scene.terrains:
        layer = MaskLayer(terrain.mask, terrain.picture, "both", style.theme, transparent=True)
        yield Pixels(layer, terrain.offset)
    gridded: set[Box] = set()
    for tilemap in scene.tilemaps:
        offset = tilemap.offset_at(moment)
        # The grids of maps that lie on one another would add up to a dark one.
        own = style.without("grid") if tilemap.bounds(offset) in gridded else style
        gridded.add(tilemap.bounds(offset))
        yield from tile_shapes(tilemap, offset, camera, own, bool(art))
