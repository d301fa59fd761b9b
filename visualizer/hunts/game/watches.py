"""Suspicions that come of what the keys ask of a game's player, over several frames."""

import itertools
from collections.abc import Sequence

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import phrase
from visualizer.hunts.game.frames import Controls, GameFrame
from visualizer.hunts.game.surroundings import Surroundings
from visualizer.hunts.game.tolerances import FLUSH_PX, LOOK_AHEAD_SHARE, PIXEL, SAME_PX, reach_of
from visualizer.platformer.traces.lines import displacement
from visualizer.referee.faults import BIAS, STUCK, Fault
from visualizer.referee.move import Move, side_towards
from visualizer.referee.solids import OPPOSITE, OUTWARD, WAY_OUT, Side, Solid

_STEADY_FRAMES, _PACE_MEMORY, _STUCK_FRAMES, _HANGING_FRAMES = 8, 80, 10, 4


class BiasWatch:
    """For a player that goes a pixel or two faster one way than the other."""

    def __init__(self) -> None:
        self._steady, self._speeds = 0, dict[tuple[Vec, object], tuple[Vec, int]]()

    def fault_in(self, tick: int, way: Vec, gait: object, moved: Vec) -> Fault | None:
        """`way` is zero unless its keys move it as far as in the last frame. `gait` is the rest."""
        speeds = Vec(moved.x * way.x, moved.y * way.y)
        is_free = any(way) and all(speed > 0 for speed, by in zip(speeds, way, strict=True) if by)
        self._steady = self._steady + 1 if is_free else 0
        if self._steady < _STEADY_FRAMES:
            return None
        self._speeds[way, gait] = speeds, tick
        others, when = self._speeds.get((-way, gait), (ZERO, -_PACE_MEMORY))
        for axis in (0, 1) if tick - when < _PACE_MEMORY else ():
            gain = speeds[axis] - others[axis]
            if gain in (PIXEL, 2 * PIXEL):  # It may take two steps a frame.
                side = side_towards(axis, way[axis])
                words = "moves {far} px a frame {here} but {other} {there}"
                words += ", on a diagonal" if all(way) else ""
                here, there = WAY_OUT[OPPOSITE[side]], WAY_OUT[side]
                what = phrase(words, far=speeds[axis], here=here, other=others[axis], there=there)
                return BIAS.fault(what, gain, None, side, is_excused=others[axis] >= 10 * gain)
        return None


def walks_both_ways(frames: Sequence[GameFrame], controls: Controls) -> bool:
    """For long enough each way that a bias would show, and as fast.

    The watch tells only of a way that is faster than the one before, and a bias may change sides.
    """
    steps, paces = list[tuple[Vec, float]](), dict[Vec, float]()
    for was, now in itertools.pairwise(frames):
        if was.player and now.player:
            way = controls.heading(now.held.keys)
            far = way.dot(displacement(was.player, now.player))
            steps.append((way if far > 0 else ZERO, far))
    for way, run in itertools.groupby(steps, lambda step: step[0]):
        if any(way) and len(lengths := [far for _, far in run]) >= _STEADY_FRAMES:
            paces[way] = max(lengths)
    differences = [pace - paces[-way] for way, pace in paces.items() if -way in paces]
    return bool(differences) and max(differences) < SAME_PX


class StuckWatch:
    """For a player that hangs under a ceiling, or cannot go along a face that it is pressed to."""

    def __init__(self, controls: Controls) -> None:
        self._controls, self._frames = controls, [0, 0]

    def fault_in(self, keys: Sequence[str], move: Move, around: Surroundings) -> Fault | None:
        controls, body = self._controls, move.end
        way = controls.steering(keys)
        way = way if controls.is_top_down else Vec(way.x, 1)
        for axis in (0, 1):
            is_held = way[axis] and not move.moved[axis]
            self._frames[axis] = self._frames[axis] + 1 if is_held else 0
            is_hanging = axis == 1 and not controls.is_top_down
            if self._frames[axis] != (_HANGING_FRAMES if is_hanging else _STUCK_FRAMES):
                continue
            side, aside = side_towards(axis, way[axis]), side_towards(1 - axis, way[1 - axis])
            far = max(LOOK_AHEAD_SHARE * reach_of(body), FLUSH_PX)
            if _solid_at(body, side, far if is_hanging else reach_of(body), around):
                continue
            if is_hanging:
                solid, words = _solid_at(body, "top", FLUSH_PX, around), "hangs under {solid}"
            else:
                # Its face must go on, or else this may be the edge of the level.
                onwards = body.moved(OUTWARD[side] * reach_of(body))
                is_long = way[1 - axis] and _solid_at(onwards, aside, far, around)
                solid = _solid_at(body, aside, far, around) if is_long else None
                words = "sticks to {solid}, and cannot go {way} along it"
            if solid and around.conduct_of(solid).is_proven and not solid.is_sloping:
                what = phrase(words, solid=around.name_of(solid), way=WAY_OUT[OPPOSITE[side]])
                return STUCK.fault(what, 0, solid, side)
        return None


def _solid_at(body: Box, side: Side, within: float, around: Surroundings) -> Solid | None:
    inner = body.grown(-FLUSH_PX) if min(body.size) > 3 * FLUSH_PX else body
    ahead = inner.union(inner.moved(OUTWARD[side] * (within + FLUSH_PX)))
    stoppers = (each for each in around.near(ahead) if each.is_wall or side == "bottom")
    return next((each for each in stoppers if each.box.overlap(ahead)), None)
