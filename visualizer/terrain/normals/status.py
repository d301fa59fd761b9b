"""Whether a probe's answer deserves doubt, from a check of its whole circle, and why."""

import itertools
import math
from dataclasses import dataclass
from typing import Any, Literal

from visualizer.core.geometry import Vec, direction
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.normals.steps import Estimate

Doubt = Literal["frame", "rough", "thin", "crowded"]
Status = Literal["ok", "doubtful", "no-surface"]

# Crossings closer than this belong to one ragged edge.
_RAGGED_PX = 2.5
_ASKEW_DEG = 60
_PLAIN_WITHIN_DEG = 20
_ROUNDING_DEG = 1e-5
_CAUSES: dict[Doubt, str] = {
    "thin": "this wall is thinner than the radius, so its far side can be taken for the near one",
    "crowded": "a second surface or a stray pixel lies within the radius",
    "rough": "the edge is ragged here, so the answer depends on which crossing was found",
    "frame": "it reaches past the edge of the image, which acts as a second surface",
}


@dataclass(frozen=True)
class Ring:
    crossings: tuple[float, ...]
    """The angles at which the circle passes between solid and free, in order."""
    solid_at_zero: bool
    """Whether the arc before the first crossing is solid."""
    cause: Doubt | None
    """Why there are more than two crossings, when there are."""

    @property
    def free_arc(self) -> tuple[float, float]:
        """Where it begins and ends, on a circle with two crossings."""
        first, second = self.crossings
        return (first, second) if self.solid_at_zero else (second, first)


def check_ring(mask: Mask, point: Vec, radius: float) -> Ring:
    arcs = pixel_arcs(point, radius)
    solid = [mask.is_solid(*pixel) for _, pixel in arcs]
    changes = [index for index in range(len(arcs)) if solid[index] != solid[index - 1]]
    crossings = tuple(arcs[index][0] for index in changes)
    cause: Doubt | None = None
    if len(crossings) > 2:
        inside = [i for i in changes if mask.covers(*arcs[i][1]) and mask.covers(*arcs[i - 1][1])]
        if len(inside) <= 2:
            cause = "frame"
        elif _is_one_ragged_edge(crossings, radius):
            cause = "rough"
        else:
            cause = "thin" if _has_wall(mask, point, radius, crossings, solid[-1]) else "crowded"
    return Ring(crossings, solid[-1], cause)


def pixel_arcs(point: Vec, radius: float) -> list[tuple[float, tuple[int, int]]]:
    """Each pixel that the circle passes through, with the angle at which it enters."""
    cuts = set()
    for line in range(math.ceil(point.x - radius), math.floor(point.x + radius) + 1):
        degrees = math.degrees(math.acos(max(-1, min(1, (line - point.x) / radius))))
        cuts |= {degrees, -degrees}
    for line in range(math.ceil(point.y - radius), math.floor(point.y + radius) + 1):
        degrees = math.degrees(math.asin(max(-1, min(1, (point.y - line) / radius))))
        cuts |= {degrees, 180 - degrees}
    ordered = sorted({round(degrees, 7) % 360 for degrees in cuts})
    return [
        (start, (point + direction((start + end) / 2) * radius).pixel)
        for start, end in _arcs_between(ordered)
        if end - start > 1e-6
    ]


def _arcs_between(angles: list[float] | tuple[float, ...]) -> list[tuple[float, float]]:
    return list(itertools.pairwise([*angles, angles[0] + 360]))


def _is_one_ragged_edge(crossings: tuple[float, ...], radius: float) -> bool:
    """Whether two long arcs, one solid and one free, are parted only by short ones."""
    long_arcs = [
        index
        for index, (start, end) in enumerate(_arcs_between(crossings))
        if math.radians(end - start) * radius > _RAGGED_PX
    ]
    return len(long_arcs) == 2 and (long_arcs[1] - long_arcs[0]) % 2 == 1


def _has_wall(
    mask: Mask, point: Vec, radius: float, crossings: tuple[float, ...], solid_at_zero: bool
) -> bool:
    """Whether solid stands between the two widest free arcs. In a gap, they see each other."""
    free = _arcs_between(crossings)[0 if solid_at_zero else 1 :: 2]
    widest = sorted(free, key=lambda arc: arc[0] - arc[1])[:2]
    one, other = (point + direction((start + end) / 2) * radius for start, end in widest)
    samples = math.ceil((other - one).length * 8)
    return any(mask.is_solid(*one.towards(other, i / samples).pixel) for i in range(samples))


def misdirection(normal_deg: Any, free_from_deg: Any, free_to_deg: Any) -> tuple[Any, Any]:
    """Whether a normal points into solid, and whether along it. For numbers or arrays alike."""
    half = (free_to_deg - free_from_deg) % 360 / 2
    off = abs((normal_deg - free_from_deg - half + 180) % 360 - 180) - _ROUNDING_DEG
    # Only a plain surface has one right normal: at a corner, either face's is as good.
    return (off > half) | (off > 90), (off > _ASKEW_DEG) & (abs(half - 90) < _PLAIN_WITHIN_DEG)


def judge(estimate: Estimate, ring: Ring, miss: str) -> tuple[Status, str]:
    if estimate.normal_deg is None:
        return "no-surface", estimate.message or _why_no_answer(estimate, ring, miss)
    if ring.cause is not None:
        crossings = f"The circle crosses the outline {len(ring.crossings)} times"
        return "doubtful", f"{crossings}: {_CAUSES[ring.cause]}."
    if estimate.trouble == "crossed":
        return "doubtful", (
            "The detectors passed each other, so the arrow may point into the surface: "
            "the previous normal was too far off."
        )
    if not ring.crossings:
        return "doubtful", "The circle crosses no outline: it grazes a wall, or rings a speck."
    is_inward, is_askew = misdirection(estimate.normal_deg, *ring.free_arc)
    if is_inward:
        return "doubtful", "This normal points into the solid, not out to the circle's open side."
    if is_askew:
        return "doubtful", "This normal lies nearly along the surface, not square to it."
    return "ok", "The circle crosses the outline twice, so there is one clear surface here."


def _why_no_answer(estimate: Estimate, ring: Ring, miss: str) -> str:
    if not ring.crossings:
        place = "solid" if ring.solid_at_zero else "open air"
        return f"The whole circle is in {place}: move the point closer to a surface."
    if estimate.trouble == "met":
        return "Both detectors stopped on one point, so there is no chord to take a normal from."
    if estimate.trouble == "balanced":
        return "The pixels read are all alike, or balance out, so they point in no direction."
    if estimate.left_deg is None and estimate.right_deg is None:
        who = "Each detector"
    else:
        who = f"The {'-' if estimate.left_deg is None else '+'}90° detector"
    return f"{who} {miss}"
