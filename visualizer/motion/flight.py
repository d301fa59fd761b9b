"""Flying a ball under either motion, alone or as a spray."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec, direction
from visualizer.masks.mask import Mask
from visualizer.masks.sprite import Sprite, as_sprite
from visualizer.motion.ball import Ball, BallTick
from visualizer.motion.discrete import fly_discrete
from visualizer.motion.swept import fly_swept
from visualizer.normals.probing import SearchSettings

_SPRAY_DEG = 1.5


def fly(mask: Mask, ball: Ball, settings: SearchSettings) -> Iterator[BallTick]:
    """Tick after tick, without end. A ball that leaves the image may yet fall back in."""
    ticks = (fly_swept if ball.motion == "swept" else fly_discrete)(mask, ball, settings)
    area = mask.bounds.grown(ball.reach)
    return (tick if area.contains(tick.at) else replace(tick, status="outside") for tick in ticks)


def is_gone(mask: Mask, ball: Ball, tick: BallTick) -> bool:
    """Whether the ball has left the image, with nothing to bring it back."""
    (x, y), (across, down), area = tick.at, tick.velocity, mask.bounds.grown(ball.reach)
    return mask.outside == "air" and (
        (x < area.left and across <= 0)
        or (x > area.right and across >= 0)
        or (y < area.top and down <= 0 and ball.gravity <= 0)
        or (y > area.bottom and down >= 0 and ball.gravity >= 0)
    )


def impact_of(tick: BallTick) -> Vec | None:
    """Where the ball first touched anything in this tick."""
    if tick.bounces:
        return tick.bounces[0].contact
    return tick.at if tick.status in ("sliding", "resting", "stuck") else None


def spray(ball: Ball, shots: int) -> list[Ball]:
    """Starts spread over one tick's move and a few degrees, as between two runs of a game."""
    heading, speed = ball.velocity.degrees, ball.velocity.length
    balls = []
    for shot in range(shots):
        turn = ((shot * (math.sqrt(5) - 1) / 2 + 0.5) % 1 - 0.5) * 2 * _SPRAY_DEG
        start = ball.start + ball.velocity.unit() * (min(speed, 64) * shot / shots)
        velocity = direction(heading + turn) * speed
        rounded = [Vec(*(round(part, 2) for part in vector)) for vector in (start, velocity)]
        balls.append(
            replace(
                ball, start=rounded[0], velocity=Vec(*map(limits.BALL_VELOCITY.clamp, rounded[1]))
            )
        )
    return balls


def bounce(
    mask: Mask,
    start: Sequence[float],
    velocity: Sequence[float],
    *,
    ticks: int,
    ball: float | None = None,
    shape: Mask | Sprite | None = None,
    gravity: float = Ball.gravity,
    restitution: float = Ball.restitution,
    friction: float = Ball.friction,
    motion: str = Ball.motion,
    **probe_options: Any,
) -> Iterator[BallTick]:
    """Fly a ball of radius `ball`, or the sprite `shape`. The options are the command's."""
    limits.TICKS.check("ticks", ticks)
    at, step = limits.vector("the start", start), limits.vector("velocity", velocity)
    if (ball is None) == (shape is None):
        raise InputError("give either ball, which is a radius, or shape, which is a mask")
    radius = Ball.radius if ball is None else ball
    thrown = Ball(at, step, radius, gravity, restitution, friction, motion, as_sprite(shape))
    return itertools.islice(fly(mask, thrown, SearchSettings(**probe_options)), ticks)
