"""One tick of a swept sprite: the exact geometry of its pixels against solid ones.

Pixels are squares, so the sprite is clear at a place exactly when it is clear at each of the whole
pixel places round it. A move can therefore meet something only as it crosses a whole pixel.
"""

import itertools
import math
import statistics
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from visualizer.core.geometry import ZERO, Box, Vec, turn_between
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.overlap import contacts_at
from visualizer.terrain.masks.sprite import Sprite
from visualizer.terrain.motion.ball import Bounce
from visualizer.terrain.motion.bounce import (
    MOST_DISAGREEMENT_DEG,
    MOST_ESTIMATES,
    PIECE_PX,
    SweptMove,
)
from visualizer.terrain.normals.probing import HAIR, probe_contact

_WHOLE = 1e-8
_MOST_REMEMBERED = 20_000
_SLOPE_REACH = 6
# A rise of more than this in one pixel is a wall, and not the next stair of a slope.
_TALLEST_STAIR = 6
_MOST_BLOCKS = 24
_MOST_STAIRS = 400

_Place = tuple[int, int]


class Blockage(NamedTuple):
    share: float
    """Of the move, at which it happens."""
    face: Vec
    """Out of the pixel that is in the way, along one axis."""
    place: _Place
    """Where the sprite's corner cannot go."""


class SpriteSweep:
    def __init__(self, terrain: Mask, sprite: Sprite) -> None:
        self._terrain, self._sprite = terrain, sprite
        self._blocked: dict[_Place, bool] = {}

    def first_block(self, centre: Vec, move: Vec) -> Blockage | None:
        """For a sprite that starts clear."""
        if len(self._blocked) > _MOST_REMEMBERED:
            self._blocked.clear()
        pieces, box = math.ceil(move.length / PIECE_PX), self._sprite.box_at(centre)
        for piece in range(pieces):
            begin, step = box.moved(move * (piece / pieces)), move * (1 / pieces)
            area = begin.union(begin.moved(step)).grown(1)
            if self._has_solid(area) and (block := self._crossing(begin.origin, step)):
                return block._replace(share=(piece + block.share) / pieces)
        return None

    def normal_at(self, block: Blockage) -> Vec:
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

    def contact_at(self, block: Blockage) -> Vec:
        return contacts_at(self._terrain, self._sprite, *block.place, block.face)[0].point

    def _height(self, block: Blockage, aside: Vec, near: int) -> int | None:
        """Of the last blocked place along the face's normal, found from its neighbour's."""

        def is_blocked(height: int) -> bool:
            x, y = aside + block.face * height
            return self._is_blocked((block.place[0] + round(x), block.place[1] + round(y)))

        if is_blocked(near):
            rises = range(near, near + _TALLEST_STAIR + 1)
            return next((height for height in rises if not is_blocked(height + 1)), None)
        return next(filter(is_blocked, range(near - 1, near - _TALLEST_STAIR - 1, -1)), None)

    def _crossing(self, corner: Vec, move: Vec) -> Blockage | None:
        crossings = sorted(itertools.chain(*(_lines(corner, move, axis) for axis in (0, 1))))
        for share, axis, entered in crossings:
            other, face = 1 - axis, [0.0, 0.0]
            face[axis], at = -math.copysign(1, move[axis]), corner[other] + move[other] * share
            beside = list(_span(at))
            # Both axes may cross at once, straight into a pixel's corner.
            if len(beside) == 1 and move[other] and axis == 1:
                onwards = beside[0] + (1 if move[other] > 0 else -1)
                if not self._is_blocked((onwards, entered + round(face[axis]))):
                    beside.append(onwards)
            for line in beside:
                if self._is_blocked(place := (line, entered) if axis else (entered, line)):
                    return Blockage(share, Vec(*face), place)
        return None

    def _has_solid(self, area: Box) -> bool:
        if self._terrain.outside == "air" and not area.touches(self._terrain.bounds):
            return False
        return bool(self._terrain.region((*area.origin.pixel, *area.grown(1).end.pixel)).any())

    def _is_blocked(self, place: _Place) -> bool:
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


