"""Choosing starts and steps. Bugs live at boundaries, so those come far more often than by luck."""

import itertools
import math
from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.hunts.reach import Reach
from visualizer.hunts.trial import Stage, Trial, is_legal
from visualizer.solids.clearance import can_get, forbidden_by
from visualizer.solids.solid import Solid

RUN_TICKS = 12
_TRIALS_AT_A_SITE = 24
_ATTEMPTS = 8
_SITES_TO_CHOOSE_FROM = 12
_SHARE_OF_JUMPS = 0.12
_OFFSETS = (0, 0, 0, 0, 0.01, 0.25, 0.5, 0.75, 1, 1, 2, 3, 5)
_SMALL_STEPS = (0.25, 0.5, 1, 1.5, 2, 3, 4)
_SHARE_OF_RUNS = 0.08
_SHARE_ON_SLOPES = 0.06


class Aim(NamedTuple):
    size: Vec
    max_step: float
    is_whole: bool
    """For code that keeps whole pixels, and so could never be at a start between them."""


def trials(
    chance: Random, stage: Stage, reach: Reach, sites: NDArray[np.float64], aim: Aim
) -> Iterator[Trial]:
    """A few at one site."""
    places = (
        Vec(*sites[chance.randrange(len(sites))].tolist()) for _ in range(_SITES_TO_CHOOSE_FROM)
    )
    choices = [Box(*place, *aim.size) for place in places]
    # Solids other than blocks are few, and have more than their share of bugs.
    odd = (box for box in choices if any(s.sort for s in stage.solids_in(box.grown(4))))
    site = next(odd, choices[0]) if stage.has_odd_solids and chance.random() < 0.6 else choices[0]
    play = max(aim.size) / 2 + aim.max_step / 2
    # Runs are slow, and so go about as far as one long step.
    solids = stage.solids_in(site.grown(play + max(aim.max_step, 2 * RUN_TICKS) + max(aim.size)))
    near = [solid.box for solid in solids if solid.box.touches(site.grown(play))]
    slopes = [solid for solid in solids if solid.slope and solid.box in near]
    for _ in range(_TRIALS_AT_A_SITE if near else 0):
        if slopes and chance.random() < _SHARE_ON_SLOPES:
            walk = _walk_up(chance, chance.choice(slopes), solids, aim)
            if walk and can_reach(walk.box, solids, reach):
                yield walk
                continue
        for _ in range(_ATTEMPTS):
            target = chance.choice(near)
            corner = Vec(*(_coordinate(chance, axis, site, target, play, aim) for axis in (0, 1)))
            box = Box(*corner, *aim.size)
            if is_a_jump := chance.random() < _SHARE_OF_JUMPS:
                box = box._replace(top=target.top - box.height)
            if is_legal(box, solids) and can_reach(box, solids, reach):
                is_run = chance.random() < _SHARE_OF_RUNS
                fastest = min(2, aim.max_step) if is_run else aim.max_step
                step = Vec(*(_speed(chance, axis, box, target, fastest) for axis in (0, 1)))
                step = Vec(step.x, -abs(step.y)) + ZERO if is_a_jump else step
                yield Trial(box, step, solids, RUN_TICKS if is_run else 1)
                break


def _walk_up(chance: Random, ramp: Solid, solids: tuple[Solid, ...], aim: Aim) -> Trial | None:
    """From standing on a slope, towards whatever is at its top."""
    if (slope := ramp.slope) is None or not slope.is_bottom:
        return None
    foot = Vec(*slope.surface[0].towards(slope.surface[1], chance.randrange(33) / 32))
    corner = foot - Vec(aim.size.x * slope.is_right, aim.size.y)
    box = Box(*(Vec(round(corner.x), math.floor(corner.y)) if aim.is_whole else corner), *aim.size)
    speed = min(chance.choice(_SMALL_STEPS[2:]), aim.max_step) * (1 if slope.is_right else -1)
    is_clear = all(each.one_way or each.depth(box) <= 1e-9 for each in solids)
    return Trial(box, Vec(speed, chance.choice((0, 0.25))), solids, RUN_TICKS) if is_clear else None


def shift_for(chance: Random, site: Vec, cell: float) -> Vec:
    """Floats lose digits far from zero, and just below it they gain some. Both cause bugs."""
    below_zero = Vec(*(-cell * (at // cell + chance.randint(1, 9)) for at in site))
    return chance.choices((ZERO, below_zero, Vec(1 << 16, 1 << 14)), (6, 3, 1))[0]


def follow_ups(trial: Trial, tick: int, aim: Aim) -> Iterator[Trial]:
    """What a fault in this tick leads to, if the body goes on or turns."""
    lead, pace = tuple(map(trial.wish_in, range(1, tick + 1))), min(4, aim.max_step)
    yield replace(trial, lead=lead, ticks=tick + RUN_TICKS)
    for across, down in itertools.product((-pace, 0, pace), (-pace, 1, pace)):
        yield replace(trial, lead=lead, wish=Vec(across, min(down, aim.max_step)), ticks=tick + 3)


def can_reach(box: Box, solids: Iterable[Solid], reach: Reach) -> bool:
    for place in reach.places_near(box.origin):
        between = box.union(Box(*place, *box.size))
        walls = [
            forbidden_by(solid, box.size)
            for solid in solids
            if solid.box.overlap(between) and not solid.one_way
        ]
        if can_get(place, box.origin, walls):
            return True
    return False


def _coordinate(chance: Random, axis: int, site: Box, target: Box, play: float, aim: Aim) -> float:
    """With an edge of the body at, or a hair from, one of the solid's; or anywhere near."""
    low, high, size = target[axis], target[axis] + target[axis + 2], site[axis + 2]
    lined_up = [at for at in (low - size, high, low, high - size) if abs(at - site[axis]) <= play]
    if lined_up and chance.random() < 0.7:
        at = chance.choice(lined_up) + chance.choice(_OFFSETS) * chance.choice((-1, 1))
    else:
        at = round(site[axis] + chance.uniform(-play, play), chance.choice((0, 2)))
    return float(round(at)) if aim.is_whole else at


def _speed(chance: Random, axis: int, box: Box, target: Box, fastest: float) -> float:
    """Mostly towards the solid: at top speed, slowly, just far enough to touch, or not at all."""
    gaps = target[axis] - box[axis] - box[axis + 2], box[axis] - target[axis] - target[axis + 2]
    towards = 1 if gaps[0] >= gaps[1] else -1
    speeds = (
        fastest,
        chance.choice(_SMALL_STEPS),
        round(chance.uniform(0, fastest), 2),
        max(*gaps, 0),
        0,
    )
    (speed,) = chance.choices(speeds, (3, 3, 3, 1, 1.5))
    return min(speed, fastest) * (towards if chance.random() < 0.75 else -towards) + 0.0
