"""One view being filmed: its own workspace, and the frames that it shows."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.author_marks import AuthorMark
from visualizer.figures.draw.camera import ZOOM, Camera
from visualizer.figures.draw.captions import Values, fill_in
from visualizer.figures.draw.drawing import Drawing
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.tutorials.staging import Library, apply_view, preferences_of
from visualizer.workspace.modes.image_mode import ImageMode
from visualizer.workspace.modes.path_mode import PathMode
from visualizer.workspace.modes.registry import mode_of
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.view import FIGURE_APPEARANCE, View
from visualizer.workspace.workspace import Workspace

# GIF delays are multiples of 10 ms, and browsers slow down anything under 20.
_SHORTEST_MS = 20
_TWEEN_MS = 40
_TICK_MS = 1000 / 60
_FEW_TICKS = 24
_MOST_STEPS_SHOWN = 150


class Frame(NamedTuple):
    tick: int | None
    step: float | None
    """None for the last."""
    milliseconds: float
    is_stop: bool = True
    """False for one that only smooths the way to the next step."""


def plays_ticks(view: View) -> bool:
    """Whether an animation of it plays many ticks, or else the steps of one."""
    return view.moment.ticks is not None or _plays_whole_path(view)


def _plays_whole_path(view: View) -> bool:
    is_path = issubclass(mode_of(view.settings), PathMode)
    return is_path and view.moment.tick is None and view.moment.bounce is None


class Shot:
    def __init__(
        self, view: View, library: Library, is_animated: bool, is_web: bool = False
    ) -> None:
        usual = preferences_of(replace(view, appearance=FIGURE_APPEARANCE))
        self._workspace = workspace = Workspace(Preferences(**usual))
        workspace.probe.shows_example = False
        apply_view(workspace, view, library.source_of(view))
        self.mode, self.playhead = workspace.mode, workspace.mode.playhead
        library.note_shown(view, self.mode)
        self._crop, self._presentation = view.appearance.crop, view.presentation
        self.style = replace(workspace.preferences.style, transparent=view.presentation.transparent)
        self.frames = [Frame(None, self.playhead.steps.position, 0)]
        self._opening = self.playhead.steps.index
        self._is_web = is_web
        if is_animated:
            self.frames = self._animation(view)
        is_opened_up = view.moment.bounce is not None or view.moment.at_step is not None
        is_one_tick = self.frames[0].tick is None and (is_opened_up or self.playhead.has_phases)
        close = self.mode.close_framing() if is_one_tick else None
        self._is_fixed = bool(self._crop or close)
        self.subject: Box = self._crop or close or self.mode.framing()
        if not self._crop and not all(m.is_within(self.subject) for m in view.appearance.marks):
            self.subject = self._with_marks(view.appearance.marks)
        self._is_on_probe = (
            self.mode.probe is not None
            and not self.playhead.has_phases
            and (bool(close) or not self.playhead.has_ticks)
        )

    def _with_marks(self, marks: Sequence[AuthorMark]) -> Box:
        ends = Box.enclosing(end for mark in marks for end in (mark.at, mark.to or mark.at))
        return self.subject.union(ends.grown(0.12 * max(self.subject.union(ends).size)))

    @property
    def opening_frame(self) -> int:
        """The one that shows the view's own moment."""
        step, frames = self._opening, enumerate(self.frames)
        later = (i for i, f in frames if f.is_stop and f.step is not None and f.step >= step)
        return next(later, len(self.frames) - 1)

    def told(self, frame: int) -> StepText:
        self._go_to(frame)
        return self.mode.tell(self.playhead.steps.index)

    def natural_size(self, room: Vec) -> Vec:
        """The size that the view's crop and zoom ask for, or else all the room there is."""
        if zoom := self._presentation.zoom:
            size = self.subject.size * zoom
        elif self._crop or not (self._is_on_probe or self._is_fixed):
            # A whole image gets more room, so that a level of a usual size is doubled.
            roomy = room * (1.55 if isinstance(self.mode, ImageMode) and not self._crop else 1)
            size = self.subject.size * self._camera(Box(0, 0, *roomy)).zoom
        else:
            size = room
        if self.mode.chart_height:
            size = Vec(
                max(size.x, room.x),
                max(size.y, 1.25 * self.mode.chart_height) + self.mode.chart_height,
            )
        code = self.mode.code_room
        size = Vec(size.x + code.x, max(size.y, code.y))
        return Vec(*(max(math.ceil(side - 1e-6), limits.FIGURE_SIDE.low) for side in size))

    def say(self, name: str, template: str, frame: int, more: Values | None = None) -> str:
        self._go_to(frame)
        with blame(name):
            return fill_in(template, {**(more or {}), **self.mode.values()})

    def drawing(self, frame: int, viewport: Box) -> Drawing:
        self._go_to(frame)
        canvas = self._workspace.canvas
        canvas.box = viewport
        subject = self.subject if self._is_fixed else self.mode.tracking(self.subject)
        canvas.look(replace(self._camera(canvas.viewport(self.mode)), centre=subject.centre))
        return canvas.drawing(
            self.mode, self._style_in(canvas.camera(self.mode)), interactive=False
        )

    def _style_in(self, camera: Camera) -> Style:
        focus, has_lens = self.mode.focus(), self._workspace.preferences.magnifier
        if not self._is_on_probe or has_lens or focus is None:
            return self.style
        fills_it = 3 * focus.width >= min(camera.visible.size)
        return replace(self.style, is_close_up=fills_it or not self._crop)

    def _camera(self, viewport: Box) -> Camera:
        zoom = self._presentation.zoom
        # A crop with a size says exactly what to show; otherwise every pixel gets the same size.
        is_exact = self._crop and self._presentation.size
        is_whole = isinstance(self.mode, ImageMode) and not is_exact
        camera = Camera.fitting(viewport, self.subject, whole=is_whole)
        if is_whole and 1 < camera.zoom < 2:
            camera = replace(camera, zoom=1)
        return replace(camera, zoom=ZOOM.clamp(zoom)) if zoom else camera

    def _go_to(self, index: int) -> None:
        frame, playhead = self.frames[min(index, len(self.frames) - 1)], self.playhead
        if frame.tick is not None:
            if playhead.tick_number != frame.tick:
                playhead.seek_tick(frame.tick)
            playhead.ticks.playing = index < len(self.frames) - 1 and len(self.frames) > _FEW_TICKS
        playhead.steps.seek(playhead.steps.last if frame.step is None else frame.step)

    def _animation(self, view: View) -> list[Frame]:
        moment, pace, steps = view.moment, view.presentation.pace, self.playhead.steps
        first, last = moment.ticks or (1, 0)
        if _plays_whole_path(view):
            last = min(last or self.playhead.ticks.last, self.playhead.ticks.last)
        if last and self.playhead.has_ticks:
            return self._ticks(range(min(first, last), last + 1), pace)
        is_cut_short = not self._is_web and (moment.phase is not None or moment.at_step is not None)
        return self._steps(steps.index if is_cut_short else steps.last, pace)

    def _ticks(self, ticks: range, pace: float) -> list[Frame]:
        each = _TICK_MS / pace * max(1, 100 / len(ticks))
        stride = math.ceil((_SHORTEST_MS if len(ticks) <= 240 else 1.5 * _SHORTEST_MS) / each)
        if len(ticks) / stride > limits.FRAMES:
            raise InputError(
                f"ticks: {len(ticks):,} ticks need more frames than the limit of {limits.FRAMES:,}"
            )
        return [Frame(tick, None, each * stride) for tick in (*ticks[:-1:stride], ticks[-1])]

    def _steps(self, last: int, pace: float) -> list[Frame]:
        """Each step moves into place, and then stays for as long as it takes to read."""
        stride = math.ceil((last + 1) / _MOST_STEPS_SHOWN)
        frames: list[Frame] = []
        is_read = self._is_web or "{sentence}" in (self._presentation.caption or "")
        seconds = self.mode.reading_seconds if is_read else self.mode.watching_seconds
        for index in sorted({*range(0, last, stride), *range(max(0, last - 3), last + 1)}):
            stay = seconds(index) * 1000 / pace / math.sqrt(max(1, last / 40 / stride))
            most = 2 if self._is_web else 5
            tweens = min(most, int(stay / 1.5 // _TWEEN_MS)) if index and stride == 1 else 0
            frames += [
                Frame(None, index - 1 + part / (tweens + 1), _TWEEN_MS, is_stop=False)
                for part in range(1, tweens + 1)
            ]
            frames.append(Frame(None, index, max(_SHORTEST_MS, stay - tweens * _TWEEN_MS)))
        return frames
