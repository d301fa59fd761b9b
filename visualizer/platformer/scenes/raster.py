"""A scene's solids as an image, which knows the exact normals of its slopes."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from PIL import Image

from visualizer.core import limits
from visualizer.core.geometry import Box, Vec
from visualizer.core.text import pair
from visualizer.platformer.scenes.ground import COLOURS
from visualizer.platformer.scenes.scene import Scene
from visualizer.referee.solids import Slope, slope_of
from visualizer.terrain.masks.picture import ONE_WAY, Bits, Picture

# Snapping moves a point to a pixel's edge, which is up to this far from the true line.
_NEAR_PX = 1.5


def image_box(scene: Scene) -> Box:
    """The part of the world that the image covers. It keeps the scene's coordinates if it can."""
    solids = scene.extent_with(b for b in scene.bodies if b.group == "static") or scene.bounds
    left, top = (min(0, math.floor(part)) for part in solids.origin)
    right, bottom = (math.ceil(part) for part in solids.end)
    return Box(left, top, max(1, right - left), max(1, bottom - top))


def picture_of(scene: Scene) -> Picture:
    """A pixel is opaque if its centre is in a solid tile, a static body or a mask, at the start."""
    whole = image_box(scene)
    limits.check_image_size(int(whole.width), int(whole.height))
    solid = np.zeros((int(whole.height), int(whole.width)), np.uint8)
    for shape, is_one_way in sorted(_solids(scene), key=lambda found: not found[1]):
        box = (shape.cell if isinstance(shape, Slope) else shape).moved(-whole.origin)
        left, top, right, bottom = (math.ceil(part - 0.5) for part in (*box.origin, *box.end))
        region = whole.left + left, whole.top + top, right - left, bottom - top
        covered = _behind(shape, Box(*region)) if isinstance(shape, Slope) else ...
        solid[top:bottom, left:right][covered] = ONE_WAY if is_one_way else 1
    for terrain in scene.terrains:
        left, top = (math.ceil(part - 0.5) for part in terrain.offset - whole.origin)
        under = solid[top : top + terrain.mask.height, left : left + terrain.mask.width]
        under[terrain.mask.solid] = 1
    image = Image.fromarray(solid)
    notes = scene.notes
    if any(whole.origin):
        notes = (f"The mask's pixel (0, 0) is the scene's point {pair(whole.origin)}.", *notes)
    return Picture(image, COLOURS, partial(_exact_normal, scene, whole.origin), notes, whole.origin)


def _behind(slope: Slope, pixels: Box) -> Bits:
    """Which pixels of a box have their centres on the solid side of a slope."""
    (normal_x, normal_y), centre = slope.normal, slope.part.centre - pixels.origin
    across = (centre.x - 0.5 - np.arange(pixels.width)) * normal_x
    down = (centre.y - 0.5 - np.arange(pixels.height)) * normal_y
    return across + down[:, None] > -1e-9


def _solids(scene: Scene) -> Iterator[tuple[Box | Slope, bool]]:
    """Each with whether it is one-way."""
    yield from ((body.box, False) for body in scene.bodies if body.group == "static")
    for tilemap in scene.tilemaps:
        for tile, stretch, cells in tilemap.runs(tilemap.offset):
            if tile.slope:
                yield from ((slope_of(tile, cell), bool(tile.one_way)) for cell in cells)
            elif tile.solid:
                yield stretch, bool(tile.one_way)


def _exact_normal(scene: Scene, origin: Vec, pixel: Vec) -> float | None:
    point = origin + pixel
    slopes = [
        slope_of(tile, tilemap.cell_box(column, row, tilemap.offset))
        for tilemap in scene.tilemaps
        for column, row, tile in tilemap.tiles_in(Box.around(point, 0.01), tilemap.offset)
        if tile.slope
    ]
    near = [slope for slope in slopes if abs(slope.depth(point)) <= _NEAR_PX]
    return near[0].normal.degrees if near else None
