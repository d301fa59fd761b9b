"""Motion as most games write it, with a watch on the ways that it goes wrong."""

import math
from collections.abc import Iterator
from itertools import count

from visualizer.core.geometry import Vec
from visualizer.core.text import number
from visualizer.masks.mask import Mask
from visualizer.motion.ball import Ball, BallTick, Bounce, Fault
from visualizer.motion.surface import first_touch, nearest_pixel_point
from visualizer.normals.probing import SearchSettings, probe_from

_STUCK_FROM_TICKS = 3
_STUCK_DEPTH_PX = 0.5
_NOTICEABLE_GAIN_PX = 0.25
_POINT = 1e-3


def fly_discrete(mask: Mask, ball: Ball, settings: SearchSettings) -> Iterator[BallTick]:
    at, velocity = ball.start, ball.velocity
    ticks_inside, last_free = 0, None if mask.is_solid(*at.pixel) else at
    for tick in count(1):
        energy, velocity = ball.energy(at, velocity), ball.accelerated(velocity)
        at, bounce, fault = at + velocity, None, None
        if overlap := _overlap(mask, at, ball.radius):
            contact, depth = overlap
            outwards = contact - at if depth > ball.radius else at - contact
            probe = probe_from(
                mask, contact, settings, (outwards if outwards.length else -velocity).degrees
            )
            if probe.normal and probe.normal_deg is not None:
                if velocity.dot(probe.normal) < 0:
                    outgoing = ball.rebound(velocity, probe.normal)
                    shown = probe.reflecting(velocity)
                    bounce = Bounce(at, contact, velocity, outgoing, probe.normal_deg, shown)
                    velocity = outgoing
                at = _backed_out(mask, at, probe.normal, ball.radius)
                fault = _gain(ball, ball.energy(at, velocity) - energy, at, depth)

        left_in = _overlap(mask, at, ball.radius)
        ticks_inside = ticks_inside + 1 if left_in and left_in[1] > _STUCK_DEPTH_PX else 0
        if ticks_inside == _STUCK_FROM_TICKS:
            fault = _stuck(mask, at)
        if not mask.is_solid(*at.pixel):
            fault = (last_free and _tunnel(mask, ball, last_free, at, velocity)) or fault
            last_free = at
        status = "stuck" if ticks_inside >= _STUCK_FROM_TICKS else "flying"
        yield BallTick(tick, at, velocity, status, (bounce,) if bounce else (), fault)


def _overlap(mask: Mask, centre: Vec, radius: float) -> tuple[Vec, float] | None:
    """The nearest point of the surface, and how far the ball must move to clear it."""
    if mask.is_solid(*centre.pixel):
        # A game sees only the pixels under the ball, so from deeper in it finds no way out.
        edge = nearest_pixel_point(mask, centre, radius, solid=False)
        return (edge, radius + (edge - centre).length) if edge else (centre, 2 * radius)
    edge = nearest_pixel_point(mask, centre, radius)
    return (edge, radius - (edge - centre).length) if edge else None


def _backed_out(mask: Mask, at: Vec, normal: Vec, radius: float) -> Vec:
    """The usual loop: a pixel at a time along the normal, until the ball is clear."""
    for _ in range(math.ceil(2 * radius)):
        at += normal
        if _overlap(mask, at, radius) is None:
            break
    return at


def _gain(ball: Ball, gained: float, at: Vec, depth: float) -> Fault | None:
    if not ball.gravity or (height := gained / abs(ball.gravity)) < _NOTICEABLE_GAIN_PX:
        return None
    return Fault(
        "gained-energy",
        at,
        f"The ball sank {number(depth)} px in, and was lifted out by whole pixels at no cost in "
        f"speed. It can now rise {number(height)} px higher than before, so it never settles.",
    )


def _stuck(mask: Mask, at: Vec) -> Fault:
    cause = "each push along the estimated normal leaves it inside another part of the surface"
    if mask.is_solid(*at.pixel):
        cause = "it went so deep in one move that the probe finds no way out"
    return Fault(
        "stuck", at, f"The ball has been inside solid for {_STUCK_FROM_TICKS} ticks: {cause}."
    )


def _tunnel(mask: Mask, ball: Ball, before: Vec, after: Vec, velocity: Vec) -> Fault | None:
    """Whether the centre has gone through solid since it was last in the air."""
    if (after - before).length > 4 * velocity.length + 4 * ball.radius:
        before = after - velocity * 4
    touch = first_touch(mask, before, after - before, _POINT)
    if touch is None:
        return None
    return Fault(
        "tunnelled",
        touch.point,
        f"The ball moves {number(velocity.length, 1)} px a tick with a radius of "
        f"{number(ball.radius)}. "
        "No tick found it on the near side of this wall, so it came out on the far side.",
    )
