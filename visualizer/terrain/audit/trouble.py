"""Grouping the points that went wrong into ranked spots, each with a cause."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from visualizer.core.geometry import Box, Vec, turn_between
from visualizer.core.text import count, number, pair
from visualizer.terrain.audit.reference import Reference
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.outline import edge_at, trace
from visualizer.terrain.masks.picture import Bits, Floats
from visualizer.terrain.normals.batch import Points
from visualizer.terrain.normals.methods import CUSTOM
from visualizer.terrain.normals.probing import SearchSettings

_HEADING_EDGES = 4
_STAIRS_DEG = 35
"""Headings over so few edges waver by up to this much on a straight slope."""
_SHARP_DEG = 130
CAUSES = {
    "stray pixels": "A few loose pixels mislead the probe. Erase them from the mask.",
    "thin wall": "The probe reaches through it. Use a radius under its thickness, or the method "
    "refined.",
    "narrow gap": "The probe's circle reaches the far side. Use a smaller radius.",
    "corner": "The normal blends both faces. A smaller radius affects fewer points.",
    "inside corner": "The normal blends both faces. A smaller radius keeps them apart.",
    "spike": "The probe's circle passes over its tip. Use a smaller radius, or blunt it.",
    "notch": "The probe's circle bridges it, as a large ball would. Use a smaller radius, or fill "
    "it.",
    "step": "The probe takes this stair in the ground for a slope. Use a radius under its height.",
    "rough edge": "The normal follows the overall slope, not each bump. Smooth the edge if that "
    "matters.",
    "coarse settings": "The surface is smooth here. Use a smaller angle between tests (the step), "
    "a larger radius or another method.",
    "your function": "The surface is smooth here, so the fault is in your function. Follow it "
    "line by line at this point.",
}
_SIGNS = ("stray pixels", "thin wall", "narrow gap", "corner", "coarse settings")
"""What can be told of many points at once. A corner is then looked at more closely."""
_ONCE_REFINED = {
    "thin wall": "No method does better. Thicken it in the mask.",
    "coarse settings": "The surface is smooth here. Use a larger radius.",
}
MOST_SPOTS = 200
_CORNER_DEG = 25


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


@dataclass(frozen=True)
class TroubleSpot:
    at: Vec
    """Its worst point."""
    previous_deg: float
    cause: str
    points: int
    worst_deg: float
    area: Box
    advice: str

    def to_dict(self) -> dict[str, Any]:
        return {
            "x": self.at.x,
            "y": self.at.y,
            "cause": self.cause,
            "points": self.points,
            "worst_deviation_deg": round(self.worst_deg, 3),
            "previous_deg": self.previous_deg,
            "advice": self.advice,
        }

    def __str__(self) -> str:
        points, worst = count(self.points, "point"), number(self.worst_deg, 0)
        return f"{self.cause} at {pair(self.at)}: {points}, up to {worst} degrees off"


def find_trouble(
    reference: Reference,
    bad: NDArray[np.intp],
    deviation: Floats,
    crossings: NDArray[np.int32],
    settings: SearchSettings,
    mistake: tuple[str, str] | None,
) -> tuple[list[TroubleSpot], int]:
    """The worst spots, by the sum of their deviations, and how many there are in all.

    A mistake is the cause of them all.
    """
    if not bad.size:
        return [], 0
    radius, method = settings.radius, settings.method
    advice = CAUSES | (_ONCE_REFINED if method == "refined" else {})
    points, deviation, previous = reference.points[bad], deviation[bad], reference.previous_deg[bad]
    causes = _causes(reference, bad, crossings[bad], radius)
    groups, spots = _groups(points, max(radius, 6)), []
    for group in np.argsort(-np.bincount(groups, deviation), kind="stable")[:MOST_SPOTS]:
        members = np.flatnonzero(groups == group)
        cause = int(np.bincount(causes[members], deviation[members]).argmax())
        typical = members[causes[members] == cause]
        worst = typical[deviation[typical].argmax()]
        x, y = points[members].real, points[members].imag
        area = Box(float(x.min()), float(y.min()), float(np.ptp(x)), float(np.ptp(y)))
        at = reference.point(int(bad[worst]))
        name = _SIGNS[cause]
        if name == "corner":
            name = shape_near(reference.mask, at, max(radius, 4)) or name
        elif name == "coarse settings" and method == CUSTOM:
            name = "your function"
        name, cure = mistake or (name, advice[name])
        start, largest = float(previous[worst]), float(deviation[members].max())
        spots.append(TroubleSpot(at, start, name, len(members), largest, area, cure))
    return spots, int(groups.max()) + 1


def _causes(
    reference: Reference, bad: NDArray[np.intp], crossings: NDArray[np.int32], radius: float
) -> NDArray[np.intp]:
    """Indices into _SIGNS; the first that fits."""
    mask, points = reference.mask, reference.points[bad]
    outwards = np.exp(-1j * np.radians(reference.normal_deg[bad]))

    def meets(way: Points, solid: bool) -> Bits:
        """Whether a ray, once it has left its own side of the surface, finds this state."""
        found, has_left = np.zeros(len(points), np.bool_), np.zeros(len(points), np.bool_)
        for distance in np.linspace(0.25, radius + 0.5, min(int(3 * radius), 96)):
            is_wanted = mask.solid_at(points + way * distance) == solid
            found |= is_wanted & has_left
            has_left |= ~is_wanted
        return found

    # On a plain surface, points tilted up from the tangent are free, and those tilted down solid.
    reach, tilt = max(radius, 4), np.exp(1j * np.radians(90 - _CORNER_DEG))
    is_bent = np.zeros(len(points), np.bool_)
    for lean in (tilt, tilt.conjugate()):
        arm = outwards * lean * reach
        is_bent |= mask.solid_at(points + arm) | ~mask.solid_at(points - arm)
    is_crowded = crossings != 2
    signs = [
        reference.is_speck[bad],
        is_crowded & meets(-outwards, solid=False),
        is_crowded & meets(outwards, solid=True),
        is_bent,
        is_crowded,
    ]
    return np.select(signs, [0, 1, 2, 3, 0], default=4)


def _groups(points: Points, reach: float) -> NDArray[np.intp]:
    """Numbers the clumps of points whose grid cells touch."""
    gridded = np.floor(points.real / reach) + 1j * np.floor(points.imag / reach)
    cells, places = np.unique(gridded, return_inverse=True)
    unvisited = {cell: index for index, cell in enumerate(cells.tolist())}
    neighbours = [complex(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    labels, group = np.empty(len(cells), np.intp), 0
    while unvisited:
        pending = [unvisited.popitem()]
        while pending:
            cell, index = pending.pop()
            labels[index] = group
            around = (cell + step for step in neighbours)
            pending += [(other, unvisited.pop(other)) for other in around if other in unvisited]
        group += 1
    return labels[places]
