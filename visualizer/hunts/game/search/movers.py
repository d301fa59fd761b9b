"""Being there when a moving solid closes on a still one, or runs into the player."""

import itertools
from collections.abc import Sequence
from random import Random

from visualizer.core.geometry import Box
from visualizer.hunts.game.frames import Controls, Thing
from visualizer.hunts.game.search.visits import (
    SHORT_FRAMES,
    SPOT_PX,
    Visit,
    Waypoint,
    each_key,
    rare_visit,
)
from visualizer.hunts.game.tolerances import FLUSH_PX, PIXEL, reach_of
from visualizer.usercode.game.protocol import IDLE, Route, holding

WAIT = (IDLE,) * 600
"""Long enough for most lifts to come back."""
_STEPS_OFF, _FALL_FRAMES = (1, 2, 4, 6), 20
_PUSH_FRAMES, _BRANCHES, _MOST_SPOTS = 240, 12, 6000


class Movers:
    def __init__(self, controls: Controls, chance: Random) -> None:
        self._controls, self._chance, self._seen = controls, chance, set[object]()
        self._closings, self._waits = list[Waypoint](), list[Waypoint]()
        self._brinks = list[Waypoint]()
        """When the player stands as a solid closes in, and could step into the gap."""

    def note(
        self, point: Waypoint, box: Box, is_at_rest: bool, mover: Thing, solids: Sequence[Box]
    ) -> None:
        ahead = mover.box.moved(mover.movement.unit() * 2 * reach_of(box))
        still = [each for each in solids if ahead.overlap(each) and not mover.box.overlap(each)]
        is_closing, axis = bool(still), int(abs(mover.movement.y) > abs(mover.movement.x))
        apart = ((abs(s.centre[axis] - mover.box.centre[axis]), s.size[axis]) for s in still)
        gaps = [far - (size + mover.box.size[axis]) / 2 for far, size in apart]
        is_by_the_gap = box.grown(reach_of(box)).overlap(ahead.union(mover.box))
        just_fits = is_by_the_gap and any(1 < gap / box.size[axis] < 2 for gap in gaps)
        spot = (box.origin * (1 / SPOT_PX)).pixel
        phase = (mover.box.origin * (1 / SPOT_PX)).pixel if is_closing else ()
        if not is_closing and ahead.union(mover.box).grown(-PIXEL).overlap(box):
            # It may run into the player, wherever the two are.
            is_closing, spot = True, ((box.origin - mover.box.origin) * (1 / SPOT_PX)).pixel
        elif not (solids and (is_closing or is_at_rest)):
            return
        if self._is_new((spot, phase)):
            (self._closings if is_closing else self._waits).append(point)
            if is_closing and is_at_rest and (just_fits or not still):
                self._brinks.append(point)

    def next_keys(
        self, point: Waypoint, box: Box, mover: Thing, solids: Sequence[Box]
    ) -> list[Route]:
        """A crate is pushed as far as it goes, a lift is ridden, and a pinch gets each key."""
        if not box.touches(mover.box):
            return []
        way = mover.movement.unit()
        is_aboard = way.x and abs(box.bottom - mover.box.top) <= PIXEL
        if is_aboard and self._is_new((mover.kind, point.keys)):
            return [(IDLE,) * SHORT_FRAMES]
        is_ahead = (mover.box.centre - box.centre).dot(way) > box.width / 2
        if is_ahead and self._controls.steering(point.keys) == way and self._is_new(way):
            return [(holding(*point.keys),) * _PUSH_FRAMES]
        depth = max((min(part.size) for part in filter(None, map(box.overlap, solids))), default=0)
        is_pinched = depth > FLUSH_PX and self._is_new(depth // SPOT_PX)
        return each_key(self._controls) if is_pinched else []

    def _is_new(self, case: object) -> bool:
        is_new = case not in self._seen and len(self._seen) < _MOST_SPOTS
        self._seen.update([case] * is_new)
        return is_new

    def wait(self) -> Visit | None:
        return Visit(_soonest(self._waits).start, [WAIT]) if self._waits else None

    def step_in(self) -> Visit | None:
        steps = itertools.product(map(holding, self._controls.directions.values()), _STEPS_OFF)
        branches = [(way,) * frames + (IDLE,) * _FALL_FRAMES for way, frames in steps]
        return Visit(_soonest(self._brinks).start, branches) if self._brinks and branches else None

    def dodge(self) -> Visit | None:
        return rare_visit(self._closings, self._controls, self._chance, _BRANCHES, SHORT_FRAMES)


def _soonest(points: list[Waypoint]) -> Waypoint:
    return points.pop(min(range(len(points)), key=lambda index: points[index].length))
