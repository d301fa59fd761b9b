"""What became of a player that was driven at one face of a thing, with the thing and without."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.experiments.lab import gain, parting
from visualizer.hunts.game.frames import GameFrame, Thing
from visualizer.hunts.game.tolerances import FLUSH_PX, PIXEL, SAME_PX, leap_of, reach_of
from visualizer.referee.solids import OUTWARD, SIDES, Side, escapes
from visualizer.usercode.game.protocol import Route

FEWEST_FRAMES, _REST_FRAMES = 5, 3


class TrialOutcome(NamedTuple):
    depth: float | None
    """How far into the thing's box the player was held. None if it was not."""
    is_thrown: bool = False
    is_proven: bool = True
    """False if it was held just the same without the thing."""
    then: Route = ()
    """The frames that showed it."""


PASSES = TrialOutcome(None)


class Approach:
    """The run in which the thing is there."""

    def __init__(self, frames: Sequence[GameFrame], thing: Thing, side: Side) -> None:
        self._thing, self._side, self._axis = thing, side, int(side in SIDES[2:])
        self._path = [frame.player for frame in frames if frame.player]
        self._boxes, self._has_stayed = _track(thing, frames)
        pairs = list(zip(self._path, self._boxes, strict=False))
        self._rooms = [-escapes(body, box).of(side) for body, box in pairs]
        """To the face, in each frame."""
        self.has_stood_in_it = any(box.contains(body.centre) for body, box in pairs)
        self._has_entered = any(body.overlap(box.grown(-SAME_PX)) for body, box in pairs)

    @property
    def has_gone_through(self) -> bool:
        """Steadily, and so far that there is no need to try without the thing."""
        if not self._has_entered or len(self._rooms) < FEWEST_FRAMES:
            return False
        rooms, whole = self._rooms, self._path[0].size[self._axis]
        steps = [before - after for before, after in itertools.pairwise(rooms) if -before < whole]
        is_steady = all(0 <= step < whole / 2 for step in steps) and all(steps[-1:])
        is_going_on = -rooms[-1] > min(self._thing.box.size[self._axis], -rooms[-2])
        return -rooms[0] < whole / 2 < whole < -min(rooms) and is_steady and is_going_on

    def is_at_the_face(self, is_pressed: bool) -> bool:
        """One that no key presses there may only be hanging where it was put."""
        rooms, most = self._rooms, leap_of(self._path[0], self._axis) if is_pressed else SAME_PX
        return -FLUSH_PX <= min(rooms) <= rooms[-1] <= most

    @property
    def ends_at_rest(self) -> bool:
        last = self._rooms[-_REST_FRAMES:]
        return len(self._rooms) >= FEWEST_FRAMES and max(last) - min(last) <= PIXEL

    @property
    def ends_aloft(self) -> bool:
        """Above a floor. At the top of a bounce it may seem to rest."""
        return not self.ends_at_rest or self._rooms[-1] > SAME_PX

    def by_itself(self, is_driven: bool, then: Route) -> TrialOutcome | None:
        """For a thing that cannot be taken away, and whose face is only roughly known."""
        if self.ends_at_rest and abs(room := self._rooms[-1]) <= leap_of(self._path[0], self._axis):
            return TrialOutcome(max(-room, 0), is_proven=False, then=then) if is_driven else None
        return PASSES if self._has_entered else None

    def against(
        self, free: Sequence[Box], is_rising: bool, may_push: bool, lattice: Vec
    ) -> TrialOutcome | None:
        """`free` is its path without the thing. None if it did not get to the thing."""
        path, axis = self._path[: len(free)], self._axis
        if len(path) < FEWEST_FRAMES:
            # The thing has ended the game, perhaps through another list that it is in.
            is_met = min(self._rooms, default=math.inf) <= leap_of(self._thing.box, axis)
            return PASSES if is_met or len(free) >= FEWEST_FRAMES else None
        steps = [abs(after[axis] - before[axis]) for before, after in itertools.pairwise(free)]
        step = max(*steps[: FEWEST_FRAMES - 1], lattice[axis])
        if escapes(free[0], self._thing.box).of(self._side) > step + FLUSH_PX:
            return None  # The game has not let it be put there.
        if (first := parting(path, free)) is None:
            if self._has_pushed(step):
                return TrialOutcome(0) if may_push else PASSES
            return PASSES if self._has_entered else None
        reach = reach_of(path[first]) + step
        is_near = path[first].overlap(self._boxes[first].grown(reach))
        if max(steps[:first], default=0) > reach or not is_near:
            # It has been sent elsewhere. That says nothing of a thing that it would have missed.
            return PASSES if any(map(Box.overlap, free, self._boxes)) else None
        if self._is_thrown(first, free[first]):
            return TrialOutcome(0, is_thrown=True)
        after, outward = self._rooms[first : len(path)], OUTWARD[self._side]
        # The free run counts only until the game sends it elsewhere, as it may beyond a solid.
        leaps = (at for at in range(first, len(path) - 1) if steps[at] > reach_of(path[first]))
        end = next(leaps, len(path) - 1) + 1
        gains = [gain(path[at], free[at], outward) for at in range(first, end)]
        if gains[-1] <= 0 and max(gains) < leap_of(path[first], axis):  # A death may hop back up.
            return PASSES
        if is_rising:  # It does not stay there, and the thing may break.
            return TrialOutcome(-min(after)) if min(after[1:] or after) > -step else PASSES
        return self._held(after, step) if self._has_stayed else PASSES

    def _has_pushed(self, step: float) -> bool:
        """As it may a crate."""
        pushed = gain(self._boxes[0], self._boxes[-1], OUTWARD[self._side])
        is_flush = max(map(abs, self._rooms[1:])) <= FLUSH_PX
        return pushed > step and is_flush and not any(self._thing.movement)

    def _is_thrown(self, first: int, free: Box) -> bool:
        """To another face, as soon as it has touched this one."""
        body, across = self._path[first], 1 - self._axis
        leap = body.origin - free.origin
        was_outside = first < 2 or self._rooms[first - 2] >= -FLUSH_PX
        is_flush = abs(min(escapes(body, self._boxes[first]))) <= FLUSH_PX
        is_past = self._rooms[first] < -FLUSH_PX or abs(leap[across]) >= leap_of(body, across)
        return was_outside and is_flush and is_past and leap.length > FLUSH_PX

    def _held(self, rooms: Sequence[float], step: float) -> TrialOutcome:
        """It may rest, shake or bounce there. A knock from an enemy sends it further."""
        last, furthest = rooms[-_REST_FRAMES:], step + FLUSH_PX
        beyond = self._thing.box.size[self._axis] + self._path[0].size[self._axis]
        if max(last) - min(last) <= PIXEL and -beyond < last[-1] <= furthest:
            return TrialOutcome(-min(last))
        # A wall may put it back by several steps, and then does so each time that it comes.
        rebounds = sum(now - was > PIXEL for was, now in itertools.pairwise(rooms))
        is_put_back = rebounds > 1 and min(rooms) >= -2 * furthest and not any(self._thing.movement)
        shakes = is_put_back or (rooms[-1] >= -step and max(rooms) <= furthest)
        is_a_floor = self._axis == 1 and not any(self._thing.movement)
        bounces = is_a_floor and min(map(abs, rooms[:2])) <= SAME_PX and min(rooms) >= -step
        return TrialOutcome(0) if shakes or bounces else PASSES


def _track(thing: Thing, frames: Sequence[GameFrame]) -> tuple[list[Box], bool]:
    """Its box in each frame, as it may move; and whether it is still there in the last."""
    boxes, box, is_there = [], thing.box, False
    for frame in frames:
        alike = [t.box for t in frame.near if t.kind.holder == thing.kind.holder]
        nearest = min(alike, key=lambda each: (each.centre - box.centre).length, default=None)
        is_there = bool(nearest and nearest.overlap(box.grown(FLUSH_PX)))
        boxes.append(box := nearest if nearest and is_there else box)
    return boxes, is_there
