"""Faults that the referee would need the true wish to see, and that the keys show instead."""

import itertools
import math
from collections.abc import Sequence

from visualizer.core.geometry import Vec
from visualizer.core.phrases import phrase
from visualizer.referee.fault import Fault
from visualizer.referee.kinds import BIAS, GAP
from visualizer.referee.move import AXES, Move, side_towards
from visualizer.runs.game.controls import Controls
from visualizer.runs.game.frames import GameFrame
from visualizer.runs.game.surroundings import Surroundings
from visualizer.solids.sides import escapes

_STEADY_FRAMES, _PACE_MEMORY = 8, 80
_LEAST_REBOUND_PX = 3


class BiasWatch:
    """For a player that goes a pixel faster one way than the other."""

    def __init__(self) -> None:
        self._steady, self._speeds = 0, dict[int, tuple[float, int]]()

    def fault_in(self, tick: int, way: int, steady_speed: float) -> Fault | None:
        """`steady_speed` is 0 unless one key alone moves it that way, as in the last frame."""
        self._steady = self._steady + 1 if steady_speed > 0 else 0
        if self._steady < _STEADY_FRAMES:
            return None
        self._speeds[way] = steady_speed, tick
        other, when = self._speeds.get(-way, (0, -_PACE_MEMORY))
        if tick - when >= _PACE_MEMORY or steady_speed - other != 1:
            return None
        here, there = ("right", "left")[::way]
        words = "moves {far} px a frame {here} but {other} {there}"
        what = phrase(words, far=steady_speed, here=here, other=other, there=there)
        return BIAS.fault(what, 1, None, side_towards(0, way), is_excused=other >= 10)


def walks_both_ways(frames: Sequence[GameFrame], controls: Controls) -> bool:
    """For long enough each way, on one key, that a bias would show."""
    ways = [
        way
        if (way := controls.way(0, now.held.keys)) * (now.player.left - was.player.left) > 0
        else 0
        for was, now in itertools.pairwise(frames)
        if was.player and now.player
    ]
    return {-1, 1} <= {way for way, run in itertools.groupby(ways) if len([*run]) >= _STEADY_FRAMES}


def find_rebound(
    move: Move, last: Vec, keys: Sequence[str], controls: Controls, around: Surroundings
) -> Fault | None:
    """It comes to a solid, and is put back further than it came."""
    for axis, step in enumerate(last):
        if abs(step) < 1 or move.moved[axis] * math.copysign(1, step) > -_LEAST_REBOUND_PX:
            continue
        if not controls.asks_for(side := side_towards(axis, step), keys):
            continue
        ahead = move.start.moved(AXES[axis] * (1.5 * step))
        for solid in around.near(ahead):
            if solid.is_wall and solid.depth(ahead) > 0 >= solid.depth(move.start):
                room = -escapes(move.end, solid.box).of(side)
                what = phrase(
                    "is put back {room} px from {solid}", room=room, solid=around.name_of(solid)
                )
                return GAP.fault(what, room, solid, side)
    return None
