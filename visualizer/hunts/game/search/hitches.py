"""Long frames, such as a busy machine gives a game that moves by its clock."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from visualizer.core.geometry import Box
from visualizer.hunts.game.search.visits import LONG_FRAME_MS, Visit
from visualizer.usercode.game.protocol import Route

_SLOWEST_PX, _HITCH_SPOT_PX, _MOST_KEPT = 2, 64, 2000
_FRAMES_BEFORE, _FRAMES_AFTER = (1, 2, 4), 12


class Hitches:
    """Aims a long frame at where it can do most harm: just before the player is stopped."""

    def __init__(self, chance: Random, fixed: int) -> None:
        """So many of a route's first frames are left as they are."""
        self._chance, self._fixed = chance, fixed
        self._untried: dict[tuple[int, int], list[tuple[Route, int]]] = {}
        """By axis and speed, as rare speeds find the most: a route, and the frame of its stop."""
        self._seen: set[tuple[float, ...]] = set()
        self._tried = Counter[tuple[int, int]]()

    def note(self, route: Route, length: int, boxes: Sequence[Box]) -> None:
        """`boxes` are the player's in the last three frames of the route's first `length`."""
        for axis in (0, 1):
            was, moved = boxes[1][axis] - boxes[0][axis], boxes[2][axis] - boxes[1][axis]
            if abs(was) >= _SLOWEST_PX and moved / was < 0.5 and len(self._seen) < _MOST_KEPT:
                approach = axis, round(was / 2)
                spot = *approach, *(at // _HITCH_SPOT_PX for at in boxes[2].origin)
                if spot not in self._seen:
                    self._seen.add(spot)
                    self._untried.setdefault(approach, []).append((route, length))

    def next_visit(self) -> Visit | None:
        if not (ready := [approach for approach, stops in self._untried.items() if stops]):
            return None
        self._chance.shuffle(ready)
        approach = min(ready, key=lambda each: (self._tried[each] + 1) / abs(each[1]))
        self._tried[approach] += 1
        route, stop = self._untried[approach].pop(0)
        starts = dict.fromkeys(max(stop - back, self._fixed) for back in _FRAMES_BEFORE)
        first, longs = min(starts), ((at, route[at]._replace(ms=LONG_FRAME_MS)) for at in starts)
        branches = [(*route[first:at], long, *(route[at],) * _FRAMES_AFTER) for at, long in longs]
        return Visit(route[:first], branches)
