"""Probing a whole outline, and measuring each answer against the reference."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from visualizer.audit.reference import Reference, reference_of
from visualizer.audit.trouble import Trouble, find_trouble
from visualizer.core.geometry import Vec
from visualizer.core.progress import Progress, unwatched
from visualizer.core.text import count, number
from visualizer.masks.mask import Mask
from visualizer.masks.picture import Bits, Floats
from visualizer.normals.batch import Estimates, estimate_all
from visualizer.normals.probing import SearchSettings
from visualizer.normals.ring import pixel_arcs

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
        trouble = f"{off:,} ({share:.2%}), in {count(len(self.trouble), 'spot')}" if off else "none"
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
        lines += [
            f"{rank:>3}. {spot}. {spot.advice}"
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
    counted, crossings = (
        outline.clear_of_frame(settings.radius),
        _crossings(outline, settings.radius, progress),
    )
    doubtful = ((crossings != 2) | estimates.crossed) & ~np.isnan(estimates.normal_deg)
    bad = np.flatnonzero(counted & (deviation > TROUBLE_FROM_DEG))
    trouble = find_trouble(outline, bad, deviation, crossings, settings)
    return Audit(outline, settings, estimates, deviation, doubtful, counted, trouble)


def _crossings(outline: Reference, radius: float, progress: Progress) -> NDArray[np.int32]:
    """The ring check. Edges lie in only two ways, so there are only two rings of pixels."""
    crossings = np.zeros(len(outline.points), np.int32)
    for middle in (Vec(0, 0.5), Vec(0.5, 0)):
        chosen = np.flatnonzero(outline.points.real % 1 == middle.x)
        corners = outline.points[chosen] - complex(*middle) + complex(0.5, 0.5)
        ring = [complex(*pixel) for _, pixel in pixel_arcs(middle, radius)]
        before, found = outline.mask.solid_at(corners + ring[-1]), np.zeros(len(chosen), np.int32)
        for offset in ring:
            progress(1)
            solid = outline.mask.solid_at(corners + offset)
            found += solid != before
            before = solid
        crossings[chosen] = found
    return crossings


def audit_mask(mask: Mask, **probe_options: Any) -> Audit:
    """Probe the whole outline. The options are those of the command line."""
    return run_audit(reference_of(mask), SearchSettings(**probe_options))
