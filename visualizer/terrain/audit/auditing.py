"""Probing a whole outline, and measuring each answer against the reference."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from visualizer.core.conventions import CONVENTIONS, Convention
from visualizer.core.geometry import Vec
from visualizer.core.progress import Progress, part_of, shared_out, tracked, unwatched
from visualizer.core.text import count, number
from visualizer.terrain.audit.effort import REFERENCE_COST, audit_cost, probe_cost, ring_cost
from visualizer.terrain.audit.reference import Reference, reference_of
from visualizer.terrain.audit.trouble import MOST_SPOTS, TroubleSpot, find_trouble
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.picture import Bits, Floats
from visualizer.terrain.normals.batch import Estimates, estimate_all
from visualizer.terrain.normals.methods import METHODS, OwnAngles
from visualizer.terrain.normals.probing import SearchSettings
from visualizer.terrain.normals.status import misdirection, pixel_arcs

_SAMPLE = 4000
_FEWEST_POINTS = 8
_CURED_WITHIN_DEG = 15
_MOST_RADIANS = 2 * math.pi + 0.01
TROUBLE_FROM_DEG = 20
NO_ANSWER_DEG = 90
"""What a point with no answer counts as: the mean deviation of a blind guess."""
_LISTED = 10


class Mistake(NamedTuple):
    name: str
    advice: str
    undo: Callable[[Floats], Floats]
    alternative: str = ""
    """A convention under which it would be right."""


def _from_radians(degrees: Floats) -> Floats:
    return np.degrees(_signed(degrees))


def _signed(degrees: Floats) -> Floats:
    return (degrees + 180) % 360 - 180


_TANGENT = "That is the surface's direction, not its normal."


def _in_degrees(convention: Convention) -> list[Mistake]:
    """The cures are for the function as it is written, so they depend on its convention."""
    angle = "atan2(dy, dx)" if convention.clockwise else "atan2(-dy, dx)"
    more, less = ("Subtract", "Add") if convention.clockwise else ("Add", "Subtract")
    quarter = "pi / 2" if convention.radians else "90"
    mirrored = f"Its angles turn the other way: with y running down, use {angle}."
    other_way = _or_choose(replace(convention, clockwise=not convention.clockwise))
    swapped = f"Use {angle}, with y first."
    inward = "It points into the solid: negate the vector."
    return [
        Mistake("mirrored y", mirrored, lambda a: -a, other_way),
        Mistake("turned by 180 degrees", inward, lambda a: a + 180),
        Mistake("turned by 90 degrees", f"{_TANGENT} {more} {quarter}.", lambda a: a + 90),
        Mistake("turned by 90 degrees", f"{_TANGENT} {less} {quarter}.", lambda a: a - 90),
        Mistake("mirrored x", "Left and right are swapped: negate dx.", lambda a: 180 - a),
        Mistake("swapped x and y", swapped, lambda a: 90 - a),
        Mistake("swapped x and y", swapped, lambda a: -90 - a),
    ]


def _or_choose(wanted: Convention) -> str:
    for name, other in CONVENTIONS.items():
        if (other.clockwise, other.radians) == (wanted.clockwise, wanted.radians):
            return f" Or, if your engine wants it as it is, choose the convention {name}."
    return ""


def _in_radians(convention: Convention) -> list[Mistake]:
    def both(other: Mistake) -> Mistake:
        advice = f"Convert it to degrees. {other.advice}"
        return Mistake(f"radians, {other.name}", advice, lambda a: other.undo(_from_radians(a)))

    advice = "It returns radians: convert them with math.degrees."
    advice += _or_choose(replace(convention, radians=True))
    return [Mistake("radians", advice, _from_radians), *map(both, _in_degrees(convention))]


def find_mistake(
    normal_deg: Floats, reference_deg: Floats, answers: OwnAngles
) -> tuple[str, str] | None:
    """The name of the slip whose undoing brings most answers to the reference, and its cure."""
    answered = np.flatnonzero(~np.isnan(normal_deg))
    if len(answered) < _FEWEST_POINTS:
        return None
    sample = np.random.default_rng(0).permutation(answered)[:_SAMPLE]
    given, wanted = normal_deg[sample], reference_deg[sample]

    def off(degrees: Floats) -> float:
        """Corners spoil some answers of any method, so the worst quarter does not count."""
        return float(np.quantile(np.abs(_signed(degrees - wanted)), 0.75))

    is_small = np.abs(_signed(given)).max() <= _MOST_RADIANS
    convention, is_wrong = answers.convention, off(given) >= 2 * _CURED_WITHIN_DEG
    if is_wrong and convention.radians and answers.largest > 2 * _MOST_RADIANS:
        advice = "It returns degrees: convert them with math.radians."
        return "degrees", advice + _or_choose(replace(convention, radians=False))
    if is_wrong and not np.ptp(given) and (np.ptp(wanted) > 1 or not given[0]):
        always = convention.angle_text(float(given[0]))
        return "always the same", f"It answered {always} everywhere. Step through it at any spot."
    slips = [*(_in_radians(convention) if is_small else ()), *_in_degrees(convention)]
    tried = [(off(slip.undo(given)), slip) for slip in slips]
    least = min(left for left, _ in tried)
    if least > _CURED_WITHIN_DEG or off(given) < max(3 * least, 2 * _CURED_WITHIN_DEG):
        return None
    best, *others = (mistake for left, mistake in tried if left <= 1.25 * least + 0.5)
    if rival := next((m.name for m in others if m.name != best.name), None):
        doubt = f"It could as well be {rival}: a mask with more kinds of slope would tell."
        return best.name, f"{best.advice}{best.alternative} {doubt}"
    return best.name, best.advice + best.alternative


def deviations(normal_deg: Floats, reference_deg: Floats) -> Floats:
    return np.nan_to_num(np.abs(_signed(normal_deg - reference_deg)), nan=NO_ANSWER_DEG)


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
    trouble: list[TroubleSpot]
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
            among = f" of the worst {MOST_SPOTS}" if is_cut else ""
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
            points = count(apart, "point")
            lines.append(f"Not counted: {points} within one radius of the image's border.")
        if len(self.causes) > 1:
            causes = ", ".join(f"{cause} {spots}" for cause, spots in self.causes.items())
            lines.append(f"Spots by cause: {causes}.")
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
    trouble = find_trouble(outline, bad, deviation, crossings, settings, mistake)
    return Audit(outline, settings, estimates, deviation, doubtful, counted, *trouble, mistake)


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
        for degrees, pixel in tracked(ring, part_of(progress, half, 2)):
            solid = outline.mask.solid_at(corners + complex(*pixel))
            changed = np.flatnonzero(solid != before)
            crossings[chosen[changed]] += 1
            ends[solid[changed].astype(np.intp), chosen[changed]] = degrees
            before = solid
    return crossings, ends[0], ends[1]


def audit_mask(mask: Mask, **probe_options: Any) -> Audit:
    """Probe the whole outline. The options are those of the command line."""
    return run_audit(reference_of(mask), SearchSettings(**probe_options))
