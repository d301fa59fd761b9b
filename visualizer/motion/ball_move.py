"""One tick of a swept ball."""

import math

from visualizer.core.geometry import ZERO, Vec, turn_between
from visualizer.core.text import number
from visualizer.masks.mask import Mask
from visualizer.motion.ball import Ball, Bounce
from visualizer.motion.surface import Touch, first_touch
from visualizer.normals.probing import SearchSettings, probe_from

_MOST_CONTACTS = 24
# Beyond this many bounces in a tick, the estimator may be what keeps the ball in a corner.
MOST_ESTIMATES = 4
MOST_DISAGREEMENT_DEG = 50
# Slower than this many ticks of gravity, a ball lands and stays; otherwise it would hop for ever.
LANDING_TICKS = 1.5
_ROCKING_KEPT = 0.98
ASLEEP_PX = 1e-3
_HAIR = 1e-6
# No pixel of a straight slope stands further out of it than a pixel's diagonal.
_STAIR_HEIGHTS = (0.25, 0.5, 0.75, 1, 1.25, 1.5)
_CLEAR_AFTER_PX = 6


class BallMove:
    def __init__(
        self, mask: Mask, ball: Ball, settings: SearchSettings, at: Vec, velocity: Vec
    ) -> None:
        self._mask, self._ball, self._settings = mask, ball, settings
        self._energy, self._speed_before = ball.energy(at, velocity), velocity.length
        self.at, self.velocity = at, ball.accelerated(velocity)
        self.bounces: list[Bounce] = []
        self.has_slid = self._has_climbed = False
        self._climb = ZERO
        self.note = ""

    def run(self, climb: Vec) -> Vec:
        """Takes and returns what is left of a climb over a stair, which may span ticks."""
        start, remaining, normals, self._climb = self.at, 1.0, [], climb
        for _ in range(_MOST_CONTACTS):
            remaining = self._climbed(remaining)
            move = self.velocity * remaining
            touch = (
                first_touch(self._mask, self.at, move, self._ball.radius)
                if move.length > _HAIR**2
                else None
            )
            if touch is None:
                self.at += move
                break
            self.at += move * touch.share
            remaining *= 1 - touch.share
            normals.append(touch.normal)
            self._respond(touch)
        else:
            if (self.at - start).length < 0.01 * self.velocity.length + ASLEEP_PX:
                self._unjam(*normals[-2:])
        if self.has_slid:
            self._gain_nothing(start)
        elif (self.bounces or self._has_climbed) and self._ball.gravity:
            self.velocity = self._ball.keeping(
                self._energy, self.at, self.velocity, self._has_climbed
            )
        return self._climb

    def _climbed(self, remaining: float) -> float:
        """Climbing uses up the move. Returns the share of the tick that is left."""
        reach = self.velocity.length * remaining
        if not any(self._climb) or not reach:
            return remaining
        part = self._climb * min(1, reach / self._climb.length)
        self.at, self._climb, self._has_climbed = self.at + part, self._climb - part, True
        return max(0, remaining * (1 - part.length / reach))

    def _respond(self, touch: Touch) -> None:
        ball, before = self._ball, self.velocity
        if -before.dot(touch.normal) <= LANDING_TICKS * abs(ball.gravity) + _HAIR:
            self.velocity, self.has_slid = ball.rebound(before, touch.normal, restitution=0), True
            return
        if bounce := self._bounce(touch):
            self.bounces.append(bounce)
            self.velocity = bounce.outgoing
        self._energy -= (before.length**2 - self.velocity.length**2) / 2

    def _bounce(self, touch: Touch) -> Bounce | None:
        """None where the ball only brushes a stair of the slope that it is leaving."""
        ball, incoming, true_deg = self._ball, self.velocity, touch.normal.degrees
        # A hair off the surface, so that rounding cannot put one detector in solid and
        # not the other.
        probe = probe_from(self._mask, touch.point + touch.normal * _HAIR, self._settings, true_deg)
        doubt = "the estimator found no surface"
        if probe.normal is not None and probe.normal_deg is not None:
            is_approaching = incoming.dot(probe.normal) < 0
            outgoing = ball.rebound(incoming, probe.normal) if is_approaching else incoming
            doubt = self._doubt(probe.normal, touch, outgoing)
            is_plain = probe.status == "ok" and len(self.bounces) < MOST_ESTIMATES
            if not doubt or (is_plain and self._finds_climb(probe.normal, outgoing)):
                shown = probe.reflecting(incoming)
                bounce = Bounce(self.at, touch.point, incoming, outgoing, probe.normal_deg, shown)
                return bounce if is_approaching else None
        why = f"Fell back on the direction from the contact to the ball's centre: {doubt}."
        outgoing = ball.rebound(incoming, touch.normal)
        return Bounce(self.at, touch.point, incoming, outgoing, true_deg, probe, why)

    def _doubt(self, normal: Vec, touch: Touch, outgoing: Vec) -> str:
        off = abs(turn_between(normal.degrees, touch.normal.degrees))
        if off > MOST_DISAGREEMENT_DEG:
            return f"the estimate is {number(off, 0)}° away from it"
        if self.velocity.dot(normal) >= 0:
            return "by the estimate, the ball is not approaching"
        if outgoing.dot(touch.normal) < -(_HAIR**2):
            return "the estimate would send the ball into the pixel that it hit"
        return "the ball is rattling in a corner" if len(self.bounces) >= MOST_ESTIMATES else ""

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
        if out.length < _HAIR:
            out = one.perpendicular() * math.copysign(1, self.velocity.dot(one.perpendicular()))
        self.velocity = out.unit() * self.velocity.length
        self.note = "The ball was jammed between two surfaces, so it fell back on the way out."

    def _gain_nothing(self, start: Vec) -> None:
        """A slide gets a whole tick's gravity for part of a fall, which would rock it for ever."""
        earned = self._speed_before**2 + 2 * self._ball.gravity * (self.at.y - start.y)
        if self.velocity.length**2 > earned + _HAIR**2 * self._speed_before**2 + _HAIR**2:
            self.velocity = self.velocity.unit() * (_ROCKING_KEPT * math.sqrt(max(earned, 0)))
