"""Cutting a failing trial down to the fewest solids and the roundest numbers that still fail."""

import itertools
import math
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.trial import Trial

_ROUNDS = 4


def shrink(
    trial: Trial, fails: Callable[[Trial], bool], is_allowed: Callable[[Box], bool]
) -> Trial:
    """`is_allowed` is asked of each new start, as the level had more solids than are left."""
    for _ in range(_ROUNDS):
        trial = next(filter(fails, _shorter_pasts(trial)), trial)
        before = trial = _fewer_solids(trial, fails)
        for simpler in (_rounder_starts, _rounder_steps):
            for axis in (0, 1):
                tried = (t for t in simpler(trial, axis) if t.box == trial.box or is_allowed(t.box))
                trial = next(filter(fails, tried), trial)
        if trial is before:
            break
    return trial


def _shorter_pasts(trial: Trial) -> Iterator[Trial]:
    """The shortest first."""
    for kept in range(0 if trial.known_ticks else len(trial.lead)):
        for lead in itertools.combinations(trial.lead, kept):
            yield replace(trial, lead=lead, ticks=trial.ticks - len(trial.lead) + kept)


def _fewer_solids(trial: Trial, fails: Callable[[Trial], bool]) -> Trial:
    """Many at once at first, and the furthest first."""
    centre = trial.box.centre
    doubted = sorted(trial.solids, key=lambda p: -(p.box.nearest(centre) - centre).length)
    size = len(doubted)
    while size:
        for first in range(0, len(doubted), size):
            dropped = set(doubted[first : first + size])
            fewer = replace(trial, solids=tuple(p for p in trial.solids if p not in dropped))
            if len(fewer.solids) < len(trial.solids) and fails(fewer):
                trial = fewer
        doubted, size = [solid for solid in doubted if solid in trial.solids], size // 2
    return trial


def _rounder(value: float) -> Iterator[float]:
    """The roundest first, and only those rounder than it is."""
    for per_pixel in (1, 2, 4, 10, 100):
        scaled = value * per_pixel
        if abs(scaled - round(scaled)) < 1e-9 and round(scaled) / per_pixel == value:
            return
        nearest_first = sorted(
            {math.floor(scaled), math.ceil(scaled)}, key=lambda n: abs(n - scaled)
        )
        yield from (whole / per_pixel for whole in nearest_first)


def _rounder_starts(trial: Trial, axis: int) -> Iterator[Trial]:
    name = Box._fields[axis]
    return (
        replace(trial, box=trial.box._replace(**{name: to})) for to in _rounder(trial.box[axis])
    )


def _rounder_steps(trial: Trial, axis: int) -> Iterator[Trial]:
    now = trial.wish[axis]
    slower = (
        math.copysign(n, now) + 0.0 if n else 0.0 for n in range(math.ceil(min(abs(now), 64)))
    )
    for to in (*slower, *(to for to in _rounder(now) if abs(to) <= abs(now))):
        yield replace(trial, wish=trial.wish._replace(**{Vec._fields[axis]: to}))
