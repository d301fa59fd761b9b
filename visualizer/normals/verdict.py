"""A probe's status, and the sentence that explains it."""

from typing import Any, Literal

from visualizer.normals.ring import Cause, Ring
from visualizer.normals.search import Estimate

Status = Literal["ok", "doubtful", "no-surface"]

_ASKEW_DEG = 60
_PLAIN_WITHIN_DEG = 20
_ROUNDING_DEG = 1e-5
_CAUSES: dict[Cause, str] = {
    "thin": "this wall is thinner than the radius, so its far side can be taken for the near one",
    "crowded": "a second surface or a stray pixel lies within the radius",
    "rough": "the edge is ragged here, so the answer depends on which crossing was found",
    "frame": "it reaches past the edge of the image, which acts as a second surface",
}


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