@dataclass
class SpriteMove(SweptMove):
    """Its velocity answers to the smoothed surface, and its place to the pixels themselves."""

    sweep: SpriteSweep
    _remaining = 1.0

    def run(self, climb: Vec) -> Vec:
        """A sprite has no climb that spans ticks, as a ball may."""
        start, stairs = self.at, min(math.ceil(2 * self.velocity.length), _MOST_STAIRS)
        for _ in range(_MOST_BLOCKS + stairs):
            block = self._advance(self.velocity, self._remaining)
            if block is None or len(self.bounces) >= _MOST_BLOCKS:
                break
            self._respond(block)
        else:
            if self.has_slid and (self.at - start).length < HAIR:
                self.velocity = ZERO
        if self.bounces and self._ball.gravity and not self.has_slid:
            self.velocity = self._ball.keeping(self._energy, self.at, self.velocity, True)
        return climb

    def _advance(self, velocity: Vec, ticks: float) -> Blockage | None:
        block = self.sweep.first_block(self.at, move := velocity * ticks)
        share = block.share if block else 1
        self.at, self._remaining = self.at + move * share, max(0, self._remaining - ticks * share)
        return block

    def _respond(self, block: Blockage) -> None:
        normal = self.sweep.normal_at(block)
        self._rebound(block, normal, may_estimate=True)
        if self.velocity.dot(block.face) < -(HAIR**2) and not self._goes_round(block, normal):
            self._rebound(block, block.face, may_estimate=False)
        if -(HAIR**2) <= (into := self.velocity.dot(block.face)) < 0:
            self.velocity -= block.face * into

    def _rebound(self, block: Blockage, normal: Vec, may_estimate: bool) -> None:
        if self.velocity.dot(normal) < 0:
            self._meet(normal, partial(self._bounce, block, normal, may_estimate))

    def _bounce(self, block: Blockage, normal: Vec, may_estimate: bool) -> Bounce:
        ball, incoming, contact = self._ball, self.velocity, self.sweep.contact_at(block)
        probe = probe_contact(self._mask, contact, normal, self._settings)
        if (estimate := probe.normal) is None or probe.normal_deg is None:
            doubt = "no surface"
        elif not may_estimate or len(self.bounces) >= MOST_ESTIMATES:
            doubt = "corner"
        elif abs(turn_between(probe.normal_deg, normal.degrees)) > MOST_DISAGREEMENT_DEG:
            doubt = "far off"
        elif (
            incoming.dot(estimate) >= 0
            or ball.rebound(incoming, estimate).dot(normal) < -0.1 * incoming.length
        ):
            doubt = "into it"
        else:
            outgoing, shown = ball.rebound(incoming, estimate), probe.reflecting(incoming)
            return Bounce(self.at, contact, incoming, outgoing, probe.normal_deg, shown)
        return self._fallback(contact, normal, probe, doubt)

    def _goes_round(self, block: Blockage, normal: Vec) -> bool:
        """A slope of pixels is a staircase. This moves along the stair's face, to its edge."""
        along = block.face.perpendicular()
        along *= math.copysign(1, along.dot(normal))
        speed, onwards = self.velocity.length, self.velocity.unit().dot(along)
        if along.dot(normal) < HAIR or onwards < HAIR:
            return False
        assert self._ball.sprite is not None
        to_the_edge = -self._ball.sprite.box_at(self.at).origin.dot(along) % 1
        far = to_the_edge if to_the_edge > HAIR else 1 + to_the_edge
        # It takes as long as the part of it that is in the direction of travel.
        ticks, start = min(far * onwards / speed, self._remaining), self.at
        return self._advance(along * (speed / onwards), ticks) is None or self.at != start
