"""The space that walls leave open round a body, and getting out of a level that they close."""

import math
from collections.abc import Sequence

from visualizer.core.geometry import Box
from visualizer.core.text import phrase
from visualizer.referee.faults import ESCAPE, Fault
from visualizer.referee.move import Move

_MOST_CELLS, _HAIR_PX = 60_000, 0.25
_Cell = tuple[int, int]


class Flood:
    """On a grid, from a body's place, with no thought of gravity or of how high it jumps."""

    def __init__(self, walls: Sequence[Box], bounds: Box, body: Box) -> None:
        self._bounds, finest = bounds, max(min(body.size) / 2, 1)
        self._pitch = max(finest, math.sqrt(bounds.width * bounds.height / _MOST_CELLS))
        every = self._cells_in(bounds)
        free = {*every} - {cell for wall in walls for cell in self._cells_in(wall)}
        self._reached = reached = free.intersection(self._cells_in(body))
        waiting = list(reached)
        while waiting:
            x, y = waiting.pop()
            fresh = free.intersection(((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))) - reached
            reached |= fresh
            waiting += fresh
        last_x, last_y = every[-1] if every else (0, 0)
        is_shut_in = all(0 < x < last_x and 0 < y < last_y for x, y in reached)
        self.fence = bounds if reached and is_shut_in and self._pitch == finest else None
        """The bounds, if there is surely no way out of them."""

    def reaches(self, box: Box) -> bool:
        return not self._reached.isdisjoint(self._cells_in(box))

    def _cells_in(self, box: Box) -> list[_Cell]:
        inner, origin = box.grown(-_HAIR_PX), self._bounds.origin
        low, high = (((at - origin) * (1 / self._pitch)).pixel for at in (inner.origin, inner.end))
        return [(x, y) for x in range(low[0], high[0] + 1) for y in range(low[1], high[1] + 1)]


def is_at_large(move: Move, bounds: Box) -> bool:
    """Outside them, and on the move. A game may park what it has no more use for far away."""
    return any(move.moved) and not (move.start.touches(bounds) or move.end.touches(bounds))


def escape_of(move: Move, fence: Box) -> Fault:
    far = (move.end.centre - fence.nearest(move.end.centre)).length
    words = "is {far} px outside a level whose walls leave no way out"
    return ESCAPE.fault(phrase(words, far=round(far)), far)
