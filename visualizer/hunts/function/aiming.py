"""Choosing starts and steps. Bugs live at boundaries, so those come far more often than by luck."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple, TypeVar

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.hunts.function.reach import Reach
from visualizer.hunts.function.trial import Trial, TrialScenes, is_legal
from visualizer.referee.clearance import can_get, forbidden_by
from visualizer.referee.solids import Solid

RUN_TICKS = 12
_TRIALS_AT_A_SITE = 24
_ATTEMPTS = 8
_SITES_TO_CHOOSE_FROM = 12
_SHARE_OF_JUMPS = 0.12
_OFFSETS = [
    way * by for way in (-1, 1) for by in (0, 0, 0, 0, 0.01, 0.25, 0.5, 0.75, 1, 1, 2, 3, 5)
]
_SMALL_STEPS = (0.25, 0.5, 1, 1.5, 2, 3, 4)
_SHARE_OF_RUNS = 0.095
_SHARE_ON_SLOPES = 0.06
_SHARE_OF_SLIDES = 0.15


T = TypeVar("T")


class Aim(NamedTuple):
    """What can happen in the user's game."""

    size: Vec
    max_step: Vec
    unit: float = 0
    """If this is given, every start and step is a multiple of it."""
    is_whole: bool = False
    """For code that keeps whole pixels, and so could never be at a start between them."""
    has_state: bool = False

    def start(self, corner: Sequence[float]) -> Box:
        left, top = corner
        if unit := self.unit or self.is_whole:
            left, top = (float(round(at / unit) * unit) for at in corner)
        return Box(left, top, *self.size)

    def step(self, wish: Vec) -> Vec:
        """The nearest one that the game can make, and not 0 for a small one."""
        return Vec(*map(self._speed, wish, self.max_step))

    def _speed(self, wish: float, most: float) -> float:
        speed = min(abs(wish), most)
        if unit := self.unit:
            speed = unit * min(math.ceil(speed / unit - 1e-9), math.floor(most / unit + 1e-9))
        return math.copysign(speed, wish) + 0.0

    def allows(self, trial: Trial) -> bool:
        is_placed = not self.unit or self.start(trial.box.origin) == trial.box
        return is_placed and self.step(trial.wish) == trial.wish


def trials(
    chance: Random, scenes: TrialScenes, reach: Reach, sites: NDArray[np.float64], aim: Aim
) -> Iterator[Trial]:
    """A few at one site."""
    site, play = _site(chance, scenes, sites, aim), max(aim.size) / 2 + max(aim.max_step) / 2
    # Runs are slow, and so go about as far as one long step.
    solids = scenes.solids_in(site.grown(play + max(*aim.max_step, 2 * RUN_TICKS) + max(aim.size)))
    near = [solid.box for solid in solids if solid.box.touches(site.grown(play))]
    slopes = [solid for solid in solids if solid.slope and solid.box in near]

    def attempt(target: Box) -> Trial | None:
        if chance.random() < _SHARE_OF_SLIDES:
            box, step = _slide(chance, target, aim)
            return Trial(box, step, solids) if _can_start(box, solids, reach) else None
        box = aim.start([_coordinate(chance, axis, site, target, play) for axis in (0, 1)])
        if is_a_jump := chance.random() < _SHARE_OF_JUMPS:
            on_top = box._replace(top=target.top - box.height)
            box = aim.start(on_top.origin) if aim.unit else on_top
        if not _can_start(box, solids, reach):
            return None
        return _towards(chance, target, box, solids, aim, is_a_jump)

    for _ in range(_TRIALS_AT_A_SITE if near else 0):
        is_a_walk = slopes and chance.random() < _SHARE_ON_SLOPES
        walk = _walk_up(chance, chance.choice(slopes), solids, aim) if is_a_walk else None
        if walk and can_reach(walk.box, solids, reach):
            yield walk
        else:
            attempts = (attempt(_pick(chance, near)) for _ in range(_ATTEMPTS))
            yield from itertools.islice(filter(None, attempts), 1)


def _site(chance: Random, scenes: TrialScenes, sites: NDArray[np.float64], aim: Aim) -> Box:
    places = (sites[chance.randrange(len(sites))].tolist() for _ in range(_SITES_TO_CHOOSE_FROM))
    choices = [Box(x, y, *aim.size) for x, y in places]
    # Solids other than blocks are few, and have more than their share of bugs.
    odd = (box for box in choices if any(s.feature for s in scenes.solids_in(box.grown(4))))
    return next(odd, choices[0]) if scenes.has_odd_solids and chance.random() < 0.6 else choices[0]


def _can_start(box: Box, solids: tuple[Solid, ...], reach: Reach) -> bool:
    return is_legal(box, solids) and can_reach(box, solids, reach)


def _towards(
    chance: Random, target: Box, box: Box, solids: tuple[Solid, ...], aim: Aim, is_a_jump: bool
) -> Trial:
    is_run = chance.random() < _SHARE_OF_RUNS
    fastest = [min(2, most) if is_run else most for most in aim.max_step]
    step = Vec(*[_speed(chance, axis, box, target, fastest[axis]) for axis in (0, 1)])
    step = aim.step(Vec(step.x, -abs(step.y)) if is_a_jump else step)
    lead = _past(chance, aim) if aim.has_state else ()
    return Trial(box, step, solids, len(lead) + (RUN_TICKS if is_run else 1), lead=lead)


