"""Probing a whole outline, and measuring each answer against the reference."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from visualizer.audit.mistakes import find_mistake
from visualizer.audit.reference import Reference, reference_of
from visualizer.audit.trouble import Trouble, find_trouble
from visualizer.core.geometry import Vec
from visualizer.core.progress import Progress, unwatched
from visualizer.core.text import count, number
from visualizer.masks.mask import Mask
from visualizer.masks.picture import Bits, Floats
from visualizer.normals.batch import Estimates, estimate_all
from visualizer.normals.methods import METHODS
from visualizer.normals.probing import SearchSettings
from visualizer.normals.ring import pixel_arcs
from visualizer.normals.verdict import misdirection

TROUBLE_FROM_DEG = 20
NO_ANSWER_DEG = 90
"""What a point with no answer counts as: the mean deviation of a blind guess."""
_LISTED = 10


def deviations(normal_deg: Floats, reference_deg: Floats) -> Floats:
    return np.nan_to_num(np.abs((normal_deg - reference_deg + 180) % 360 - 180), nan=NO_ANSWER_DEG)


@dataclass(frozen=True, eq=False)
class Audit:
    """How one setting does over a whole outline."""

    reference: Reference = field(repr=False)
    settings: SearchSettings
    estimates: Estimates = field(repr=False)
    deviation_deg: Floats = field(repr=False)
    is_doubtful: Bits = field(repr=False)
    is_counted: Bits = field(repr=False)
    """False within a radius of the image's frame, where the answer depends on what lies outside."""
    trouble: list[Trouble]
    mistake: tuple[str, str] | None = None
    """The name of a slip in the user's function, and its cure."""
    spots_left_out: int = 0

    @property
    def causes(self) -> dict[str, int]:
        """How many spots each has, the commonest first."""
        return dict(Counter(spot.cause for spot in self.trouble).most_common())

    def only(self, cause: str | None) -> "Audit":
        """With the spots of one cause."""
        kept = [spot for spot in self.trouble if cause in (None, spot.cause)]
        return replace(self, trouble=kept, spots_left_out=len(self.trouble) - len(kept))

    def mean(self, values: NDArray[Any]) -> float | None:
        return round(float(values[self.is_counted].mean()), 4) if self.is_counted.any() else None

    def to_dict(self) -> dict[str, Any]:
        """What `audit --json` prints."""
        counted = self.is_counted
        return {
            "points": len(counted),
            "frame_points": int((~counted).sum()),
            "outline_edges": self.reference.outline_edges,
            "mean_deviation_deg": self.mean(self.deviation_deg),
            "mean_tests": self.mean(self.estimates.tests),
            "troubled_points": int((counted & (self.deviation_deg > TROUBLE_FROM_DEG)).sum()),
            "doubtful": int((counted & self.is_doubtful).sum()),
            "no_surface": int((counted & np.isnan(self.estimates.normal_deg)).sum()),
            **vars(self.settings),
            "mistake": self.mistake and self.mistake[0],
            "causes": self.causes,
            "trouble": [spot.to_dict() for spot in self.trouble],
        }

    @property
    def summary(self) -> str:
        facts = self.to_dict()
        if not facts["points"]:
            return "The mask has no outline to audit."
        if facts["mean_tests"] is None:
            return "All of the outline is within a radius of the image's frame. Try a smaller one."
        off, doubtful = facts["troubled_points"], facts["doubtful"]
        share = off / (facts["points"] - facts["frame_points"])
        spots = count(len(self.trouble) + self.spots_left_out, "spot")
        if self.spots_left_out:
            spots += f", {len(self.trouble) or 'none'} with the chosen cause"
        trouble = f"{off:,} ({share:.2%}), in {spots}" if off else "none"
        if self.mistake:
            name, cure = self.mistake
            return f"Your function is wrong at {share:.0%} of the points: {name}. {cure}"
        return (
            f"Over {count(facts['points'], 'point')}, the mean deviation from the reference is "
            f"{number(facts['mean_deviation_deg'])} degrees, for "
            f"{number(facts['mean_tests'], 1)} tests. Over {TROUBLE_FROM_DEG} degrees off: "
            f"{trouble}. Doubtful: {f'{doubtful:,}' if doubtful else 'none'}."
        )

    def __str__(self) -> str:
        lines = [self.summary]
        if apart := int((~self.is_counted).sum()):
            lines.append(f"{count(apart, 'point')} within a radius of the frame are counted apart.")
        if len(self.causes) > 1:
            lines.append(f"Causes: {', '.join(f'{c} {n}' for c, n in self.causes.items())}.")
        lines += [
            f"{rank:>3}. {spot}. {'' if self.mistake else spot.advice}".rstrip()
            for rank, spot in enumerate(self.trouble[:_LISTED], 1)
        ]
        if len(self.trouble) > _LISTED:
            lines.append(f"     and {len(self.trouble) - _LISTED} more; --json lists them.")
        return "\n".join(lines)


def run_audit(
    outline: Reference, settings: SearchSettings, progress: Progress = unwatched
) -> Audit:
    estimates = estimate_all(outline.mask, outline.points, outline.previous_deg, settings, progress)
    deviation = deviations(estimates.normal_deg, outline.normal_deg)
    counted, normal_deg = outline.clear_of_frame(settings.radius), estimates.normal_deg
    crossings, free_from, free_to = _rings(outline, settings.radius, progress)
    is_inward, is_askew = misdirection(normal_deg, free_from, free_to)
    doubtful = ((crossings != 2) | estimates.crossed | is_inward | is_askew) & ~np.isnan(normal_deg)
    bad, mistake = np.flatnonzero(counted & (deviation > TROUBLE_FROM_DEG)), None
    if answers := METHODS[settings.method].answers:
        is_clear = counted & (crossings == 2)
        mistake = find_mistake(normal_deg[is_clear], outline.normal_deg[is_clear], answers)
    trouble = find_trouble(outline, bad, deviation, crossings, settings, mistake)
    return Audit(outline, settings, estimates, deviation, doubtful, counted, trouble, mistake)


def _rings(
    outline: Reference, radius: float, progress: Progress
) -> tuple[NDArray[np.int32], Floats, Floats]:
    """The ring check: the crossings, and the ends of a free arc.

    Edges lie in only two ways, so there are only two rings of pixels.
    """
    crossings, ends = np.zeros(len(outline.points), np.int32), np.zeros((2, len(outline.points)))
    for middle in (Vec(0, 0.5), Vec(0.5, 0)):
        chosen = np.flatnonzero(outline.points.real % 1 == middle.x)
        corners = outline.points[chosen] - complex(*middle) + complex(0.5, 0.5)
        ring = pixel_arcs(middle, radius)
        before = outline.mask.solid_at(corners + complex(*ring[-1][1]))
        for degrees, pixel in ring:
            progress(1)
            solid = outline.mask.solid_at(corners + complex(*pixel))
            changed = np.flatnonzero(solid != before)
            crossings[chosen[changed]] += 1
            ends[solid[changed].astype(np.intp), chosen[changed]] = degrees
            before = solid
    return crossings, ends[0], ends[1]


def audit_mask(mask: Mask, **probe_options: Any) -> Audit:
    """Probe the whole outline. The options are those of the command line."""
    return run_audit(reference_of(mask), SearchSettings(**probe_options))
