"""One tick of a swept sprite."""

import math

from visualizer.core.geometry import ZERO, Vec, turn_between
from visualizer.core.text import number
from visualizer.masks.mask import Mask
from visualizer.motion.ball import Ball, Bounce
from visualizer.motion.ball_move import LANDING_TICKS, MOST_DISAGREEMENT_DEG, MOST_ESTIMATES
from visualizer.motion.sprite_sweep import Block, SpriteSweep
from visualizer.normals.probing import SearchSettings, probe_from

_MOST_BLOCKS = 24
_MOST_STAIRS = 400
_HAIR = 1e-6


class SpriteMove:
    """Its velocity answers to the smoothed surface, and its place to the pixels themselves."""

    def __init__(
        self,
        mask: Mask,
        ball: Ball,
        settings: SearchSettings,
        sweep: SpriteSweep,
        at: Vec,
        velocity: Vec,
    ) -> None:
        self._mask, self._ball, self._settings, self._sweep = mask, ball, settings, sweep
        self._energy = ball.energy(at, velocity)
        self.at, self.velocity = at, ball.accelerated(velocity)
        self.bounces: list[Bounce] = []
        self.has_slid, self.note = False, ""
        self._remaining = 1.0

    def run(self, climb: Vec) -> Vec:
        """A sprite has no climb that spans ticks, as a ball may."""
        start, stairs = self.at, min(math.ceil(2 * self.velocity.length), _MOST_STAIRS)
        for _ in range(_MOST_BLOCKS + stairs):
            block = self._advance(self.velocity, self._remaining)
            if block is None or len(self.bounces) >= _MOST_BLOCKS:
                break
            self._respond(block)
        else:
            if self.has_slid and (self.at - start).length < _HAIR:
                self.velocity = ZERO
        if self.bounces and self._ball.gravity and not self.has_slid:
            self.velocity = self._ball.keeping(self._energy, self.at, self.velocity, True)
        return climb

    def _advance(self, velocity: Vec, ticks: float) -> Block | None:
        block = self._sweep.first_block(self.at, move := velocity * ticks)
        share = block.share if block else 1
        self.at, self._remaining = self.at + move * share, max(0, self._remaining - ticks * share)
        return block

    def _respond(self, block: Block) -> None:
        normal = self._sweep.normal_at(block)
        self._rebound(block, normal, may_estimate=True)
        if self.velocity.dot(block.face) < -(_HAIR**2) and not self._goes_round(block, normal):
            self._rebound(block, block.face, may_estimate=False)
        if -(_HAIR**2) <= (into := self.velocity.dot(block.face)) < 0:
            self.velocity -= block.face * into

    def _rebound(self, block: Block, normal: Vec, may_estimate: bool) -> None:
        ball, before = self._ball, self.velocity
        if (into := -before.dot(normal)) <= 0:
            return
        if into <= LANDING_TICKS * abs(ball.gravity) + _HAIR:
            self.velocity, self.has_slid = ball.rebound(before, normal, restitution=0), True
            return
        self.bounces.append(bounce := self._bounce(block, normal, may_estimate))
        self.velocity = bounce.outgoing
        self._energy -= (before.length**2 - self.velocity.length**2) / 2

    def _bounce(self, block: Block, normal: Vec, may_estimate: bool) -> Bounce:
        ball, incoming, contact = self._ball, self.velocity, self._sweep.contact_at(block)
        probe = probe_from(self._mask, contact + normal * _HAIR, self._settings, normal.degrees)
        if (estimate := probe.normal) is None or probe.normal_deg is None:
            doubt = "the estimator found no surface"
        elif not may_estimate or len(self.bounces) >= MOST_ESTIMATES:
            doubt = "the sprite is in a corner"
        elif (off := abs(turn_between(probe.normal_deg, normal.degrees))) > MOST_DISAGREEMENT_DEG:
            doubt = f"the estimate is {number(off, 0)}° away from it"
        elif (
            incoming.dot(estimate) >= 0
            or ball.rebound(incoming, estimate).dot(normal) < -0.1 * incoming.length
        ):
            doubt = "the estimate would send the sprite into what it hit"
        else:
            outgoing, shown = ball.rebound(incoming, estimate), probe.reflecting(incoming)
            return Bounce(self.at, contact, incoming, outgoing, probe.normal_deg, shown)
        why = f"Fell back on the direction that frees the sprite: {doubt}."
        return Bounce(
            self.at, contact, incoming, ball.rebound(incoming, normal), normal.degrees, probe, why
        )

    def _goes_round(self, block: Block, normal: Vec) -> bool:
        """A slope of pixels is a staircase. This moves along the stair's face, to its edge."""
        along = block.face.perpendicular()
        along *= math.copysign(1, along.dot(normal))
        speed, onwards = self.velocity.length, self.velocity.unit().dot(along)
        if along.dot(normal) < _HAIR or onwards < _HAIR:
            return False
        assert self._ball.sprite is not None
        to_the_edge = -self._ball.sprite.box_at(self.at).origin.dot(along) % 1
        far = to_the_edge if to_the_edge > _HAIR else 1 + to_the_edge
        # It takes as long as the part of it that is in the direction of travel.
        ticks, start = min(far * onwards / speed, self._remaining), self.at
        return self._advance(along * (speed / onwards), ticks) is None or self.at != start
