"""Lines, dashes, arrowheads and symbols as marks on the screen."""

import itertools
import math
from collections.abc import Iterator, Sequence

from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.drawing import Disc, Mark, Path
from visualizer.figures.draw.shapes import (
    Line,
    Symbol,
)
from visualizer.figures.draw.style import Colour

_CASING_PX = 2.5
_POLYGONS: dict[Symbol, tuple[Vec, ...]] = {
    "square": (Vec(-0.9, -0.9), Vec(0.9, -0.9), Vec(0.9, 0.9), Vec(-0.9, 0.9)),
    "diamond": (Vec(0, -1.25), Vec(1.25, 0), Vec(0, 1.25), Vec(-1.25, 0)),
    "triangle": (Vec(0, -1.3), Vec(1.2, 0.85), Vec(-1.2, 0.85)),
}
_STROKES: dict[Symbol, tuple[tuple[Vec, Vec], ...]] = {
    "cross": ((Vec(-1, -1), Vec(1, 1)), (Vec(-1, 1), Vec(1, -1))),
    "line": ((Vec(-1.3, 0), Vec(1.3, 0)),),
    "dashes": ((Vec(-1.5, 0), Vec(-0.4, 0)), (Vec(0.4, 0), Vec(1.5, 0))),
}


def span_inside(start: Vec, end: Vec, box: Box) -> tuple[float, float] | None:
    """The shares of the way from `start` to `end` between which a segment is in `box`."""
    enter, leave = 0.0, 1.0
    for begin, finish, low, size in zip(start, end, box[:2], box[2:], strict=True):
        if begin == finish:
            if not low <= begin <= low + size:
                return None
            continue
        one, other = (low - begin) / (finish - begin), (low + size - begin) / (finish - begin)
        enter, leave = max(enter, min(one, other)), min(leave, max(one, other))
    return (enter, leave) if enter <= leave else None


def line_marks(line: Line, points: list[Vec], viewport: Box, casing: Colour) -> list[Mark]:
    """`points` are the line's own, on screen."""
    head: Sequence[Vec] = ()
    if line.arrow and (last := points[-1] - points[-2]).length > 0:
        back = last.unit() * min(5 + 2.8 * line.width, last.length)
        base, wing = points[-1] - back, back.perpendicular() * 0.42
        head = (points[-1], base - wing, base + wing)
        points = [*points[:-1], base + back * 0.2]
    runs: list[Sequence[Vec]] = [points]
    if line.dash:
        runs = list(_dashes([*points, points[0]] if line.closed else points, line.dash, viewport))
    closed = line.closed and not line.dash
    marks: list[Mark] = []
    if line.bold:
        marks += [Path(run, casing, line.width + _CASING_PX, closed) for run in runs]
        marks += [Path(head, casing, _CASING_PX, closed=True)] if head else []
    marks += [Path(run, line.colour, line.width, closed) for run in runs]
    return [*marks, Path(head, None, closed=True, fill=line.colour)] if head else marks


def _dashes(points: Sequence[Vec], dash: float, viewport: Box) -> Iterator[tuple[Vec, Vec]]:
    period, travelled = dash * 1.75, 0.0
    for start, end in itertools.pairwise(points):
        length = (end - start).length
        # Only what is in view: at a high zoom a line is millions of pixels long.
        if length and (span := span_inside(start, end, viewport)):
            enter, leave = (travelled + share * length for share in span)
            for index in range(math.floor(enter / period), math.ceil(leave / period)):
                on, off = max(enter, index * period), min(leave, index * period + dash)
                if on < off:
                    first, last = (on - travelled) / length, (off - travelled) / length
                    yield start.towards(end, first), start.towards(end, last)
        travelled += length


def symbol_marks(
    symbol: Symbol, at: Vec, size: float, colour: Colour, hollow: bool, paper: Colour
) -> list[Mark]:
    if symbol == "dashed box":
        corners = [Vec(x, y) for x in (-size, size) for y in (-size, size)]
        ticks = ([Vec(c.x, c.y * 0.3), c, Vec(c.x * 0.3, c.y)] for c in corners)
        return [Path([at + point for point in tick], colour, 1.4) for tick in ticks]
    if symbol in _STROKES:
        strokes = [[at + point * size for point in stroke] for stroke in _STROKES[symbol]]
        inks = ((paper, 2.2 + _CASING_PX), (colour, 2.2))
        return [Path(stroke, ink, width) for ink, width in inks for stroke in strokes]
    stroke, fill, width = (colour, paper, 1.6) if hollow else (paper, colour, 1.2)
    if symbol == "dot":
        return [Disc(at, size, stroke, width, fill)]
    return [Path([at + point * size for point in _POLYGONS[symbol]], stroke, width, True, fill)]
