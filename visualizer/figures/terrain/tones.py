"""An opaque image's own colours for solid and free, and where each has room for its name."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from visualizer.core.geometry import Vec
from visualizer.figures.draw.shapes import Label
from visualizer.figures.draw.style import THEMES, Colour, Theme, rgb
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.picture import Bits, Bytes, Picture
from visualizer.terrain.masks.rules import HALF, LUMA, MAGENTA

_SAMPLES_A_SIDE = 96
_ALIKE_LEVELS, _NEAR_AN_END, _BLENDED_SHARE, _PLAIN_SHARE = 24, 0.08, 0.998, 0.75


class Tones(NamedTuple):
    free: Colour
    solid: Colour
    is_plain: bool
    """Whether it has only these two colours, and soft edges between them."""

    @property
    def inks(self) -> Theme:
        """Those that can be read in its free space."""
        return THEMES["light" if luma_of(self.free) >= HALF else "dark"]


def luma_of(colour: Sequence[int]) -> float:
    return float(LUMA @ colour[:3])


def _stride_for(mask: Mask) -> int:
    return math.ceil(math.sqrt(mask.solid.size) / _SAMPLES_A_SIDE) | 1


def tones_of(mask: Mask, picture: Picture) -> Tones | None:
    """None if its free space is clear, or in the colour that stands for clear."""
    solid = mask.solid[:: (stride := _stride_for(mask)), ::stride]
    # Each sample is of the same pixel as the mask's.
    colours = np.stack(
        [
            picture.rgba((0, y, mask.width, y + 1))[0, ::stride]
            for y in range(0, mask.height, stride)
        ]
    )
    if solid.all() or (free := _usual(colours[~solid])).alpha < HALF or free == rgb(MAGENTA):
        return None
    usual = _usual(colours[solid]) if solid.any() else free
    offsets, way = colours.reshape(-1, 4) - np.array(free), np.subtract(usual, free)
    along = offsets @ way / max(way @ way, 1)
    is_a_blend = np.abs(offsets - np.outer(along, way)).max(axis=1) < _ALIKE_LEVELS
    is_at_an_end = np.minimum(np.abs(along), np.abs(along - 1)) < _NEAR_AN_END
    is_plain = is_a_blend.mean() > _BLENDED_SHARE and is_at_an_end.mean() > _PLAIN_SHARE
    return Tones(free, usual, bool(is_plain))


def _usual(colours: Bytes) -> Colour:
    return Colour(*np.sort(colours, axis=0)[len(colours) // 2].tolist())


def solid_and_free(mask: Mask, theme: Theme) -> list[Label]:
    """Each word stands as far from the other's ground as it can."""
    solid = mask.solid[:: (stride := _stride_for(mask)), ::stride]
    parts = ("solid", solid), ("free", ~solid)
    places = ((name, _deepest(part) * stride) for name, part in parts if part.any())
    return [Label(at, name, theme.text, Vec(0, 0), is_authors=True) for name, at in places]


def _deepest(part: Bits) -> Vec:
    while True:
        around = np.pad(part, 1)
        inner = part & around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
        if not inner.any():
            # The lowest on the left is the furthest from the magnifier.
            row, column = max(np.argwhere(part).tolist(), key=lambda at: at[0] - at[1])
            return Vec(column + 0.5, row + 0.5)
        part = inner
