"""A probe as the playhead sees it: in beats, each one step or one step of each detector."""

import itertools
from dataclasses import replace
from functools import cached_property

from visualizer.audit.comparing import reference_for
from visualizer.core.conventions import Convention
from visualizer.core.geometry import turn_between
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.figures.mask.probe import ProbeFigure
from visualizer.figures.mask.probe_words import tell_both_detectors, tell_probe_step
from visualizer.guests.source import SourceLine
from visualizer.masks.mask import Mask
from visualizer.normals import steps
from visualizer.normals.probing import Probe


class ProbeStory:
    def __init__(self, probe: Probe, mask: Mask, together: bool) -> None:
        self.probe, self.together, self._mask = probe, together, mask
        self._beats = _paired(probe) if together else [(i,) for i in range(len(probe.steps))]
        self._ends = list(itertools.accumulate(map(len, self._beats)))
        self._told = replace(probe, steps=tuple(probe.steps[i] for b in self._beats for i in b))
        self.last = len(self._beats) - 1
        ends = (probe.steps[beat[-1]] for beat in self._beats)
        self.concluded = next(i for i, end in enumerate(ends) if isinstance(end, steps.Concluded))
        """The beat that gives the answer."""

    @cached_property
    def reference_deg(self) -> float | None:
        return reference_for(self._mask, self.probe)

    @property
    def deviation_deg(self) -> float | None:
        if self.probe.normal_deg is None or self.reference_deg is None:
            return None
        return abs(turn_between(self.probe.normal_deg, self.reference_deg))

    def source(self, beat: int) -> SourceLine | None:
        """Where the user's function is. Once it has returned, it stays there."""
        step = self.probe.steps[self._beats[min(beat, self.concluded)][-1]]
        return step.source if isinstance(step, steps.Read | steps.Concluded) else None

    def figure(
        self, beat: int, progress: float, camera: Camera, style: Style, with_handles: bool = False
    ) -> ProbeFigure:
        index, moving = self._ends[beat] - 1, len(self._beats[beat])
        reference = self.reference_deg if style.shows("reference") else None
        return ProbeFigure(
            self._told, index, progress, camera, style, with_handles, moving, reference
        )

    def tell(self, beat: int, convention: Convention) -> StepText:
        indices = self._beats[beat]
        if len(indices) == 1:
            return tell_probe_step(self.probe, indices[0], convention)
        return tell_both_detectors(self.probe, indices, convention)


def _paired(probe: Probe) -> list[tuple[int, ...]]:
    """Neither detector waits for the other, so this changes only the order of telling."""
    sides = [s.side if isinstance(s, steps.Look | steps.Stopped) else None for s in probe.steps]
    left, right = ([i for i, own in enumerate(sides) if own == s] for s in ("left", "right"))
    alone = [(index,) for index, side in enumerate(sides) if side is None]
    pairs = [tuple(filter(None, pair)) for pair in itertools.zip_longest(left, right)]
    first = min(left + right, default=0)
    return [*alone[:first], *pairs, *alone[first:]]
