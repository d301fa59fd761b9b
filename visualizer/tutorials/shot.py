"""One view being filmed: its own workspace, and the moments that it shows."""

import math
from dataclasses import replace
from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.camera import ZOOM, Camera
from visualizer.figures.draw.captions import fill_in
from visualizer.figures.draw.drawing import Drawing
from visualizer.tutorials.fields import View
from visualizer.tutorials.views import Library, apply_view
from visualizer.workspace.mode import ImageMode, TickedMode
from visualizer.workspace.path_mode import PathMode
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.workspace import Workspace

# GIF delays are multiples of 10 ms, and browsers slow down anything under 20.
_SHORTEST_MS = 20
_TWEEN_MS = 40
_TICK_MS = 1000 / 60
_FEW_TICKS = 24
_MOST_STEPS_SHOWN = 150


class Moment(NamedTuple):
    tick: int | None
    step: float | None
    """None for the last."""
    milliseconds: float


class Shot:
    def __init__(self, view: View, library: Library, is_animated: bool) -> None:
        self._view = view
        self._workspace = workspace = Workspace(Preferences(theme="light", magnifier=False))
        workspace.probe.shows_example = False
        apply_view(workspace, view, library.source_of(view))
        self.mode = workspace.mode
        self.style = replace(
            workspace.preferences.style, transparent=view.get("transparent", False)
        )
        self.moments = (
            self._animation() if is_animated else [Moment(None, self.mode.steps.position, 0)]
        )
        is_close_up = bool({"bounce", "at_step"} & view.keys()) and isinstance(self.mode, PathMode)
        self._subject: Box = (
            view.get("crop") or (is_close_up and self.mode.focus()) or self.mode.framing()
        )

    @property
    def _tick_range(self) -> range | None:
        """The ticks that an animation plays, unless it plays the steps of one."""
        mode, view = self.mode, self._view
        first, last = view.get("ticks", (1, 0))
        if isinstance(mode, PathMode) and not {"tick", "bounce"} & view.keys():
            last = min(last or mode.ticks.last, mode.ticks.last)
        return range(min(first, last), last + 1) if last and isinstance(mode, TickedMode) else None

    def natural_size(self, room: Vec) -> Vec:
        """The size that the view's crop and zoom ask for, or else all the room there is."""
        view, is_overview = self._view, self._subject != self.mode.focus()
        if "zoom" in view:
            size = self._subject.size * view["zoom"]
        elif "crop" in view or is_overview:
            # A whole image gets more room, so that a level of a usual size is doubled.
            roomy = room * (1.55 if isinstance(self.mode, ImageMode) and "crop" not in view else 1)
            size = self._subject.size * self._camera(Box(0, 0, *roomy)).zoom
        else:
            size = room
        if self.mode.chart_height:
            size = Vec(
                max(size.x, room.x),
                max(size.y, 1.25 * self.mode.chart_height) + self.mode.chart_height,
            )
        return Vec(*(max(math.ceil(side - 1e-6), limits.FIGURE_SIDE.low) for side in size))

    def say(self, name: str, template: str, frame: int) -> str:
        self._go_to(frame)
        with blame(name):
            return fill_in(template, self.mode.values())

    def drawing(self, frame: int, viewport: Box) -> Drawing:
        self._go_to(frame)
        stage = self._workspace.stage
        stage.canvas = viewport
        subject = self._subject if "crop" in self._view else self.mode.tracking(self._subject)
        stage.look(replace(self._camera(stage.viewport(self.mode)), centre=subject.centre))
        return stage.drawing(self.mode, self.style, interactive=False)

    def _camera(self, viewport: Box) -> Camera:
        view = self._view
        # A crop with a size says exactly what to show; otherwise every pixel gets the same size.
        is_exact = "crop" in view and "size" in view
        camera = Camera.fitting(
            viewport, self._subject, whole=isinstance(self.mode, ImageMode) and not is_exact
        )
        if not is_exact and isinstance(self.mode, ImageMode) and 1 < camera.zoom < 2:
            camera = replace(camera, zoom=1)
        return replace(camera, zoom=ZOOM.clamp(view["zoom"])) if "zoom" in view else camera

    def _go_to(self, frame: int) -> None:
        moment, mode = self.moments[min(frame, len(self.moments) - 1)], self.mode
        if moment.tick is not None and isinstance(mode, TickedMode):
            if mode.tick_number != moment.tick:
                mode.seek_tick(moment.tick)
            mode.ticks.playing = frame < len(self.moments) - 1 and len(self.moments) > _FEW_TICKS
        mode.steps.seek(mode.steps.last if moment.step is None else moment.step)

    def _animation(self) -> list[Moment]:
        pace = self._view.get("pace", 1)
        return self._ticks(self._tick_range, pace) if self._tick_range else self._steps(pace)

    def _ticks(self, ticks: range, pace: float) -> list[Moment]:
        each = _TICK_MS / pace * max(1, 100 / len(ticks))
        stride = math.ceil((_SHORTEST_MS if len(ticks) <= 240 else 1.5 * _SHORTEST_MS) / each)
        if len(ticks) / stride > limits.FRAMES:
            raise InputError(
                f"ticks: {len(ticks):,} ticks need more frames than the limit of {limits.FRAMES:,}"
            )
        return [Moment(tick, None, each * stride) for tick in (*ticks[:-1:stride], ticks[-1])]

    def _steps(self, pace: float) -> list[Moment]:
        """Each step moves into place, and then stays for as long as it takes to read."""
        mode = self.mode
        last = (
            mode.steps.last
            if "phase" not in self._view and "at_step" not in self._view
            else mode.steps.index
        )
        stride = math.ceil((last + 1) / _MOST_STEPS_SHOWN)
        moments: list[Moment] = []
        for index in sorted({*range(0, last, stride), *range(max(0, last - 3), last + 1)}):
            stay = mode.reading_seconds(index) * 1000 / pace / math.sqrt(max(1, last / 40 / stride))
            tweens = min(5, int(stay / 1.5 // _TWEEN_MS)) if index and stride == 1 else 0
            moments += [
                Moment(None, index - 1 + part / (tweens + 1), _TWEEN_MS)
                for part in range(1, tweens + 1)
            ]
            moments.append(Moment(None, index, max(_SHORTEST_MS, stay - tweens * _TWEEN_MS)))
        return moments
