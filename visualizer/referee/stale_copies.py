"""A game that keeps its place twice, and pushes only one of the two out of a solid."""

import math
from typing import NamedTuple

from visualizer.referee.flow import Flow, Write

_NOTICED_PX = 1.5


class StaleCopy(NamedTuple):
    write: Write
    """It copies the place that was not pushed over the one that was."""
    push: Write


def stale_copy(flow: Flow) -> StaleCopy | None:
    """The same line copied it in the frame before, and only its step has changed it since."""
    for axis in (1, 0):
        for write in flow.track(axis, math.inf):
            source = flow.writes[next(iter(write.terms))] if len(write.terms) == 1 else None
            push = earlier = _replaced_by(write, flow)
            while earlier and (earlier.file, earlier.line) != (write.file, write.line):
                earlier = _replaced_by(earlier, flow)
            if not (source and push and earlier) or [*earlier.terms] != [source.replaced]:
                continue
            is_from_before = write.replaced is not None and write.replaced < flow.first
            is_noticed = abs(push.value - earlier.value) >= _NOTICED_PX
            if is_from_before and push.is_conditional and is_noticed:
                return StaleCopy(write, push)
    return None


def _replaced_by(write: Write, flow: Flow) -> Write | None:
    return None if write.replaced is None else flow.writes.get(write.replaced)
