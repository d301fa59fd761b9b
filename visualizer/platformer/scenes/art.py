"""What a level looks like: images and tiles that are drawn, and are no part of collision."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from visualizer.core.geometry import Box, Vec, direction


class Stamp(NamedTuple):
    """An RGBA image, stretched over a box and then turned about the box's top left corner."""

    image: Image.Image
    box: Box
    degrees: float = 0
    opacity: float = 1

    @property
    def bounds(self) -> Box:
        return turned_bounds(self.box, self.degrees)


class TileArt(NamedTuple):
    cells: NDArray[np.uint32]
    stamps: Mapping[int, Stamp]
    """For each value in `cells`, placed relative to the cell's top left corner."""
    tile_size: Vec
    offset: Vec

    @property
    def bounds(self) -> Box:
        rows, columns = self.cells.shape
        grid = Box(*self.offset, columns * self.tile_size.x, rows * self.tile_size.y)
        return grid.grown(self.overhang)

    @property
    def overhang(self) -> float:
        cell = Box(0, 0, *self.tile_size)
        overhangs = (stamp.box.union(cell).size - cell.size for stamp in self.stamps.values())
        return max(map(max, overhangs), default=0)


@dataclass(frozen=True, eq=False)
class Art:
    path: Path
    """The Tiled map or the image that it came from."""
    layers: tuple[Stamp | TileArt, ...]
    level: str | None = None

    @cached_property
    def bounds(self) -> Box:
        return Box.covering(layer.bounds for layer in self.layers)


def faded(image: Image.Image, opacity: float) -> Image.Image:
    """In place."""
    if opacity < 1:
        image.putalpha(image.getchannel("A").point([round(a * opacity) for a in range(256)]))
    return image


def turned(vector: Vec, degrees: float) -> Vec:
    # Rounded, so that a quarter turn is exact.
    across = Vec(*(round(part, 12) for part in direction(degrees)))
    return across * vector.x - across.perpendicular() * vector.y


def turned_bounds(box: Box, degrees: float) -> Box:
    """Of a box turned about its top left corner."""
    return Box.enclosing(box.origin + turned(c - box.origin, degrees) for c in box.corners)
