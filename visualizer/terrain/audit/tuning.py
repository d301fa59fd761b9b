"""Scoring many settings on a sample of an outline, and recommending the best within a budget."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import choose
from visualizer.core.progress import Progress, shared_out, unwatched
from visualizer.core.text import count, number
from visualizer.terrain.audit.auditing import TROUBLE_FROM_DEG, Headline, run_audit
from visualizer.terrain.audit.effort import audit_cost, probe_cost
from visualizer.terrain.audit.reference import Reference, reference_of
from visualizer.terrain.audit.scores import OutlineSample, Score
from visualizer.terrain.export.definitions import EXPORTABLE
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.normals.methods import BUILT_IN, METHODS
from visualizer.terrain.normals.probing import SearchSettings

USUAL_SLACK_PX = 2.0
"""A game finds its contact point a little way off the outline."""
STEPS = (1, 2, 4, 8, 16)
# Closer than this, the sample cannot tell two settings apart, so the cheaper one wins.
_AS_GOOD = 1.03
_GOOD_DEVIATION_DEG = 8
_GOOD_TROUBLED_SHARE = 0.1
_SMALL_RADIUS = 4
_ROUGH = (
    " On rough ground these figures reward following each bump. For the slope under the bumps, "
    "ignore them and use a radius that spans several."
)
_NEARER = "allow less distance from the outline"


def try_settings(
    outline: Reference,
    progress: Progress = unwatched,
    slack: float = USUAL_SLACK_PX,
    method: str | None = None,
) -> tuple[Score, ...]:
    sample = OutlineSample(outline, slack)
    candidates = list(_candidates(sample.radii, method))
    shares = shared_out(progress, [probe_cost(settings) for settings in candidates])
    return tuple(map(sample.score, candidates, shares))


def _candidates(radii: list[int], only: str | None) -> Iterator[SearchSettings]:
    for method in (only,) if only else BUILT_IN:
        uses = METHODS[method].uses
        for radius in radii if "radius" in uses else radii[:1]:
            for step in STEPS if "step" in uses else (SearchSettings.step,):
                yield SearchSettings(method, radius, step)


def described(settings: SearchSettings) -> str:
    parts = {
        "radius": f"radius {number(settings.radius)} px",
        "step": f"step {number(settings.step)} degrees between tests",
    }
    uses = METHODS[settings.method].uses
    return ", ".join([settings.method, *(words for key, words in parts.items() if key in uses)])


@dataclass(frozen=True)
class Tuning:
    """Every setting that was tried, and the budget to choose within.

    Scores only rank the settings. What is promised of a pick comes from its own whole audit.
    """

    trials: tuple[Score, ...] = field(repr=False)
    max_tests: float | None = None
    slack: float = USUAL_SLACK_PX
    current: Headline | None = None
    """The audit of the settings that the user has now."""
    audited: Mapping[SearchSettings, Headline] = field(default_factory=dict, repr=False)

    def _tests(self, trial: Score) -> float:
        """The whole outline may need a little more than the sample did."""
        headline = self.audited.get(trial.settings)
        return max(trial.mean_tests, headline.mean_tests if headline else 0)

    @property
    def best(self) -> Score | None:
        budget = self.max_tests
        allowed = [t for t in self.trials if budget is None or self._tests(t) <= budget]
        least = min((trial.score_deg for trial in allowed), default=0)
        close = (trial for trial in allowed if trial.score_deg <= least * _AS_GOOD)
        return min(close, key=lambda trial: trial.mean_tests, default=None)

    @property
    def picks(self) -> list[Score]:
        """The best, and then the best that can be exported, if the best cannot."""
        if (best := self.best) is None:
            return []
        if best.settings.method in EXPORTABLE:
            return [best]
        trials = tuple(trial for trial in self.trials if trial.settings.method in EXPORTABLE)
        return [best, *replace(self, trials=trials).picks]

    @property
    def unaudited(self) -> list[SearchSettings]:
        return [pick.settings for pick in self.picks if pick.settings not in self.audited]

    def with_picks_audited(self, outline: Reference, progress: Progress = unwatched) -> "Tuning":
        tuning = self
        # An audit can show that a pick is over the budget, and then another takes its place.
        while waiting := tuning.unaudited:
            audited = dict(tuning.audited)
            shares = shared_out(progress, [audit_cost(settings) for settings in waiting])
            for settings, share in zip(waiting, shares, strict=True):
                headline = run_audit(outline, settings, share).headline
                assert headline, "only radii that leave points clear of the frame are tried"
                audited[settings] = headline
            tuning = replace(tuning, audited=audited)
        return tuning

    @property
    def is_good(self) -> bool:
        if (best := self.best) is None:
            return False
        return best.score_deg <= _GOOD_DEVIATION_DEG and best.troubled_share <= _GOOD_TROUBLED_SHARE

    def drawbacks(self, pick: Score) -> dict[str, str]:
        """Where its audit is worse than that of the current settings: a JSON key, and words."""
        now, then, worse = self.current, self.audited[pick.settings], {}
        if now and then.spots > now.spots:
            worse["spots"] = f"the trouble spots from {now.spots:,} to {then.spots:,}"
        if now and round(then.mean_deviation_deg, 2) > round(now.mean_deviation_deg, 2):
            before, after = number(now.mean_deviation_deg), number(then.mean_deviation_deg)
            worse["mean_deviation_deg"] = f"the mean deviation from {before} to {after} degrees"
        return worse

    def warning(self, pick: Score) -> str:
        worse = " and ".join(self.drawbacks(pick).values())
        return worse and f"Warning: this raises {worse}."

    def to_dict(self) -> dict[str, Any]:
        """What `tune --json` prints."""
        best = self.best
        nothing = dict.fromkeys([*vars(SearchSettings()), *Headline._fields[1:]])
        return {
            **(self.audited[best.settings].to_dict() if best else nothing),
            "score_deg": round(best.score_deg, 4) if best else None,
            "slack": self.slack,
            "good": self.is_good,
            "current": self.current.to_dict() if self.current else None,
            "worse_than_current": list(self.drawbacks(best)) if best else [],
            "explanation": self.paragraph,
        }

    @property
    def verdict(self) -> str:
        best = self.best
        if not self.trials:
            return "There is no outline far enough from the image's border to tune on."
        if best is None:
            cheapest = number(min(map(self._tests, self.trials)), 1)
            return f"No setting needs so few pixel tests; the cheapest needs {cheapest} per probe."
        if self.is_good:
            return f"Use {described(best.settings)}."
        return (
            f"No setting is good here. The least bad is {described(best.settings)}. "
            f"With the contact {self.contact}, {best.troubled_share:.0%} of the sampled points "
            f"are over {TROUBLE_FROM_DEG} degrees off, and an audit shows where. "
            f"{self._way_out(best)}{_ROUGH if best.settings.radius <= _SMALL_RADIUS else ''}"
        )

    @property
    def contact(self) -> str:
        return f"up to {number(self.slack)} px off the outline" if self.slack else "on the outline"

    def _way_out(self, best: Score) -> str:
        if self.max_tests is not None and replace(self, max_tests=None).is_good:
            return "Allow more tests."
        if self.slack and "radius" not in METHODS[best.settings.method].uses:
            return f"It reads only the nearest pixels, so change the method, or {_NEARER}."
        return f"Smooth the mask, or {_NEARER}." if self.slack else "Smooth the mask."

    def _sentences(self) -> list[str]:
        lines = [self.verdict]
        if self.unaudited or not self.picks:
            return lines
        best, *others = self.picks
        lines += [f"Its audit shows {_shown(self.audited[best.settings])}.", self.warning(best)]
        if (now := self.current) and now.settings != best.settings:
            lines.append(f"The current settings ({described(now.settings)}) show {_shown(now)}.")
        lines.append(
            f"It was picked for its score of {number(best.score_deg)} degrees, which is "
            f"the mean deviation of a sample of points, with the contact {self.contact}."
        )
        for other in others:
            lines += [
                f"That method cannot be exported. To export, use {described(other.settings)}, "
                f"whose audit shows {_shown(self.audited[other.settings])}.",
                self.warning(other),
            ]
        return [line for line in lines if line]

    @property
    def paragraph(self) -> str:
        return " ".join(self._sentences())

    def __str__(self) -> str:
        return "\n".join(self._sentences())


def _shown(headline: Headline) -> str:
    return (
        f"a mean deviation of {number(headline.mean_deviation_deg)} degrees, "
        f"{count(headline.spots, 'trouble spot')} and "
        f"{number(headline.mean_tests, 1)} pixel tests per probe"
    )


def tune_mask(
    mask: Mask,
    *,
    max_tests: float | None = None,
    slack: float = USUAL_SLACK_PX,
    method: str | None = None,
    current: Mapping[str, Any] | None = None,
) -> Tuning:
    """Recommend settings. `current` holds the options of `audit_mask` to compare them with."""
    budget = None if max_tests is None else limits.TEST_BUDGET.check("max_tests", max_tests)
    limits.SLACK.check("slack", slack)
    only = None if method is None else choose("method", method, BUILT_IN)
    outline = reference_of(mask)
    now = run_audit(outline, SearchSettings(**(current or {}))).headline
    trials = try_settings(outline, slack=slack, method=only)
    return Tuning(trials, budget, slack, now).with_picks_audited(outline)