def _slide(chance: Random, target: Box, aim: Aim) -> tuple[Box, Vec]:
    """On to a face, and along it past its end. Rounding at the first makes a wall of the second."""
    corner, step, face = [0.0, 0.0], [0.0, 0.0], chance.randrange(2)
    shares = sorted((chance.random(), chance.random()))
    for axis, share in zip((face, 1 - face), shares, strict=True):
        way, low, size = chance.choice((-1, 1)), target[axis], aim.size[axis]
        step[axis] = way * round(chance.uniform(0.3, 1) * aim.max_step[axis], 1)
        touch = low - size if way > 0 else low + target[axis + 2]
        corner[axis] = round(touch - step[axis] * share, 1)
    return aim.start(corner), aim.step(Vec(*step))


def _past(chance: Random, aim: Aim) -> tuple[Vec, ...]:
    """A few small steps, which give a function something to remember, such as a landing."""
    speeds = (0, 0, 0.3, 0.6, 1, 2, 4, -0.3, -0.6, -1, -2, -4)
    steps = range(chance.choice((0, 1, 1, 2, 3)))
    return tuple(aim.step(Vec(chance.choice(speeds), chance.choice(speeds))) for _ in steps)


def _walk_up(chance: Random, ramp: Solid, solids: tuple[Solid, ...], aim: Aim) -> Trial | None:
    """From standing on a slope, towards whatever is at its top."""
    if (slope := ramp.slope) is None or not slope.is_bottom:
        return None
    foot = slope.surface[0].towards(slope.surface[1], chance.randrange(33) / 32)
    corner = foot - Vec(aim.size.x * slope.is_right, aim.size.y)
    box = aim.start(Vec(corner.x, math.floor(corner.y)) if aim.is_whole or aim.unit else corner)
    speed = chance.choice(_SMALL_STEPS[2:]) * (1 if slope.is_right else -1)
    if not all(each.one_way or each.depth(box) <= 1e-9 for each in solids):
        return None
    return Trial(box, aim.step(Vec(speed, chance.choice((0, 0.25)))), solids, RUN_TICKS)


def shift_for(chance: Random, site: Vec, cell: float) -> Vec:
    """Floats lose digits far from zero, and just below it they gain some. Both cause bugs."""
    below_zero = Vec(*(-cell * (at // cell + chance.randint(1, 9)) for at in site))
    far = Vec(*(cell * (at // cell) for at in (1 << 16, 1 << 14)))
    return chance.choices((ZERO, below_zero, far), (6, 3, 1))[0]


def follow_ups(trial: Trial, tick: int, aim: Aim) -> Iterator[Trial]:
    """What a fault in this tick leads to, if the body goes on or turns."""
    trial = replace(trial, lead=tuple(map(trial.wish_in, range(1, tick + 1))), known_ticks=tick)
    yield replace(trial, ticks=tick + RUN_TICKS)
    for across, down in itertools.product((-4, 0, 4), (-4, 1, 4)):
        yield replace(trial, wish=aim.step(Vec(across, down)), ticks=tick + 3)


def can_reach(box: Box, solids: Iterable[Solid], reach: Reach) -> bool:
    x, y, width, height = box
    for place in reach.places_near(box.origin):
        left, right = min(x, place[0]), max(x, place[0]) + width
        top, bottom = min(y, place[1]), max(y, place[1]) + height
        walls = [
            forbidden_by(solid, box.size)
            for solid in solids
            if (b := solid.box)[0] < right
            and left < b[0] + b[2]
            and b[1] < bottom
            and top < b[1] + b[3]
            and not solid.one_way
        ]
        if not walls or can_get(place, box.origin, walls):
            return True
    return False


def _coordinate(chance: Random, axis: int, site: Box, target: Box, play: float) -> float:
    """With an edge of the body at, or a hair from, one of the solid's; or anywhere near."""
    low, high = target[axis], target[axis] + target[axis + 2]
    size, home = site[axis + 2], site[axis]
    lined_up = [at for at in (low - size, high, low, high - size) if abs(at - home) <= play]
    if lined_up and chance.random() < 0.7:
        return _pick(chance, lined_up) + _pick(chance, _OFFSETS)
    return round(home + chance.uniform(-play, play), _pick(chance, (0, 2)))


def _pick(chance: Random, choices: Sequence[T]) -> T:
    """Several times quicker than `Random.choice`."""
    return choices[int(chance.random() * len(choices))]


def _speed(chance: Random, axis: int, box: Box, target: Box, fastest: float) -> float:
    """Mostly towards the solid: at top speed, slowly, just far enough to touch, or not at all."""
    gaps = target[axis] - box[axis] - box[axis + 2], box[axis] - target[axis] - target[axis + 2]
    towards = 1 if gaps[0] >= gaps[1] else -1
    if (roll := chance.random()) < 0.26:
        speed = fastest
    elif roll < 0.52:
        speed = _pick(chance, _SMALL_STEPS)
    elif roll < 0.78:
        speed = round(chance.random() * fastest, 2)
    else:
        speed = max(*gaps, 0) if roll < 0.87 else 0
    return min(speed, fastest) * (towards if chance.random() < 0.75 else -towards) + 0.0
