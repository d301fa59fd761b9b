"""Which step put a body where the referee faults it, and whether its tick was a long one.

A step may be a phase in a game's log, a line of the user's function or one of our own passes.
"""

import itertools
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import Phrase, phrase
from visualizer.referee.faults import Fault
from visualizer.referee.overlaps import INSIDE_FROM_PX
from visualizer.referee.solids import OUTWARD, Solid

_REMEMBERED = 9
_LONG_FROM = 1.9
"""Times the usual."""


class Change(NamedTuple):
    """What one step did to one body."""

    step: int
    box: Box
    moved: Vec
    has_grown: bool = False


def deciding_change(fault: Fault, changes: Sequence[Change]) -> tuple[Change, str]:
    """The change that did it, and a template of what it did. Its `doer` is the step."""
    if fault.kind in ("inside", "crush") and fault.solid:
        return _entry_into(fault.solid, changes)
    way = OUTWARD[fault.side] if fault.side else sum((change.moved for change in changes), ZERO)
    if fault.kind in ("snag", "gap", "floating", "stuck"):
        back = min(changes, key=lambda change: change.moved.dot(way))
        if back.moved.dot(way) < 0:
            return back, "{doer} moved it back by {back} px"
        return changes[-1], "{doer} left it there"
    return max(reversed(changes), key=lambda change: change.moved.dot(way)), "{doer} moved it {by}"


def deed_of(fault: Fault, change: Change, template: str, doer: str) -> Phrase:
    back = -change.moved.dot(OUTWARD[fault.side]) if fault.side else 0.0
    return phrase(template, doer=doer, by=change.moved, back=back, size=change.box.size)


def _entry_into(solid: Solid, changes: Sequence[Change]) -> tuple[Change, str]:
    def is_in(box: Box) -> bool:
        return solid.depth(box) > INSIDE_FROM_PX

    inside = list(itertools.takewhile(lambda change: is_in(change.box), reversed(changes)))
    first = inside[-1] if inside else changes[-1]
    if not is_in(first.box.moved(-first.moved)):
        return first, "{doer} moved it in, and no later phase moved it out"
    if grown := next((change for change in reversed(inside) if change.has_grown), None):
        return grown, "{doer} grew its box to {size}, which reaches into it"
    return changes[-1], "it began the tick inside, and {doer} left it so"


class FrameTimes(NamedTuple):
    seconds: tuple[float, ...] = ()

    def then(self, seconds: float) -> "FrameTimes":
        return FrameTimes((*self.seconds[1 - _REMEMBERED :], seconds))

    def long_one(self) -> Phrase | None:
        """This frame, or the last, which may have left the body where this one goes wrong."""
        usual = statistics.median_low(self.seconds) if self.seconds else 0
        names = "That frame", "The frame before"
        for which, seconds in zip(names, reversed(self.seconds), strict=False):
            if seconds >= _LONG_FROM * usual > 0:
                words = which + " took {seconds} s, which is {times} times the usual"
                return phrase(words, seconds=seconds, times=round(seconds / usual, 1))
        return None
