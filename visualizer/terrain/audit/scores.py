"""Scoring settings on a sample of an outline, one by one or as a curve."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from visualizer.core.progress import Progress, unwatched
from visualizer.core.settings import revised
from visualizer.core.text import number
from visualizer.terrain.audit.auditing import TROUBLE_FROM_DEG, deviations
from visualizer.terrain.audit.reference import Reference
from visualizer.terrain.normals.batch import Points, estimate_all
from visualizer.terrain.normals.methods import METHODS
from visualizer.terrain.normals.probing import SearchSettings

RADII = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
_CURVES = {
    "radius": (1, *RADII),
    "step": (0.5, 1, 2, 3, 4, 6, 8, 12, 16, 24, 45),
    "tolerance": (0.05, 0.25, 0.5, 1, 2, 4, 8, 16, 45),
}
_POINTS = 1500


class Score(NamedTuple):
    settings: SearchSettings
    score_deg: float
    """The sample's mean deviation on, outside or inside the outline, whichever is worst."""
    mean_tests: float
    troubled_share: float

    @property
    def name(self) -> str:
        method, uses = self.settings.method, METHODS[self.settings.method].uses
        used = {key: getattr(self.settings, key) for key in ("radius", "step") if key in uses}
        return ", ".join([method, *(f"{key} {number(value)}" for key, value in used.items())])


class OutlineSample:
    """Points on the outline, `slack` pixels out, and as far in. A score is the worst of those."""

    def __init__(self, outline: Reference, slack: float, most: int = 0) -> None:
        most = most or _POINTS
        wide_enough = [radius for radius in RADII if slack + 1 <= radius <= max(24, 4 * slack)]
        enough = max(1, outline.clear_of_frame(wide_enough[0] + slack).sum() / 2)
        self.radii = [r for r in wide_enough if outline.clear_of_frame(r + slack).sum() >= enough]
        """Those that the image has room for, as all are judged on the same points."""
        clear = np.flatnonzero(outline.clear_of_frame(max(self.radii, default=math.inf) + slack))
        shifts = (0, slack, -slack) if slack else (0,)
        # A fixed seed, but not a fixed stride, which could fall in step with tiles.
        chosen = np.sort(np.random.default_rng(0).permutation(clear)[: most // len(shifts)])
        self._mask, self._true_deg = outline.mask, outline.normal_deg[chosen]
        self._points = np.concatenate([_shifted(outline, chosen, shift) for shift in shifts])
        self._previous_deg = np.tile(outline.previous_deg[chosen], len(shifts))
        self._scores: dict[SearchSettings, Score] = {}

    def score(self, settings: SearchSettings, progress: Progress = unwatched) -> Score:
        if settings not in self._scores:
            found = estimate_all(self._mask, self._points, self._previous_deg, settings, progress)
            off = deviations(found.normal_deg.reshape(-1, len(self._true_deg)), self._true_deg)
            measures = (off, found.tests.reshape(off.shape), off > TROUBLE_FROM_DEG)
            worst = (float(each.mean(axis=1).max()) for each in measures)
            self._scores[settings] = Score(settings, *worst)
        return self._scores[settings]

    def has_tried(self, method: str) -> bool:
        return any(settings.method == method for settings in list(self._scores))

    def curves(
        self, settings: SearchSettings, progress: Progress, smaller: "OutlineSample | None" = None
    ) -> dict[str, list[Score]]:
        """For each number that the method uses, the scores as that alone is changed.

        A `smaller` sample takes the radii that tuning does not try, as those are the dearest.
        """

        def score(tried: SearchSettings) -> Score:
            if smaller and smaller.radii and tried.radius > self.radii[-1]:
                return smaller.score(tried, progress)
            return self.score(tried, progress)

        def along(name: str) -> list[Score]:
            values = sorted({*_CURVES[name], getattr(settings, name)})
            return [score(revised(settings, {name: to})) for to in values]

        names = (name for name in _CURVES if name in METHODS[settings.method].uses)
        return {name: along(name) for name in names if self.radii}


def _shifted(outline: Reference, sample: NDArray[np.intp], shift: float) -> Points:
    """Along the normal, but never so far across a wall or a gap that its other side is nearer."""
    points, outwards = outline.points[sample], np.exp(-1j * np.radians(outline.normal_deg[sample]))
    room, is_open = np.zeros(len(points)), np.ones(len(points), np.bool_)
    for distance in np.linspace(0, 2 * shift, math.ceil(4 * abs(shift)) + 1)[1:]:
        if abs(distance) >= min(1, abs(shift)):
            is_open &= outline.mask.solid_at(points + outwards * distance) == (shift < 0)
            room[is_open] = distance
    return points + outwards * room / 2
