"""Scoring many settings on one sample of an outline."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from visualizer.audit.auditing import TROUBLE_FROM_DEG, deviations
from visualizer.audit.effort import probe_cost, shared_out
from visualizer.audit.reference import Reference
from visualizer.core.progress import Progress, unwatched
from visualizer.core.text import number
from visualizer.normals.batch import Points, estimate_all
from visualizer.normals.methods import BUILT_IN, METHODS
from visualizer.normals.probing import SearchSettings

USUAL_SLACK_PX = 2.0
"""A game finds its contact point a little way off the outline."""
RADII = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
STEPS = (1, 2, 4, 8, 16)
_SAMPLE = 1500


class Score(NamedTuple):
    settings: SearchSettings
    score_deg: float
    """The sample's mean deviation on, outside or inside the outline, whichever is worst."""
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


def try_settings(
    outline: Reference,
    progress: Progress = unwatched,
    slack: float = USUAL_SLACK_PX,
    method: str | None = None,
) -> tuple[Score, ...]:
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
    shares = shared_out(progress, [probe_cost(settings) for settings in candidates])
    for settings, share in zip(candidates, shares, strict=True):
        normal_deg, tests, _ = estimate_all(outline.mask, points, previous, settings, share)
        off = deviations(normal_deg.reshape(len(shifts), -1), outline.normal_deg[sample])
        measures = (off, tests.reshape(off.shape), off > TROUBLE_FROM_DEG)
        trials.append(Score(settings, *(float(each.mean(axis=1).max()) for each in measures)))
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
