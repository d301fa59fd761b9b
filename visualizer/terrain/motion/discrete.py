"""Motion as most games write it, with a watch on the ways that it goes wrong."""

import math
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from visualizer.core.geometry import ZERO, Vec
from visualizer.core.text import number
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.overlap import overlap_at
from visualizer.terrain.motion.ball import Ball, BallFault, BallTick, Bounce
from visualizer.terrain.motion.bounce import first_touch, nearest_pixel_point
from visualizer.terrain.normals.probing import SearchSettings, probe_from

_STUCK_FROM_TICKS = 3
_STUCK_DEPTH_PX = 0.5
_NOTICEABLE_GAIN_PX = 0.25
_POINT = 1e-3


def fly_discrete(mask: Mask, ball: Ball, settings: SearchSettings) -> Iterator[BallTick]:
    at, velocity, core = ball.start, ball.velocity, ball.sprite.core if ball.sprite else ZERO
    ticks_inside, last_free = 0, None if mask.is_solid(*(at + core).pixel) else at
    for tick in count(1):
        energy, velocity = ball.energy(at, velocity), ball.accelerated(velocity)
        at, bounce, fault = at + velocity, None, None
        if sunk := _sinking(mask, at, ball):
            contact, outwards, depth = sunk
            aim = outwards if outwards.length else -velocity
            probe = probe_from(mask, contact, settings, aim.degrees)
            if probe.normal and probe.normal_deg is not None:
                if velocity.dot(probe.normal) < 0:
                    outgoing = ball.rebound(velocity, probe.normal)
                    shown = probe.reflecting(velocity)
                    bounce = Bounce(at, contact, velocity, outgoing, probe.normal_deg, shown)
                    velocity = outgoing
                at = _backed_out(mask, at, probe.normal, ball)
                fault = _gain(ball, ball.energy(at, velocity) - energy, at, depth)

        left_in = _sinking(mask, at, ball)
        ticks_inside = ticks_inside + 1 if left_in and left_in.depth > _STUCK_DEPTH_PX else 0
        if ticks_inside == _STUCK_FROM_TICKS:
            fault = _stuck(mask, ball, at + core)
        if not mask.is_solid(*(at + core).pixel):
            tunnel = last_free and _tunnel(mask, ball, last_free + core, at + core, velocity)
            fault, last_free = tunnel or fault, at
        status = "stuck" if ticks_inside >= _STUCK_FROM_TICKS else "flying"
        yield BallTick(tick, at, velocity, status, (bounce,) if bounce else (), fault)


class _Sinking(NamedTuple):
    contact: Vec
    outwards: Vec
    depth: float
    """How far the body must move to be clear."""


def _sinking(mask: Mask, centre: Vec, ball: Ball) -> _Sinking | None:
    if sprite := ball.sprite:
        if not (overlap := overlap_at(mask, sprite, centre)).contacts:
            return None
        depth = overlap.way_out.length if overlap.way_out else 2 * ball.reach
        return _Sinking(overlap.contacts[0].point, overlap.contacts[0].facing, depth)
    if mask.is_solid(*centre.pixel):
        # A game sees only the pixels under the ball, so from deeper in it finds no way out.
        if edge := nearest_pixel_point(mask, centre, ball.radius, solid=False):
            return _Sinking(edge, edge - centre, ball.radius + (edge - centre).length)
        return _Sinking(centre, ZERO, 2 * ball.radius)
    edge = nearest_pixel_point(mask, centre, ball.radius)
    return edge and _Sinking(edge, centre - edge, ball.radius - (edge - centre).length)


def _overlaps(mask: Mask, centre: Vec, ball: Ball) -> bool:
    if sprite := ball.sprite:
        return bool(sprite.overlap(mask, *sprite.pixel_corner(centre)).any())
    return _sinking(mask, centre, ball) is not None


def _backed_out(mask: Mask, at: Vec, normal: Vec, ball: Ball) -> Vec:
    """The usual loop: a pixel at a time along the normal, until the ball is clear."""
    for _ in range(math.ceil(2 * ball.reach)):
        at += normal
        if not _overlaps(mask, at, ball):
            break
    return at


def _gain(ball: Ball, gained: float, at: Vec, depth: float) -> BallFault | None:
    if not ball.gravity or (height := gained / abs(ball.gravity)) < _NOTICEABLE_GAIN_PX:
        return None
    cause = f"sank {number(depth)} px in, and was lifted out by whole pixels at no cost in speed"
    effect = f"It can now rise {number(height)} px higher than before, so it never settles."
    return BallFault("gained-energy", at, f"The {ball.noun} {cause}. {effect}")


def _stuck(mask: Mask, ball: Ball, at: Vec) -> BallFault:
    cause = "each push along the estimated normal leaves it inside another part of the surface"
    if mask.is_solid(*at.pixel):
        cause = "it went so deep in one move that the probe finds no way out"
    effect = f"The {ball.noun} has been inside solid for {_STUCK_FROM_TICKS} ticks"
    return BallFault("stuck", at, f"{effect}: {cause}.")


def _tunnel(mask: Mask, ball: Ball, before: Vec, after: Vec, velocity: Vec) -> BallFault | None:
    """Whether the centre has gone through solid since it was last in the air."""
    if (after - before).length > 4 * velocity.length + 4 * ball.reach:
        before = after - velocity * 4
    touch = first_touch(mask, before, after - before, _POINT)
    if touch is None:
        return None
    size = "" if ball.sprite else f" with a radius of {number(ball.radius)}"
    cause = f"The {ball.noun} moves {number(velocity.length, 1)} px a tick{size}."
    effect = "No tick found it on the near side of this wall, so it came out on the far side."
    return BallFault("tunnelled", touch.point, f"{cause} {effect}")
