"""A probe's status, and the sentence that explains it."""

from typing import Literal

from visualizer.normals.ring import Cause, Ring
from visualizer.normals.search import Estimate

Status = Literal["ok", "doubtful", "no-surface"]

_CAUSES: dict[Cause, str] = {
    "thin": "this wall is thinner than the radius, so its far side can be taken for the near one",
    "crowded": "a second surface or a stray pixel lies within the radius",
    "rough": "the edge is ragged here, so the answer depends on which crossing was found",
    "frame": "it reaches past the edge of the image, which acts as a second surface",
}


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
        return "doubtful", "The circle never meets the outline: this is a speck, not a surface."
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
        who = "The left detector" if estimate.left_deg is None else "The right detector"
    return f"{who} {miss}"
