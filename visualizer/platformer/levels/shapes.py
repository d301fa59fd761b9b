"""Matching a drawn collision shape to a whole cell or one of the 20 slopes."""

import itertools
from collections.abc import Sequence
from functools import cache

import numpy as np

from visualizer.core.geometry import Box, Vec
from visualizer.platformer.scenes.outlines import Outline
from visualizer.referee.solids import CORNERS, PARTS, SOLID, Tile, slope_of
from visualizer.terrain.masks.picture import Bits

Polygon = Sequence[Vec]
CELL = Box(0, 0, 1, 1)

_SAMPLES = 32
# A shape drawn by hand is a pixel off here and there.
_SAME_WITHIN = 0.04
_NEAR_PX = 2


def is_upright_rectangle(polygon: Polygon) -> bool:
    corners = Box.enclosing(polygon).corners
    return len(polygon) == 4 and all(any((p - c).length < 1e-6 for p in polygon) for c in corners)


def whole_tile(outlines: Sequence[Outline], size: Vec) -> Tile | None:
    """The block or slope that some outlines in a cell are, if they are one."""
    shares = [[Vec(x / size.x, y / size.y) for x, y in outline.points] for outline in outlines]
    fits = all(CELL.grown(0.05).contains(point) for polygon in shares for point in polygon)
    if not fits or any(outline.is_open for outline in outlines):
        return None
    drawn = np.logical_or.reduce([_coverage(polygon) for polygon in shares])
    wrong = {tile: float((covered != drawn).mean()) for tile, covered in _candidates().items()}
    tile = min(wrong, key=wrong.__getitem__)
    return tile if wrong[tile] <= _SAME_WITHIN else None


def tile_with_corners(polygon: Polygon) -> Tile | None:
    """The tile that a polygon is when its own box is the cell, to within a pixel or two."""
    box = Box.enclosing(polygon)

    def has_all(points: Polygon, others: Polygon) -> bool:
        return all(any((point - other).length <= _NEAR_PX for other in others) for point in points)

    for tile in _candidates() if min(box.size) >= 1 else ():
        corners = slope_of(tile, box).region if tile.slope else box.corners
        if has_all(polygon, corners) and has_all(corners, polygon):
            return tile
    return None


@cache
def _candidates() -> dict[Tile, Bits]:
    slopes = (Tile(True, corner, part) for corner in CORNERS for part in PARTS)
    covered = {tile: _coverage(slope_of(tile, CELL).region) for tile in slopes}
    return {SOLID: _coverage(CELL.corners)} | covered


def _coverage(polygon: Polygon) -> Bits:
    # Off the centres a little, so that no sample lies on a diagonal.
    xs = (np.arange(_SAMPLES) + 0.51) / _SAMPLES
    ys = (np.arange(_SAMPLES)[:, None] + 0.5) / _SAMPLES
    inside = np.zeros((_SAMPLES, _SAMPLES), np.bool_)
    for start, end in itertools.pairwise([*polygon, polygon[0]]):
        if abs(end.y - start.y) > 1e-12:
            crossing = start.x + (ys - start.y) * (end.x - start.x) / (end.y - start.y)
            inside ^= ((start.y > ys) != (end.y > ys)) & (xs < crossing)
    return inside
