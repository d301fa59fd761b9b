"""The outline: the pixel edges between solid and free, and following it from one to the next."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from visualizer.core.geometry import Vec
from visualizer.terrain.masks.mask import Mask

_BLOCK = 128


def nearest_outline_point(mask: Mask, point: Vec) -> Vec | None:
    """The closest point of the outline, however far; None when the mask has no outline."""
    lefts, tops = np.arange(0, mask.width, _BLOCK), np.arange(0, mask.height, _BLOCK)
    across = point.x - np.clip(point.x, lefts, lefts + _BLOCK)
    down = point.y - np.clip(point.y, tops, tops + _BLOCK)
    gaps = np.hypot(across, down[:, None]).ravel()

    # Blocks are searched from the nearest, until none can hold a closer point.
    best, best_distance = None, math.inf
    while gaps[block := int(gaps.argmin())] < best_distance:
        gaps[block] = math.inf
        row, column = divmod(block, len(lefts))
        for candidate in _nearest_in_block(mask, column * _BLOCK, row * _BLOCK, point):
            if (distance := (candidate - point).length) < best_distance:
                best, best_distance = candidate, distance
    return best


def _nearest_in_block(mask: Mask, left: int, top: int, point: Vec) -> list[Vec]:
    """The nearest point on an upright edge and on a level one, where the block has any."""
    pixels = mask.solid[top : top + _BLOCK + 1, left : left + _BLOCK + 1]
    if not pixels.any() or pixels.all():
        return []
    found = []
    for upright in (True, False):
        changes = pixels[:, 1:] != pixels[:, :-1] if upright else pixels[1:] != pixels[:-1]
        rows, columns = np.nonzero(changes)
        if rows.size:
            right, bottom = columns + (left + 1.0), rows + (top + 1.0)
            xs = right if upright else np.clip(point.x, right - 1, right)
            ys = np.clip(point.y, bottom - 1, bottom) if upright else bottom
            nearest = np.hypot(xs - point.x, ys - point.y).argmin()
            found.append(Vec(float(xs[nearest]), float(ys[nearest])))
    return found


class Edge(NamedTuple):
    """The side of a solid pixel that faces a free one."""

    column: int
    row: int
    out_x: int
    out_y: int

    @property
    def middle(self) -> Vec:
        return Vec(self.column + 0.5 + self.out_x / 2, self.row + 0.5 + self.out_y / 2)


def edge_at(mask: Mask, point: Vec) -> Edge:
    """The edge that a point of the outline lies on."""
    column, row = point.pixel
    edges = [
        Edge(x, y, *out)
        for x in (column, column - 1)
        for y in (row, row - 1)
        for out in ((0, -1), (1, 0), (-1, 0), (0, 1))
        if mask.covers(x, y) and mask.covers(x + out[0], y + out[1])
        if mask.is_solid(x, y) and not mask.is_solid(x + out[0], y + out[1])
    ]
    return min(edges, key=lambda edge: (edge.middle - point).length)


def trace(mask: Mask, edge: Edge, clockwise: bool) -> Iterator[Edge]:
    """Round and round the solid, or until the outline reaches the image's frame.

    Pixels that touch at a corner count as joined, so a thin diagonal wall is one wall.
    """
    way = 1 if clockwise else -1
    while True:
        yield edge
        column, row, out_x, out_y = edge
        on_x, on_y = -out_y * way, out_x * way
        if not mask.covers(column + on_x, row + on_y):
            return
        if mask.is_solid(column + on_x + out_x, row + on_y + out_y):
            edge = Edge(column + on_x + out_x, row + on_y + out_y, -on_x, -on_y)
        elif mask.is_solid(column + on_x, row + on_y):
            edge = Edge(column + on_x, row + on_y, out_x, out_y)
        else:
            edge = Edge(column, row, on_x, on_y)
