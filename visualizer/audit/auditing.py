"""Probing a whole outline, and measuring each answer against the reference."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from visualizer.audit.effort import REFERENCE_COST, audit_cost, probe_cost, ring_cost, shared_out
from visualizer.audit.mistakes import find_mistake
from visualizer.audit.reference import Reference, reference_of
from visualizer.audit.trouble import MOST_SPOTS, Trouble, find_trouble
from visualizer.core.geometry import Vec
from visualizer.core.progress import Progress, part_of, unwatched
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


class Headline(NamedTuple):
    """The figures by which two audits are compared."""

    settings: SearchSettings
    mean_deviation_deg: float
    mean_tests: float
    spots: int

    def to_dict(self) -> dict[str, Any]:
        figures = self._asdict()
        return vars(figures.pop("settings")) | figures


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
    spots: int
    """All that were found. `trouble` holds only the worst, or those of one cause."""
    mistake: tuple[str, str] | None = None
    """The name of a slip in the user's function, and its cure."""
    cause: str | None = None
    """The one cause that `trouble` was narrowed to."""

    @property
    def headline(self) -> Headline | None:
        deviation, tests = self.mean(self.deviation_deg), self.mean(self.estimates.tests)
        if deviation is None or tests is None:
            return None
        return Headline(self.settings, deviation, tests, self.spots)

    @property
    def causes(self) -> dict[str, int]:
        """How many spots each has, the commonest first."""
        return dict(Counter(spot.cause for spot in self.trouble).most_common())

    def only(self, cause: str | None) -> "Audit":
        """With the spots of one cause."""
        kept = [spot for spot in self.trouble if cause in (None, spot.cause)]
        return replace(self, trouble=kept, cause=cause)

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
            "spots": self.spots,
            "causes": self.causes,
            "trouble": [spot.to_dict() for spot in self.trouble],
        }

    @property
    def summary(self) -> str:
        facts = self.to_dict()
        if not facts["points"]:
            return "The mask has no outline to audit."
        if facts["mean_tests"] is None:
            return (
                "All of the outline is within one radius of the image's border. Try a smaller one."
            )
        off, doubtful = facts["troubled_points"], facts["doubtful"]
        counted = facts["points"] - facts["frame_points"]
        share, spots = off / counted, count(self.spots, "trouble spot")
        is_cut = self.spots > MOST_SPOTS
        if self.cause and self.spots:
            among = f" of the worst {MOST_SPOTS}" * is_cut
            spots += f", {len(self.trouble) or 'none'}{among} with the chosen cause"
        elif is_cut:
            spots += f", of which the worst {MOST_SPOTS} are listed"
        trouble = f"{off:,} ({share:.2%}), in {spots}" if off else "none"
        if self.mistake:
            name, cure = self.mistake
            return f"Your function is wrong at {share:.0%} of the points: {name}. {cure}"
        return (
            f"Over {count(counted, 'point')} of the outline, the mean deviation from the reference "
            f"normal is {number(facts['mean_deviation_deg'])} degrees, for "
            f"{number(facts['mean_tests'], 1)} pixel tests per probe. "
            f"Points over {TROUBLE_FROM_DEG} degrees off: {trouble}. "
            f"Answers marked as doubtful: {f'{doubtful:,}' if doubtful else 'none'}."
        )

    def __str__(self) -> str:
        lines = [self.summary]
        if apart := int((~self.is_counted).sum()):
            lines.append(
                f"Not counted: {count(apart, 'point')} within one radius of the image's border."
            )
        if len(self.causes) > 1:
            lines.append(
                f"Spots by cause: {', '.join(f'{c} {n}' for c, n in self.causes.items())}."
            )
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
    probing, checking = shared_out(progress, [probe_cost(settings), ring_cost(settings.radius)])
    estimates = estimate_all(outline.mask, outline.points, outline.previous_deg, settings, probing)
    deviation = deviations(estimates.normal_deg, outline.normal_deg)
    counted, normal_deg = outline.clear_of_frame(settings.radius), estimates.normal_deg
    crossings, free_from, free_to = _rings(outline, settings.radius, checking)
    is_inward, is_askew = misdirection(normal_deg, free_from, free_to)
    doubtful = ((crossings != 2) | estimates.crossed | is_inward | is_askew) & ~np.isnan(normal_deg)
    bad, mistake = np.flatnonzero(counted & (deviation > TROUBLE_FROM_DEG)), None
    if answers := METHODS[settings.method].answers:
        is_clear = counted & (crossings == 2)
        mistake = find_mistake(normal_deg[is_clear], outline.normal_deg[is_clear], answers)
    trouble, spots = find_trouble(outline, bad, deviation, crossings, settings, mistake)
    return Audit(
        outline, settings, estimates, deviation, doubtful, counted, trouble, spots, mistake
    )


def trace_and_audit(mask: Mask, settings: SearchSettings, progress: Progress) -> Audit:
    tracing, auditing = shared_out(progress, [REFERENCE_COST, audit_cost(settings)])
    return run_audit(reference_of(mask, tracing), settings, auditing)


def _rings(
    outline: Reference, radius: float, progress: Progress
) -> tuple[NDArray[np.int32], Floats, Floats]:
    """The ring check: the crossings, and the ends of a free arc.

    Edges lie in only two ways, so there are only two rings of pixels.
    """
    crossings, ends = np.zeros(len(outline.points), np.int32), np.zeros((2, len(outline.points)))
    for half, middle in enumerate((Vec(0, 0.5), Vec(0.5, 0))):
        chosen = np.flatnonzero(outline.points.real % 1 == middle.x)
        corners = outline.points[chosen] - complex(*middle) + complex(0.5, 0.5)
        ring = pixel_arcs(middle, radius)
        before = outline.mask.solid_at(corners + complex(*ring[-1][1]))
        for index, (degrees, pixel) in enumerate(ring):
            part_of(progress, half, 2)(index / len(ring))
            solid = outline.mask.solid_at(corners + complex(*pixel))
            changed = np.flatnonzero(solid != before)
            crossings[chosen[changed]] += 1
            ends[solid[changed].astype(np.intp), chosen[changed]] = degrees
            before = solid
    return crossings, ends[0], ends[1]


def audit_mask(mask: Mask, **probe_options: Any) -> Audit:
    """Probe the whole outline. The options are those of the command line."""
    return run_audit(reference_of(mask), SearchSettings(**probe_options))
