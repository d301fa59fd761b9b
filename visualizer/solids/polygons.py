"""A polygon as blocks and slopes, which is all that the referee needs to know of."""

import itertools
from collections.abc import Iterator, Sequence

from visualizer.core.geometry import Box, Vec
from visualizer.solids.shapes import SOLID, Tile

_NARROWEST_PX = 1.0
_Edge = tuple[float, float]
"""Its height at the left and at the right of a strip."""


def pieces_of(points: Sequence[Vec]) -> Iterator[tuple[Box, Tile]]:
    """It is cut into upright strips at its corners."""
    edges = [sorted(edge) for edge in itertools.pairwise([*points, points[0]])]
    for left, right in itertools.pairwise(sorted({point.x for point in points})):
        crossing = [
            (_height(start, end, left), _height(start, end, right))
            for start, end in edges
            if start.x <= left and right <= end.x
        ]
        crossing.sort(key=sum)
        for top, bottom in zip(crossing[::2], crossing[1::2], strict=False):
            yield from _strip(left, right, top, bottom)


def _height(start: Vec, end: Vec, x: float) -> float:
    return start.y + (end.y - start.y) * (x - start.x) / (end.x - start.x)


def _strip(left: float, right: float, top: _Edge, bottom: _Edge) -> Iterator[tuple[Box, Tile]]:
    def between(high: float, low: float) -> Box:
        return Box(left, high, right - left, low - high)

    if max(top) <= min(bottom):
        above = Tile(True, "bottom-right" if top[1] < top[0] else "bottom-left")
        below = Tile(True, "top-right" if bottom[1] > bottom[0] else "top-left")
        pieces = (
            (between(*sorted(top)), above),
            (between(max(top), min(bottom)), SOLID),
            (between(*sorted(bottom)), below),
        )
        yield from (piece for piece in pieces if piece[0].height > 1e-9)
    elif right - left > _NARROWEST_PX:
        # The two faces of a thin, slanting bar do not fit in one strip.
        middle, high, low = (left + right) / 2, sum(top) / 2, sum(bottom) / 2
        yield from _strip(left, middle, (top[0], high), (bottom[0], low))
        yield from _strip(middle, right, (high, top[1]), (low, bottom[1]))
    else:
        yield between(sum(top) / 2, sum(bottom) / 2), SOLID
