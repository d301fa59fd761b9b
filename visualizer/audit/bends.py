"""What shape the outline has round a point, from the way that it turns."""

import itertools

from visualizer.core.geometry import Vec, turn_between
from visualizer.masks.mask import Mask
from visualizer.masks.tracing import edge_at, trace

_HEADING_EDGES = 4
_STAIRS_DEG = 35
"""Headings over so few edges waver by up to this much on a straight slope."""
_SHARP_DEG = 130


def bends_near(mask: Mask, point: Vec, reach: float) -> list[float]:
    """Each turn of the outline within reach, in degrees. Positive is round a convex part."""
    edge, most = edge_at(mask, point), int(3 * reach) + _HEADING_EDGES

    def stretch(clockwise: bool) -> list[Vec]:
        middles = (e.middle for e in itertools.islice(trace(mask, edge, clockwise), most))
        return list(itertools.takewhile(lambda at: (at - point).length <= reach + 2, middles))

    path = stretch(False)[:0:-1] + stretch(True)
    pairs = zip(path, path[_HEADING_EDGES:], strict=False)
    headings = [(end - start).degrees for start, end in pairs if end != start]
    turns = (turn_between(later, earlier) for earlier, later in itertools.pairwise(headings))
    return _swings([0, *itertools.accumulate(turns)])


def _swings(values: list[float]) -> list[float]:
    """From each extreme to the next, passing over small waverings."""
    extremes, low, high = list[float](), 0.0, 0.0
    for value in values:
        if not extremes:
            low, high = min(low, value), max(high, value)
            if high - low > _STAIRS_DEG:
                extremes = [low if value == high else high, value]
        elif (value - extremes[-1]) * (extremes[-1] - extremes[-2]) > 0:
            extremes[-1] = value
        elif abs(value - extremes[-1]) > _STAIRS_DEG:
            extremes.append(value)
    return [after - before for before, after in itertools.pairwise(extremes)]


def shape_near(mask: Mask, point: Vec, reach: float) -> str | None:
    """One of the audit's causes, or None where the outline is straight."""
    bends = bends_near(mask, point, reach)
    if not bends:
        return None
    if len(bends) > 3:
        return "rough edge"
    sharpest = max(bends, key=abs)
    if abs(sharpest) >= _SHARP_DEG or len(bends) == 3:
        is_convex = (sharpest if abs(sharpest) >= _SHARP_DEG else bends[1]) > 0
        return "spike" if is_convex else "notch"
    if len(bends) == 2:
        return "step"
    return "corner" if sharpest > 0 else "inside corner"
