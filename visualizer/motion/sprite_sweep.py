"""Exact geometry of a sprite that moves among solid pixels.

Pixels are squares, so the sprite is clear at a place exactly when it is clear at each of the whole
pixel places round it. A move can therefore meet something only as it crosses a whole pixel.
"""

import itertools
import math
import statistics
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.masks.mask import Mask
from visualizer.masks.overlap import contacts_at
from visualizer.masks.sprite import Sprite

_WHOLE = 1e-8
_PIECE_PX = 32
_MOST_REMEMBERED = 20_000
_SLOPE_REACH = 6
# A rise of more than this in one pixel is a wall, and not the next stair of a slope.
_TALLEST_STAIR = 6

Place = tuple[int, int]


class Block(NamedTuple):
    share: float
    """Of the move, at which it happens."""
    face: Vec
    """Out of the pixel that is in the way, along one axis."""
    place: Place
    """Where the sprite's corner cannot go."""


class SpriteSweep:
    def __init__(self, terrain: Mask, sprite: Sprite) -> None:
        self._terrain, self._sprite = terrain, sprite
        self._blocked: dict[Place, bool] = {}

    def is_clear(self, centre: Vec) -> bool:
        spans = map(_span, self._sprite.box_at(centre).origin)
        return not any(map(self._is_blocked, itertools.product(*spans)))  # type: ignore[arg-type]

    def first_block(self, centre: Vec, move: Vec) -> Block | None:
        """For a sprite that starts clear."""
        if len(self._blocked) > _MOST_REMEMBERED:
            self._blocked.clear()
        pieces, box = math.ceil(move.length / _PIECE_PX), self._sprite.box_at(centre)
        for piece in range(pieces):
            begin, step = box.moved(move * (piece / pieces)), move * (1 / pieces)
            area = begin.union(begin.moved(step)).grown(1)
            if self._has_solid(area) and (block := self._crossing(begin.origin, step)):
                return block._replace(share=(piece + block.share) / pieces)
        return None

    def normal_at(self, block: Block) -> Vec:
        """Of the surface that the two shapes make together, with its stairs smoothed."""
        heights, along = {0: 0}, block.face.perpendicular()
        for way in (-1, 1):
            for far in range(way, way * (_SLOPE_REACH + 1), way):
                if (height := self._height(block, along * far, heights[far - way])) is None:
                    break
                heights[far] = height
        pairs = itertools.combinations(heights.items(), 2)
        slopes = [(high - low) / (far - near) for (near, low), (far, high) in pairs]
        return (block.face - along * statistics.median(slopes or [0])).unit()

    def contact_at(self, block: Block) -> Vec:
        return contacts_at(self._terrain, self._sprite, *block.place, block.face)[0].point

    def _height(self, block: Block, aside: Vec, near: int) -> int | None:
        """Of the last blocked place along the face's normal, found from its neighbour's."""

        def is_blocked(height: int) -> bool:
            x, y = aside + block.face * height
            return self._is_blocked((block.place[0] + round(x), block.place[1] + round(y)))

        if is_blocked(near):
            rises = range(near, near + _TALLEST_STAIR + 1)
            return next((height for height in rises if not is_blocked(height + 1)), None)
        return next(filter(is_blocked, range(near - 1, near - _TALLEST_STAIR - 1, -1)), None)

    def _crossing(self, corner: Vec, move: Vec) -> Block | None:
        crossings = sorted(itertools.chain(*(_lines(corner, move, axis) for axis in (0, 1))))
        for share, axis, entered in crossings:
            other, face = 1 - axis, [0.0, 0.0]
            face[axis], at = -math.copysign(1, move[axis]), corner[other] + move[other] * share
            beside = list(_span(at))
            # Both axes may cross at once, straight into a pixel's corner.
            if len(beside) == 1 and move[other] and axis == 1:
                onwards = beside[0] + (1 if move[other] > 0 else -1)
                beside += (
                    [] if self._is_blocked((onwards, entered + round(face[axis]))) else [onwards]
                )
            for line in beside:
                if self._is_blocked(place := (line, entered) if axis else (entered, line)):
                    return Block(share, Vec(*face), place)
        return None

    def _has_solid(self, area: Box) -> bool:
        if self._terrain.outside == "air" and not area.touches(self._terrain.bounds):
            return False
        return bool(self._terrain.region((*area.origin.pixel, *area.grown(1).end.pixel)).any())

    def _is_blocked(self, place: Place) -> bool:
        if (known := self._blocked.get(place)) is None:
            known = self._blocked[place] = bool(self._sprite.overlap(self._terrain, *place).any())
        return known


def _span(at: float) -> range:
    """The whole places that one coordinate is on or between."""
    return range(math.floor(at + _WHOLE), math.ceil(at - _WHOLE) + 1)


def _lines(corner: Vec, move: Vec, axis: int) -> list[tuple[float, int, int]]:
    """Each time that it leaves a whole place on an axis, with the place that it then nears."""
    at, by, way = corner[axis], move[axis], 1 if move[axis] > 0 else -1
    line, found = _span(at)[-1 if by > 0 else 0], []
    while by and (share := max(0.0, (line - at) / by)) < 1:
        found.append((share, axis, line + way))
        line += way
    return found
