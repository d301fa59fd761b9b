"""One tick of a swept ball: the exact geometry of a disc against pixels, and its bounces."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from visualizer.core.geometry import ZERO, Box, Vec, turn_between
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.picture import Bits
from visualizer.terrain.motion.ball import Ball, Bounce
from visualizer.terrain.normals.probing import HAIR, Probe, SearchSettings, probe_contact

# A longer move is swept in pieces, so that the pixels looked at stay near its line.
PIECE_PX = 32
_SLACK = 1e-9
_MOST_CONTACTS = 24
# Beyond this many bounces in a tick, the estimator may be what keeps the ball in a corner.
MOST_ESTIMATES = 4
MOST_DISAGREEMENT_DEG = 50
# Slower than this many ticks of gravity, a ball lands and stays; otherwise it would hop for ever.
_LANDING_TICKS = 1.5
_ROCKING_KEPT = 0.98
ASLEEP_PX = 1e-3
# No pixel of a straight slope stands further out of it than a pixel's diagonal.
_STAIR_HEIGHTS = (0.25, 0.5, 0.75, 1, 1.25, 1.5)
_CLEAR_AFTER_PX = 6


class Touch(NamedTuple):
    share: float
    """Of the move, at which it happens."""
    point: Vec
    normal: Vec
    """From the point to the disc's centre."""


def first_touch(mask: Mask, start: Vec, move: Vec, radius: float) -> Touch | None:
    """Where a disc that starts clear first meets a solid pixel."""
    pieces = math.ceil(move.length / PIECE_PX)
    for piece in range(pieces):
        begin, step = start + move * (piece / pieces), move * (1 / pieces)
        area = Box.enclosing((begin, begin + step)).grown(radius)
        pixels, origin = _pixels_in(mask, area)
        if pixels is not None and (touch := _sweep(pixels, begin - origin, step, radius)):
            return Touch((piece + touch.share) / pieces, touch.point + origin, touch.normal)
    return None


def nearest_pixel_point(mask: Mask, centre: Vec, reach: float, solid: bool = True) -> Vec | None:
    """The closest point of any solid pixel, or of any free one, if it is nearer than `reach`."""
    left, top = (centre - Vec(reach, reach)).pixel
    right, bottom = (centre + Vec(reach + 1, reach + 1)).pixel
    rows, columns = np.nonzero(mask.region((left, top, right, bottom)) == solid)
    if not rows.size:
        return None
    xs = np.clip(centre.x, columns + left, columns + (left + 1))
    ys = np.clip(centre.y, rows + top, rows + (top + 1))
    best = np.hypot(xs - centre.x, ys - centre.y).argmin()
    point = Vec(float(xs[best]), float(ys[best]))
    return point if (point - centre).length < reach - _SLACK else None


def _pixels_in(mask: Mask, area: Box) -> tuple[Bits | None, Vec]:
    """With a border, so that every edge inside the area has both its pixels. None for all air."""
    (left, top), (right, bottom) = area.grown(1.5).origin.pixel, area.grown(2).end.pixel
    if mask.outside == "air" and not area.grown(1).touches(mask.bounds):
        return None, Vec(left, top)
    pixels = mask.region((left, top, right, bottom))
    return pixels if pixels.any() else None, Vec(left, top)


def _sweep(pixels: Bits, start: Vec, move: Vec, radius: float) -> Touch | None:
    upright = _against_edges(pixels.T, Vec(start.y, start.x), Vec(move.y, move.x), radius)
    touches = [
        _against_edges(pixels, start, move, radius),
        upright and Touch(upright.share, Vec(*upright.point[::-1]), Vec(*upright.normal[::-1])),
        _against_corners(pixels, start, move, radius),
    ]
    return min((touch for touch in touches if touch), key=lambda touch: touch.share, default=None)


