"""Being there when a moving solid closes on a still one, or runs into the player."""

import itertools
from collections.abc import Sequence
from operator import attrgetter
from random import Random

from visualizer.core.geometry import Box
from visualizer.hunts.game.frames import Controls, Thing
from visualizer.hunts.game.search.visits import SHORT_FRAMES, SPOT_PX, Moment, Visit, random_keys
from visualizer.hunts.game.tolerances import FLUSH_PX, PIXEL, reach_of
from visualizer.usercode.game.protocol import IDLE, holding

WAIT = (IDLE,) * 600
"""Long enough for most lifts to come back."""
_STEPS_OFF, _BRANCHES, _MOST_SPOTS = (1, 2, 3, 4, 6), 12, 6000


class Movers:
    def __init__(self, controls: Controls, chance: Random) -> None:
        self._controls, self._chance, self._seen = controls, chance, set[object]()
        self._closings, self._waits = list[Moment](), list[Moment]()
        self._brinks = list[Moment]()
        """When the player stands as a solid closes in, and could step into the gap."""

    def note(
        self, moment: Moment, box: Box, is_at_rest: bool, mover: Thing, solids: Sequence[Box]
    ) -> None:
        ahead = mover.box.moved(mover.movement.unit() * 2 * reach_of(box))
        still = [each for each in solids if ahead.overlap(each) and not mover.box.overlap(each)]
        is_closing, axis = bool(still), int(abs(mover.movement.y) > abs(mover.movement.x))
        apart = ((abs(s.centre[axis] - mover.box.centre[axis]), s.size[axis]) for s in still)
        gaps = [far - (size + mover.box.size[axis]) / 2 for far, size in apart]
        just_fits = any(box.size[axis] < gap < 2 * box.size[axis] for gap in gaps)
        spot = (box.origin * (1 / SPOT_PX)).pixel
        phase = (mover.box.origin * (1 / SPOT_PX)).pixel if is_closing else ()
        if not is_closing and ahead.union(mover.box).grown(-PIXEL).overlap(box):
            # It may run into the player, wherever the two are.
            is_closing, spot = True, ((box.origin - mover.box.origin) * (1 / SPOT_PX)).pixel
        elif not (solids and (is_closing or is_at_rest)):
            return
        if (spot, phase) not in self._seen and len(self._seen) < _MOST_SPOTS:
            self._seen.add((spot, phase))
            (self._closings if is_closing else self._waits).append(moment)
            self._brinks += [moment] * (is_closing and is_at_rest and (just_fits or not still))

    def is_a_new_pinch(self, box: Box, mover: Thing, solids: Sequence[Box]) -> bool:
        """Whether it has pressed the player into a still solid, and to a depth not seen before."""
        parts = filter(None, map(box.overlap, solids if box.touches(mover.box) else ()))
        depths = {int(min(part.size) // SPOT_PX) for part in parts if min(part.size) > FLUSH_PX}
        fresh = depths - self._seen
        self._seen |= fresh
        return bool(fresh)

    def wait(self) -> Visit | None:
        return Visit(_soonest(self._waits).start, [WAIT]) if self._waits else None

    def step_in(self) -> Visit | None:
        steps = itertools.product(map(holding, self._controls.directions.values()), _STEPS_OFF)
        branches = [(way,) * frames + (IDLE,) * SHORT_FRAMES for way, frames in steps]
        return Visit(_soonest(self._brinks).start, branches) if self._brinks and branches else None

    def dodge(self) -> Visit | None:
        if not self._closings:
            return None
        moment = min(self._chance.choices(self._closings, k=3), key=attrgetter("visits"))
        moment.visits += 1
        tries = [random_keys(self._controls, self._chance, SHORT_FRAMES) for _ in range(_BRANCHES)]
        return Visit(moment.start, tries)


def _soonest(moments: list[Moment]) -> Moment:
    return moments.pop(min(range(len(moments)), key=lambda index: moments[index].length))
