"""What the ball and the walker share: ticks along a path, and one probe opened up."""

import math
import time
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from visualizer.core.geometry import Box, Vec
from visualizer.core.listing import Listing
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.figures.mask.probe import DETAIL_FROM_PX, ProbeFigure, probe_extent, probe_radius
from visualizer.figures.mask.probe_words import probe_values, tell_probe_step
from visualizer.normals.methods import METHODS
from visualizer.workspace.mode import ImageMode, Pointer, TickedMode
from visualizer.workspace.shared import Shared
from visualizer.workspace.unfolding import Unfolding

_SLICE_SECONDS = 0.007


class PathMode(ImageMode, TickedMode):
    lens_side = 320

    def __init__(self, shared: Shared, duration: int) -> None:
        super().__init__(shared)
        self.duration = duration
        self._wanted = 1
        """The tick to return to as a changed run unfolds."""

    @abstractmethod
    def runs(self) -> Sequence[Unfolding[Any]]:
        """All that is being worked out, the main run first."""

    @abstractmethod
    def points(self) -> Iterable[Vec]: ...

    @abstractmethod
    def tick_sentence(self) -> str: ...

    def work(self, seconds: float = _SLICE_SECONDS) -> None:
        """Unfold the runs for a while; without a window, to their end."""
        deadline = time.monotonic() + seconds if self.shared.jobs.threaded else math.inf
        for run in self.runs():
            if not run.is_done:
                run.unfold(deadline)
                if not run.is_done:
                    break
        self.ticks.last = len(self.runs()[0].items)
        self._move_to(self.ticks.position if self.ticks.playing else self._wanted)

    @property
    def busy(self) -> bool:
        return self.playing or not all(run.is_done for run in self.runs())

    @property
    def tick_number(self) -> int:
        return min(int(self.ticks.position), self.ticks.last)

    def seek_tick(self, number: int) -> None:
        self.ticks.playing = False
        self._wanted = max(1, min(number, self.ticks.last))
        self._move_to(self._wanted)
        self.steps.seek(self.steps.last)

    def _move_to(self, position: float) -> None:
        self.ticks.position = max(1, min(position, self.ticks.last))
        self.steps.resize(len(self.probe.steps) - 1 if self.probe else 0)

    def toggle_play(self) -> None:
        if self.ticks.playing:
            self.seek_tick(self.tick_number)
        elif self.ticks.last:
            self.seek_tick(1 if self.ticks.at_end else self.tick_number)
            self.ticks.playing = True

    def toggle_steps(self) -> None:
        if self.ticks.playing:
            self.seek_tick(self.tick_number)
        self.steps.toggle()

    def seek_step(self, index: int) -> None:
        if self.ticks.playing:
            self.seek_tick(self.tick_number)
        self.steps.seek(index)

    def step(self, by: int) -> None:
        """Past either end of a probe lies the next tick."""
        if 0 <= self.steps.index + by <= self.steps.last:
            self.seek_step(self.steps.index + by)
        else:
            self.step_tick(by)

    def rewind(self) -> None:
        self.seek_tick(1)

    def advance(self, seconds: float) -> None:
        super().advance(seconds)
        if not all(run.is_done for run in self.runs()):
            self.work()
        if self.ticks.playing:
            self._move_to(self.ticks.position + seconds * self.shared.preferences.tick_rate)
            self._wanted = self.tick_number
            self.ticks.playing = not (self.ticks.at_end and self.runs()[0].is_done)

    def focus(self) -> Box | None:
        return probe_extent(self.probe) if self.probe else None

    def framing(self) -> Box:
        bounds = self.bounds()
        seen = [bounds.nearest(point) for point in self.points()]
        area = Box.enclosing(seen).grown(30) if seen else bounds
        around = area.union(Box(*area.centre - Vec(110, 60), 220, 120)).overlap(bounds) or bounds
        return Box(*map(math.floor, around.origin), *map(math.ceil, around.size))

    def is_close(self, camera: Camera) -> bool:
        """Whether a view has room to show the probe's search."""
        return self.probe is not None and probe_radius(self.probe) * camera.zoom >= DETAIL_FROM_PX

    def probe_shapes(self, camera: Camera, style: Style) -> list[Shape]:
        if self.probe is None:
            return []
        return ProbeFigure(
            self.probe, self.steps.index, self.steps.progress, camera, style
        ).shapes()

    def listing(self) -> Listing:
        return METHODS[self.shared.preferences.probe.method].listing

    def tell(self, index: int) -> StepText:
        if self.probe is None:
            return StepText("", "", self.tick_sentence())
        told = tell_probe_step(self.probe, index, self.shared.preferences.style.convention)
        return told._replace(sentence=self.tick_sentence()) if index == self.steps.last else told

    def values(self) -> dict[str, str | float | None]:
        preferences = self.shared.preferences
        own = probe_values(self.probe, preferences.style.convention) if self.probe else {}
        return super().values() | own | vars(preferences.probe) | {"tick": self.tick_number}

    def marks_version(self) -> object:
        return id(self.runs()[0]), self.ticks.last

    def can_grab(self, pointer: Pointer) -> bool:
        return False