def _against_edges(pixels: Bits, start: Vec, move: Vec, radius: float) -> Touch | None:
    """The level edges that face the move."""
    if not move.y:
        return None
    way = math.copysign(1, move.y)
    above, below = pixels[:-1], pixels[1:]
    rows, columns = np.nonzero(below > above if way > 0 else above > below)
    ahead = (rows + 1 - start.y) * way
    # Capped before the division, which a tiny move would make overflow.
    shares = np.clip(ahead - radius, 0, 2 * abs(move.y)) / abs(move.y)
    xs = start.x + move.x * shares
    hits = np.flatnonzero((ahead > 0) & (shares <= 1) & (xs >= columns) & (xs <= columns + 1))
    if not hits.size:
        return None
    first = hits[shares[hits].argmin()]
    return Touch(float(shares[first]), Vec(float(xs[first]), float(rows[first] + 1)), Vec(0, -way))


def _against_corners(pixels: Bits, start: Vec, move: Vec, radius: float) -> Touch | None:
    """Only corners that stick out can be met before an edge is."""
    solid = pixels.view(np.uint8)
    solid_round_corner = solid[:-1, :-1] + solid[:-1, 1:] + solid[1:, :-1] + solid[1:, 1:]
    rows, columns = np.nonzero(solid_round_corner == 1)
    length, heading = move.length, move.unit()
    across, down = columns + 1 - start.x, rows + 1 - start.y
    along, aside = across * heading.x + down * heading.y, across * heading.y - down * heading.x
    # The slack lets a disc that slides along an edge pass the corner at its end.
    near = np.flatnonzero((along > 0) & (np.abs(aside) < radius - _SLACK))
    if not near.size:
        return None
    distances = along[near] - np.sqrt(radius**2 - aside[near] ** 2)
    share, first = max(0, float(distances.min())) / length, near[distances.argmin()]
    corner = Vec(float(columns[first] + 1), float(rows[first] + 1))
    return Touch(share, corner, (start + move * share - corner).unit()) if share <= 1 else None


@dataclass
class SweptMove:
    """One tick of a swept ball or sprite."""

    _mask: Mask
    _ball: Ball
    _settings: SearchSettings
    at: Vec
    velocity: Vec

    def __post_init__(self) -> None:
        self._energy = self._ball.energy(self.at, self.velocity)
        self._speed_before = self.velocity.length
        self.velocity = self._ball.accelerated(self.velocity)
        self.bounces: list[Bounce] = []
        self.has_slid, self.note = False, ""

    def _meet(self, normal: Vec, bounce_off: Callable[[], Bounce | None]) -> None:
        """Too slow to leave the surface, it slides along it."""
        ball, before = self._ball, self.velocity
        if -before.dot(normal) <= _LANDING_TICKS * abs(ball.gravity) + HAIR:
            self.velocity, self.has_slid = ball.rebound(before, normal, restitution=0), True
        elif bounce := bounce_off():
            self.bounces.append(bounce)
            self.velocity = bounce.outgoing
            self._energy -= (before.length**2 - self.velocity.length**2) / 2

    def _fallback(self, contact: Vec, normal: Vec, probe: Probe, doubt: str) -> Bounce:
        """Straight off the face that it hit, as the estimate is in doubt."""
        off = abs(turn_between(probe.normal_deg or 0, normal.degrees))
        why = self._ball.fallback_words(doubt, off)
        outgoing = self._ball.rebound(self.velocity, normal)
        return Bounce(self.at, contact, self.velocity, outgoing, normal.degrees, probe, why)


