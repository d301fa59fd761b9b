"""Finding the movers that touch, as if every pair were tested in list order."""

import bisect
from collections.abc import Iterator

from visualizer.core import limits
from visualizer.scenes.model.tick_state import OverloadError, TickState
from visualizer.solids.grid import SpatialHash, neighbours_of

_MARGIN_PX = 8


def touching_pairs(tick: TickState, members: list[int]) -> Iterator[tuple[int, int]]:
    """A push takes effect at once, so each pair is found only after the last has been pushed."""
    boxes, neighbours = tick.destinations, neighbours_of(tick.destinations, members, 2 * _MARGIN_PX)
    if neighbours is None:
        yield from _pairs_after(tick, members, (-1, -1))
        return
    for index, others in neighbours.items():
        for other in others:
            if boxes[index].touches(boxes[other]):
                yield index, other
                if _has_strayed(tick, index) or _has_strayed(tick, other):
                    yield from _pairs_after(tick, members, (index, other))
                    return


def _pairs_after(
    tick: TickState, members: list[int], last: tuple[int, int]
) -> Iterator[tuple[int, int]]:
    grid, looked_at = SpatialHash(tick.destinations, members), 0
    for index in members[bisect.bisect_left(members, last[0]) :]:
        other = last[1] if index == last[0] else index
        while later := [i for i in grid.touching(tick.destinations[index]) if i > other]:
            other, looked_at = later[0], looked_at + len(later)
            if looked_at > limits.PILE:
                raise OverloadError(
                    f"a pile of bodies has over {limits.PILE:,} overlaps to look at"
                )
            yield index, other
            grid.moved(other)


def _has_strayed(tick: TickState, index: int) -> bool:
    now = tick.destinations[index]
    before = tick.before_pairs.get(index, now)
    return max(abs(now[0] - before[0]), abs(now[1] - before[1])) >= _MARGIN_PX
