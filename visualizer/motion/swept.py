"""Motion that finds each contact exactly, and asks the estimator only which way to bounce."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

from visualizer.core.errors import InputError
from visualizer.core.geometry import ZERO, Vec, direction, turn_between
from visualizer.core.text import number, pair
from visualizer.masks.mask import Mask
from visualizer.masks.overlap import furthest_way_out, way_out
from visualizer.motion.ball import Ball, BallTick
from visualizer.motion.ball_move import ASLEEP_PX, BallMove
from visualizer.motion.sprite_move import SpriteMove
from visualizer.motion.sprite_sweep import SpriteSweep
from visualizer.motion.surface import nearest_pixel_point
from visualizer.normals.probing import SearchSettings, probe_from

_ROCKING_PX = 0.4
_ROCKING_TICKS = 40


def fly_swept(mask: Mask, ball: Ball, settings: SearchSettings) -> Iterator[BallTick]:
    at = _clear_start(mask, ball)
    note = (
        "" if at == ball.start else f"The {ball.noun} overlapped solid, so it starts at {pair(at)}."
    )
    return _ticks(mask, ball, settings, at, note)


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
        begin = partial(SpriteMove, mask, ball, settings, SpriteSweep(mask, ball.sprite))
    for tick in count(1):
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
        said = (note if tick == 1 else move.note) or (
            _why_held(mask, ball, settings, at) if is_asleep and not ball.sprite else ""
        )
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
    return (
        f"A stair of pixels holds the ball. On a smooth slope of {number(tilt, 0)}° it would slide."
    )