class BallMove(SweptMove):
    _has_climbed, _climb = False, ZERO

    def run(self, climb: Vec) -> Vec:
        """Takes and returns what is left of a climb over a stair, which may span ticks."""
        start, remaining, normals, self._climb = self.at, 1.0, [], climb
        for _ in range(_MOST_CONTACTS):
            remaining = self._climbed(remaining)
            move = self.velocity * remaining
            is_moving = move.length > HAIR**2
            touch = first_touch(self._mask, self.at, move, self._ball.radius) if is_moving else None
            if touch is None:
                self.at += move
                break
            self.at += move * touch.share
            remaining *= 1 - touch.share
            normals.append(touch.normal)
            self._meet(touch.normal, partial(self._bounce, touch))
        else:
            if (self.at - start).length < 0.01 * self.velocity.length + ASLEEP_PX:
                self._unjam(*normals[-2:])
        if self.has_slid:
            self._gain_nothing(start)
        elif (self.bounces or self._has_climbed) and self._ball.gravity:
            has_climbed = self._has_climbed
            self.velocity = self._ball.keeping(self._energy, self.at, self.velocity, has_climbed)
        return self._climb

    def _climbed(self, remaining: float) -> float:
        """Climbing uses up the move. Returns the share of the tick that is left."""
        reach = self.velocity.length * remaining
        if not any(self._climb) or not reach:
            return remaining
        part = self._climb * min(1, reach / self._climb.length)
        self.at, self._climb, self._has_climbed = self.at + part, self._climb - part, True
        return max(0, remaining * (1 - part.length / reach))

    def _bounce(self, touch: Touch) -> Bounce | None:
        """None where the ball only brushes a stair of the slope that it is leaving."""
        ball, incoming = self._ball, self.velocity
        probe = probe_contact(self._mask, touch.point, touch.normal, self._settings)
        doubt = "no surface"
        if probe.normal is not None and probe.normal_deg is not None:
            is_approaching = incoming.dot(probe.normal) < 0
            outgoing = ball.rebound(incoming, probe.normal) if is_approaching else incoming
            doubt = self._doubt(probe.normal, touch, outgoing)
            is_plain = probe.status == "ok" and len(self.bounces) < MOST_ESTIMATES
            if not doubt or (is_plain and self._finds_climb(probe.normal, outgoing)):
                shown = probe.reflecting(incoming)
                bounce = Bounce(self.at, touch.point, incoming, outgoing, probe.normal_deg, shown)
                return bounce if is_approaching else None
        return self._fallback(touch.point, touch.normal, probe, doubt)

    def _doubt(self, normal: Vec, touch: Touch, outgoing: Vec) -> str:
        if abs(turn_between(normal.degrees, touch.normal.degrees)) > MOST_DISAGREEMENT_DEG:
            return "far off"
        if self.velocity.dot(normal) >= 0:
            return "leaving"
        if outgoing.dot(touch.normal) < -(HAIR**2):
            return "into it"
        return "corner" if len(self.bounces) >= MOST_ESTIMATES else ""

    def _finds_climb(self, normal: Vec, outgoing: Vec) -> bool:
        """A slope of pixels is a staircase, and a grazing ball meets the front of a stair.

        That face says nothing of the slope. If rising by a stair's height clears the way, the
        estimate was right.
        """
        mask, radius = self._mask, self._ball.radius
        onwards = outgoing.unit() * (radius + _CLEAR_AFTER_PX)
        for height in _STAIR_HEIGHTS:
            is_too_slow = outgoing.length**2 <= 8 * abs(self._ball.gravity) * height
            if is_too_slow or first_touch(mask, self.at, normal * height, radius):
                return False
            if first_touch(mask, self.at + normal * height, onwards, radius) is None:
                self._climb = normal * height
                return True
        return False

    def _unjam(self, one: Vec, other: Vec) -> None:
        """Between two contacts with no room at all, reflecting in turn gets nowhere."""
        if self.has_slid and not self.bounces:
            self.velocity = ZERO
            return
        out = one + other
        if out.length < HAIR:
            out = one.perpendicular() * math.copysign(1, self.velocity.dot(one.perpendicular()))
        self.velocity = out.unit() * self.velocity.length
        self.note = "The ball was jammed between two surfaces, so it fell back on the way out."

    def _gain_nothing(self, start: Vec) -> None:
        """A slide gets a whole tick's gravity for part of a fall, which would rock it for ever."""
        earned = self._speed_before**2 + 2 * self._ball.gravity * (self.at.y - start.y)
        if self.velocity.length**2 > earned + HAIR**2 * self._speed_before**2 + HAIR**2:
            self.velocity = self.velocity.unit() * (_ROCKING_KEPT * math.sqrt(max(earned, 0)))
