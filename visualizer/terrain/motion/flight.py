"""Flying a ball or a sprite, tick after tick, alone or as a spray."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import ZERO, Vec, direction, turn_between
from visualizer.core.text import number, pair
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.overlap import furthest_way_out, way_out
from visualizer.terrain.masks.sprite import Sprite, as_sprite
from visualizer.terrain.motion.ball import Ball, BallTick
from visualizer.terrain.motion.bounce import ASLEEP_PX, BallMove, nearest_pixel_point
from visualizer.terrain.motion.discrete import fly_discrete
from visualizer.terrain.motion.sprite_bounce import SpriteMove, SpriteSweep
from visualizer.terrain.normals.probing import SearchSettings, probe_from

_ROCKING_PX = 0.4
_ROCKING_TICKS = 40
_SPRAY_DEG = 1.5


def fly_swept(mask: Mask, ball: Ball, settings: SearchSettings) -> Iterator[BallTick]:
    """Motion that finds each contact exactly, and asks the estimator only which way to bounce."""
    at = _clear_start(mask, ball)
    moved = f"The {ball.noun} overlapped solid, so it starts at {pair(at)}."
    return _ticks(mask, ball, settings, at, "" if at == ball.start else moved)


def _clear_start(mask: Mask, ball: Ball) -> Vec:
    """A position from a game's log is often a little way in."""
    if sprite := ball.sprite:
        if (out := way_out(mask, sprite, ball.start)) is None:
            raise InputError(
                f"the start {pair(ball.start)} is inside solid, with no room for the sprite "
                f"within {furthest_way_out(sprite)} px"
            )
        return ball.start + out
    reach = 2 * ball.radius + 4
    for ring in range(33):
        for degrees in range(90, 450, 15) if ring else (0,):
            at = ball.start + direction(degrees) * (reach * (ring / 32) ** 2)
            if not mask.is_solid(*at.pixel) and nearest_pixel_point(mask, at, ball.radius) is None:
                return at
    raise InputError(
        f"the start {pair(ball.start)} is inside solid, with no room for a ball of "
        f"radius {number(ball.radius)} within {number(reach)} px"
    )


def _ticks(
    mask: Mask, ball: Ball, settings: SearchSettings, at: Vec, note: str
) -> Iterator[BallTick]:
    velocity, is_asleep, climb = ball.velocity, False, ZERO
    anchor, anchored_tick = at, 0
    begin: Callable[[Vec, Vec], BallMove | SpriteMove] = partial(BallMove, mask, ball, settings)
    if ball.sprite:
        begin = partial(SpriteMove, mask, ball, settings, sweep=SpriteSweep(mask, ball.sprite))
    for tick in itertools.count(1):
        if is_asleep:
            yield BallTick(tick, at, ZERO, "resting")
            continue
        move = begin(at, velocity)
        climb = move.run(climb)
        is_asleep = move.has_slid and max((move.at - at).length, move.velocity.length) < ASLEEP_PX
        if (move.at - anchor).length > _ROCKING_PX:
            anchor, anchored_tick = move.at, tick
        # In the notch between two pixels a ball can rock by a hair without ever stopping.
        is_asleep |= move.has_slid and tick - anchored_tick > _ROCKING_TICKS
        at, velocity = move.at, ZERO if is_asleep else move.velocity
        moving = "sliding" if move.has_slid else "flying"
        status = "resting" if is_asleep else moving
        said = note if tick == 1 else move.note
        if not said and is_asleep and not ball.sprite:
            said = _why_held(mask, ball, settings, at)
        yield BallTick(tick, at, velocity, status, tuple(move.bounces), note=said)


def _why_held(mask: Mask, ball: Ball, settings: SearchSettings, at: Vec) -> str:
    """A word for a ball that rests where a smooth slope would let it slide."""
    contact = nearest_pixel_point(mask, at, ball.radius + 0.5)
    if contact is None or not ball.gravity:
        return ""
    probe = probe_from(mask, contact, settings, (at - contact).degrees)
    if probe.status != "ok" or probe.normal_deg is None:
        return ""
    tilt = abs(turn_between(probe.normal_deg, 90 if ball.gravity > 0 else 270))
    if tilt <= math.degrees(math.atan(ball.friction)) + settings.step:
        return ""
    slope = f"a smooth slope of {number(tilt, 0)}°"
    return f"A stair of pixels holds the ball. On {slope} it would slide."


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
        velocity = map(limits.BALL_VELOCITY.clamp, (direction(heading + turn) * speed).rounded(2))
        balls.append(replace(ball, start=start.rounded(2), velocity=Vec(*velocity)))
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
