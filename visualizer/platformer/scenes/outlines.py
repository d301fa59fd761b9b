"""Polygons and lines, as a level's editor draws them, and the pixels that they cover."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from visualizer.core.geometry import Box, Region, Vec
from visualizer.terrain.masks.picture import Bits


class Outline(NamedTuple):
    points: tuple[Vec, ...]
    is_open: bool = False

    @property
    def bounds(self) -> Box:
        return Box.enclosing(self.points)

    def moved(self, by: Vec) -> "Outline":
        return Outline(tuple(point + by for point in self.points), self.is_open)

    @property
    def edges(self) -> Iterator[tuple[Vec, Vec]]:
        return itertools.pairwise(self.points if self.is_open else (*self.points, self.points[0]))

    def meets(self, box: Box) -> bool:
        """Whether a box touches the line, or lies in the polygon."""
        x, y = box.centre
        is_inside = False
        for start, end in self.edges:
            if box.touches(Box.enclosing((start, end))):
                across = (end - start).perpendicular()
                sides = [(corner - start).dot(across) for corner in box.corners]
                if min(sides) <= 0 <= max(sides):
                    return True
            if (start.y > y) != (end.y > y):
                is_inside ^= x < start.x + (y - start.y) * (end.x - start.x) / (end.y - start.y)
        return is_inside and not self.is_open


def pixel_box(outline: Outline) -> Region:
    box = outline.bounds
    left, top = box.origin.pixel
    right, bottom = (math.floor(at) + 1 if outline.is_open else math.ceil(at) for at in box.end)
    return left, top, right, bottom


def paint_outline(solid: Bits, corner: Vec, outline: Outline) -> None:
    """A polygon covers the pixels whose centres are in it, and a line those that it crosses."""
    outline = outline.moved(-corner)
    left, top, right, bottom = pixel_box(outline)
    if outline.is_open:
        for start, end in outline.edges:
            along = np.linspace(start, end, 2 * math.ceil((end - start).length) + 2)
            columns, rows = np.floor(along).astype(np.intp).T
            solid[rows.clip(top, bottom - 1), columns.clip(left, right - 1)] = True
        return
    flips = np.zeros((bottom - top, right - left + 1), np.bool_)
    for start, end in outline.edges:
        rows = np.arange(*(math.ceil(y - 0.5) for y in sorted((start.y, end.y))))
        if len(rows):
            across = start.x + (rows + 0.5 - start.y) * (end.x - start.x) / (end.y - start.y)
            columns = np.ceil(across - 0.5).astype(np.intp).clip(left, right)
            flips[rows - top, columns - left] ^= True
    solid[top:bottom, left:right] |= np.logical_xor.accumulate(flips, axis=1)[:, :-1]
