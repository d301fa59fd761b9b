"""Following the outline from one pixel edge to the next."""

from collections.abc import Iterator
from typing import NamedTuple

from visualizer.core.geometry import Vec
from visualizer.masks.mask import Mask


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
