"""Trying many settings on one outline, and recommending the best within a budget."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from visualizer.audit.auditing import TROUBLE_FROM_DEG, deviations
from visualizer.audit.reference import Reference, reference_of
from visualizer.core import limits
from visualizer.core.errors import choose
from visualizer.core.progress import Progress, part_of, unwatched
from visualizer.core.text import number
from visualizer.masks.mask import Mask
from visualizer.normals.batch import Points, estimate_all
from visualizer.normals.export.source import EXPORTABLE
from visualizer.normals.methods import BUILT_IN, METHODS
from visualizer.normals.probing import SearchSettings

USUAL_SLACK_PX = 2.0
"""A game finds its contact point a little way off the outline."""
RADII = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
STEPS = (1, 2, 4, 8, 16)
_SAMPLE = 1500
# Closer than this, the sample cannot tell two settings apart, so the cheaper one wins.
_AS_GOOD = 1.03
_GOOD_DEVIATION_DEG = 8
_GOOD_TROUBLED_SHARE = 0.1
_SMALL_RADIUS = 4
_ROUGH = (
    " On rough ground these figures reward following each bump. For the slope under the bumps, "
    "ignore them and use a radius that spans several."
)


class Trial(NamedTuple):
    settings: SearchSettings
    mean_deviation_deg: float
    mean_tests: float
    troubled_share: float

    @property
    def name(self) -> str:
        method, uses = self.settings.method, METHODS[self.settings.method].uses
        numbers = [
            f"{key} {number(getattr(self.settings, key))}"
            for key in ("radius", "step")
            if key in uses
        ]
        return ", ".join([method, *numbers])


@dataclass(frozen=True)
class Tuning:
    """Every setting that was tried, and the budget to choose within."""

    trials: tuple[Trial, ...] = field(repr=False)
    max_tests: float | None = None
    slack: float = USUAL_SLACK_PX

    @property
    def best(self) -> Trial | None:
        allowed = [
            t for t in self.trials if self.max_tests is None or t.mean_tests <= self.max_tests
        ]
        least = min((trial.mean_deviation_deg for trial in allowed), default=0)
        close = (trial for trial in allowed if trial.mean_deviation_deg <= least * _AS_GOOD)
        return min(close, key=lambda trial: trial.mean_tests, default=None)

    @property
    def best_exportable(self) -> Trial | None:
        trials = tuple(trial for trial in self.trials if trial.settings.method in EXPORTABLE)
        return replace(self, trials=trials).best

    @property
    def is_good(self) -> bool:
        best = self.best
        return (
            best is not None
            and best.mean_deviation_deg <= _GOOD_DEVIATION_DEG
            and best.troubled_share <= _GOOD_TROUBLED_SHARE
        )

    def to_dict(self) -> dict[str, Any]:
        """What `tune --json` prints."""
        best = self.best
        return {
            **{
                key: getattr(best.settings, key) if best else None for key in vars(SearchSettings())
            },
            "mean_tests": round(best.mean_tests, 4) if best else None,
            "mean_deviation_deg": round(best.mean_deviation_deg, 4) if best else None,
            "slack": self.slack,
            "good": self.is_good,
            "explanation": str(self),
        }

    def __str__(self) -> str:
        best = self.best
        if not self.trials:
            return "There is no outline clear of the image's frame to tune on."
        if best is None:
            cheapest = min(trial.mean_tests for trial in self.trials)
            return f"No setting fits that budget; the cheapest needs {number(cheapest, 1)} tests."
        result = (
            f"{best.name}: a mean deviation of {number(best.mean_deviation_deg)} degrees for "
            f"{number(best.mean_tests, 1)} tests"
        )
        if self.slack:
            result += f", with the contact up to {number(self.slack)} px off the outline"
        if self.is_good:
            return f"Use {result}.{self._exportable_instead(best)}"
        return (
            f"No setting is good here. The least bad is {result}. "
            f"{best.troubled_share:.0%} of points are over {TROUBLE_FROM_DEG} degrees off. "
            f"{self._way_out(best)}{_ROUGH * (best.settings.radius <= _SMALL_RADIUS)}"
            f"{self._exportable_instead(best)}"
        )

    def _way_out(self, best: Trial) -> str:
        if self.max_tests is not None and replace(self, max_tests=None).is_good:
            return "Allow more tests."
        if self.slack and "radius" not in METHODS[best.settings.method].uses:
            return "It reads only the nearest pixels, so lower the slack or change the method."
        return "Lower the slack, or smooth the mask." if self.slack else "Smooth the mask."

    def _exportable_instead(self, best: Trial) -> str:
        other = self.best_exportable
        if other is None or best.settings.method in EXPORTABLE:
            return ""
        return (
            f" Of those that can be exported, use {other.name}: "
            f"{number(other.mean_deviation_deg)} degrees."
        )


def try_settings(
    outline: Reference,
    progress: Progress = unwatched,
    slack: float = USUAL_SLACK_PX,
    method: str | None = None,
) -> tuple[Trial, ...]:
    """Each is judged by its worst: on the outline, `slack` pixels out, and as far in.

    All are judged on the same points, so a radius too large for the image is left out.
    """
    wide_enough = [radius for radius in RADII if slack + 1 <= radius <= max(24, 4 * slack)]
    enough = max(1, outline.clear_of_frame(wide_enough[0] + slack).sum() / 2)
    radii = [r for r in wide_enough if outline.clear_of_frame(r + slack).sum() >= enough]
    if not radii:
        return ()
    clear = np.flatnonzero(outline.clear_of_frame(radii[-1] + slack))
    shifts = (0, slack, -slack) if slack else (0,)
    # A fixed seed, but not a fixed stride, which could fall in step with tiles.
    sample = np.sort(np.random.default_rng(0).permutation(clear)[: _SAMPLE // len(shifts)])
    points = np.concatenate([_shifted(outline, sample, shift) for shift in shifts])
    previous = np.tile(outline.previous_deg[sample], len(shifts))
    candidates, trials = list(_candidates(radii, method)), []
    for index, settings in enumerate(candidates):
        share = part_of(progress, index, len(candidates))
        normal_deg, tests, _ = estimate_all(outline.mask, points, previous, settings, share)
        off = deviations(normal_deg.reshape(len(shifts), -1), outline.normal_deg[sample])
        measures = (off, tests.reshape(off.shape), off > TROUBLE_FROM_DEG)
        trials.append(Trial(settings, *(float(each.mean(axis=1).max()) for each in measures)))
    return tuple(trials)


def _shifted(outline: Reference, sample: NDArray[np.intp], shift: float) -> Points:
    """Along the normal, but never so far across a wall or a gap that its other side is nearer."""
    points, outwards = outline.points[sample], np.exp(-1j * np.radians(outline.normal_deg[sample]))
    room, is_open = np.zeros(len(points)), np.ones(len(points), np.bool_)
    for distance in np.linspace(0, 2 * shift, math.ceil(4 * abs(shift)) + 1)[1:]:
        if abs(distance) >= min(1, abs(shift)):
            is_open &= outline.mask.solid_at(points + outwards * distance) == (shift < 0)
            room[is_open] = distance
    return points + outwards * room / 2


def _candidates(radii: list[int], only: str | None) -> Iterator[SearchSettings]:
    for method in (only,) if only else BUILT_IN:
        uses = METHODS[method].uses
        for radius in radii if "radius" in uses else radii[:1]:
            for step in STEPS if "step" in uses else (SearchSettings.step,):
                yield SearchSettings(method, radius, step)


def tune_mask(
    mask: Mask,
    *,
    max_tests: float | None = None,
    slack: float = USUAL_SLACK_PX,
    method: str | None = None,
    progress: Progress = unwatched,
) -> Tuning:
    """Recommend settings. The options are those of the command line."""
    budget = None if max_tests is None else limits.TEST_BUDGET.check("max_tests", max_tests)
    limits.SLACK.check("slack", slack)
    only = None if method is None else choose("method", method, BUILT_IN)
    return Tuning(try_settings(reference_of(mask), progress, slack, only), budget, slack)
