"""One view being filmed: its own workspace, and the frames that it shows."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.geometry import Box, Vec, clamp
from visualizer.core.samples import is_sample
from visualizer.figures.draw.camera import ZOOM, Camera
from visualizer.figures.draw.captions import PAIR_GAP_PX, PAIR_WORDS_PX, StepText, Values, fill_in
from visualizer.figures.draw.drawing import Drawing
from visualizer.figures.draw.shapes import AuthorMark
from visualizer.figures.draw.style import Style
from visualizer.platformer.pipeline.steps import Milestone
from visualizer.platformer.scenes.scene import Scene
from visualizer.tutorials.controls import named_in
from visualizer.tutorials.goals import Goal
from visualizer.tutorials.staging import Library, apply_view, preferences_of
from visualizer.workspace.modes.ball import BallMode
from visualizer.workspace.modes.image_mode import ImageMode
from visualizer.workspace.modes.path_mode import PathMode
from visualizer.workspace.modes.registry import mode_of
from visualizer.workspace.modes.run import RunMode, RunPlayhead
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.settings import SceneSettings
from visualizer.workspace.view import FIGURE_APPEARANCE, View
from visualizer.workspace.workspace import Workspace

# GIF delays are multiples of 10 ms, and browsers slow down anything under 20.
_SHORTEST_MS = 20
_TWEEN_MS = 40
_TICK_MS = 1000 / 60
_FEW_TICKS = 24
_MOST_STEPS_SHOWN = 150
_MOST_TICKS_WITH_STEPS = 8
_LOWEST_ON_A_PAGE = 150
_BALL_MARGIN = 2
_SHORT_RUN_MS, _SLOWEST_TICK_MS = 4000, 600
_PHASES_MS, _STEP_MS = 12_000, limits.Range(300, 1200)
_LEAST_IN_A_PAIR, _LEAST_WITH_CHARTS = 320, 400
_EVEN_PIXELS_FROM_ZOOM = 4


class FilmFrame(NamedTuple):
    tick: int | None
    step: float | None
    """None for the last."""
    milliseconds: float
    is_stop: bool = True
    """False for one that only smooths the way to the next step."""
    is_running: bool = False
    """Whether it goes by too fast for its annotations to be read."""
    mark: str | None = None
    """The colour of its mark on the timeline, if something begins in it."""


class WebShare(NamedTuple):
    """What one variant may take of a web page."""

    frames: int
    has_tweens: bool


def plays_ticks(view: View) -> bool:
    """Whether an animation of it plays many ticks, or else the steps of one."""
    return view.moment.ticks is not None or _plays_whole_path(view)


def _plays_whole_path(view: View) -> bool:
    is_path = issubclass(mode_of(view.settings), PathMode)
    return is_path and view.moment.tick is None and view.moment.bounce is None


def _with_marked(shown: Sequence[int], marked: Iterable[int], room: int) -> list[int]:
    """The ticks of a thinned run. Where there is no room for both, a plain one gives way."""
    kept = {shown[0], *marked, shown[-1]}
    plain = [tick for tick in shown if tick not in kept]
    spare = min(len(plain), max(room, len(shown)) - len(kept))
    return sorted([*kept, *(plain[index * len(plain) // spare] for index in range(spare))])


def _steps_of(
    playhead: RunPlayhead[Any], tick: int, most: int, milliseconds: float, pace: float
) -> list[FilmFrame]:
    """All but the last. Playing passes over a phase that found nothing to do."""
    playhead.seek_tick(tick)
    shown = map(playhead.index_in_tick, range(min(playhead.steps.last, most)))
    acts = [not isinstance(playhead.tick.steps[index], Milestone) for index in shown]
    each = _STEP_MS.clamp(milliseconds / max(sum(acts), 1)) / pace
    return [FilmFrame(tick, step, each * is_acting) for step, is_acting in enumerate(acts)]


class Shot:
    def __init__(
        self, view: View, library: Library, is_animated: bool, web: WebShare | None = None
    ) -> None:
        usual = preferences_of(replace(view, appearance=FIGURE_APPEARANCE))
        self.workspace = workspace = Workspace(Preferences(**usual))
        workspace.probe.shows_example = False
        source = library.source_of(view)
        if web and isinstance(source, Scene) and (source.has_player or is_sample(view.path)):
            source = replace(source, about="")  # Ours name the window's keys.
        apply_view(workspace, view, source)
        self.mode, self.playhead = workspace.mode, workspace.mode.playhead
        library.note_shown(view, self.mode)
        self._crop, self._presentation = view.appearance.crop, view.presentation
        finish, style = view.appearance.finish, workspace.preferences.style
        style = replace(style, words=finish.words, legend_at=None if web else finish.legend_at)
        self.style = replace(style, transparent=view.presentation.transparent)
        self.frames = [FilmFrame(None, self.playhead.steps.position, 0)]
        self._opening = self.playhead.tick_number, self.playhead.steps.index
        self.view, self._web = view, web
        if is_animated:
            self.frames = self._animation(view, view.presentation.pace)
        if (seconds := view.presentation.seconds) and len(self.frames) > 1:
            # The pace decides how many frames there are, and the film then times them exactly.
            natural = sum(frame.milliseconds for frame in self.frames) / 1000
            self.frames = self._animation(view, view.presentation.pace * natural / seconds)
        self._choose_subject(view)

    def _choose_subject(self, view: View) -> None:
        is_opened_up = view.moment.bounce is not None or view.moment.at_step is not None
        is_one_tick = self.frames[0].tick is None and (is_opened_up or self.playhead.has_phases)
        close = self.mode.close_framing() if is_one_tick else None
        self._is_fixed = bool(self._crop or close)
        self.subject: Box = self._crop or close or self.mode.framing()
        if self._web and is_one_tick and not self._crop and isinstance(self.mode, RunMode):
            self.subject, self._is_fixed = self._with_all_that_is_named(self.mode), True
        if not self._crop and not all(m.is_within(self.subject) for m in view.appearance.marks):
            self.subject = self._with_marks(view.appearance.marks)
        has_a_probe = self.mode.probe is not None and not self.playhead.has_phases
        self._is_on_probe = has_a_probe and (bool(close) or not self.playhead.has_ticks)

    def _with_marks(self, marks: Sequence[AuthorMark]) -> Box:
        ends = Box.enclosing(end for mark in marks for end in (mark.at, mark.to or mark.at))
        return self.subject.union(ends.grown(0.12 * max(self.subject.union(ends).size)))

    def _with_all_that_is_named(self, mode: RunMode[Any, Any]) -> Box:
        """A page tells every step, and some are about other bodies."""
        subject = self.subject
        for frame in (index for index, frame in enumerate(self.frames) if frame.is_stop):
            sentence, boxes = self.told(frame).sentence, mode.playhead.tick.boxes
            named = [boxes[name].grown(8) for name in named_in(sentence, boxes)]
            seen = [box for box in named if all(map(math.isfinite, box))]
            subject = Box.covering([subject, mode.close_framing() or subject, *seen])
        return subject

    @property
    def opening_frame(self) -> int:
        """The one that shows the view's own moment."""
        (tick, step), last = self._opening, self.result_frame
        for index, frame in enumerate(self.frames[:last]):
            is_reached = frame.step is None or frame.step >= step
            if frame.is_stop and frame.tick in (None, tick) and is_reached:
                return index
        return last

    @property
    def result_frame(self) -> int:
        """The last, or of a ball that flies off, the last with the ball in sight."""
        last = len(self.frames) - 1
        if not (isinstance(self.mode, BallMode) and plays_ticks(self.view)):
            return last
        flown = self.mode.run.items
        room = self.subject.grown(-self.mode.settings.ball.radius - _BALL_MARGIN)
        seen = {each.tick for each in flown if room.contains(each.at)}
        return max((at for at, frame in enumerate(self.frames) if frame.tick in seen), default=last)

    @property
    def shows_steps(self) -> bool:
        return len(self.frames) > 1 and self.frames[0].step is not None and not self._hides_search

    @property
    def _hides_search(self) -> bool:
        return isinstance(self.mode, ImageMode) and not self.style.shows("detectors")

    def told(self, frame: int) -> StepText:
        self._go_to(frame)
        told = self.mode.tell(self.playhead.steps.index)
        return told._replace(sentence=self.style.worded(told.sentence))

    def meets(self, goal: Goal, frame: int) -> bool:
        self._go_to(frame)
        return self.frames[frame].is_stop and goal.is_met(self.workspace)

    def natural_size(self, room: Vec) -> Vec:
        """The size that the view's crop and zoom ask for, or else all the room there is."""
        if zoom := self._presentation.zoom:
            size = self.subject.size * zoom
        elif self._web:
            return self.size_on_a_page(room)
        elif self._crop or not (self._is_on_probe or self._is_fixed):
            # A whole image gets more room, so that a level of a usual size is doubled.
            roomy = room * (1.55 if isinstance(self.mode, ImageMode) and not self._crop else 1)
            size = self.subject.size * self._camera(Box(0, 0, *roomy)).zoom
        else:
            size = room
        if self.mode.pairing():
            size = Vec(2 * max(size.x, _LEAST_IN_A_PAIR) + PAIR_GAP_PX, size.y + PAIR_WORDS_PX)
        if charts := self.mode.chart_height:
            least = _LEAST_WITH_CHARTS if zoom else room.x
            size = Vec(max(size.x, least), max(size.y, 1.25 * charts) + charts)
        code = self.mode.code_room
        size = Vec(size.x + code.x, max(size.y, code.y))
        return Vec(*(max(math.ceil(side - 0.25), limits.FIGURE_SIDE.low) for side in size))

    def size_on_a_page(self, room: Vec) -> Vec:
        """All of the room's width, and as much of its height as the subject fills."""
        filled = self.subject.height * room.x / max(self.subject.width, 1)
        height = room.y if self._is_on_probe and self.subject.width < room.y / 8 else filled
        charts, code = self.mode.chart_height, self.mode.code_room
        height = max(clamp(height, _LOWEST_ON_A_PAGE, room.y - charts / 2), 1.25 * charts, code.y)
        return Vec(room.x + code.x, math.ceil(height) + charts)

    def say(self, name: str, template: str, frame: int, more: Values | None = None) -> str:
        self._go_to(frame)
        with blame(name):
            return fill_in(template, {**(more or {}), **self.mode.values()})

    def camera(self, frame: int, viewport: Box, is_narrow: bool = False) -> Camera:
        """A narrow picture shows the whole subject, whatever the view's zoom."""
        self._go_to(frame)
        canvas = self.workspace.canvas
        canvas.box = viewport
        subject = self.subject if self._is_fixed else self.mode.tracking(self.subject)
        room = canvas.viewport(self.mode)
        return Camera(room, subject.centre, self._camera(room, is_narrow).zoom)

    def drawing(self, frame: int, viewport: Box, is_narrow: bool = False) -> Drawing:
        canvas = self.workspace.canvas
        canvas.look(camera := self.camera(frame, viewport, is_narrow))
        return canvas.drawing(self.mode, self.style_in(camera), interactive=False)

    def style_in(self, camera: Camera) -> Style:
        focus, has_lens = self.mode.focus(), self.workspace.preferences.magnifier
        if not self._is_on_probe or has_lens or focus is None:
            return self.style
        fills_it = 3 * focus.width >= min(camera.visible.size)
        return replace(self.style, is_close_up=fills_it or not self._crop)

    def _camera(self, viewport: Box, is_narrow: bool = False) -> Camera:
        zoom = None if is_narrow else self._presentation.zoom
        filling = Camera.fitting(viewport, self.subject)
        if self._web and not zoom and filling.zoom < _EVEN_PIXELS_FROM_ZOOM:
            return filling  # The browser scales it again in any case.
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
            playhead.ticks.playing = frame.is_running and index < len(self.frames) - 1
        playhead.steps.seek(playhead.steps.last if frame.step is None else frame.step)

    def _animation(self, view: View, pace: float) -> list[FilmFrame]:
        moment, steps = view.moment, self.playhead.steps
        first, last = moment.ticks or (1, 0)
        if _plays_whole_path(view):
            last = min(last or self.playhead.ticks.last, self.playhead.ticks.last)
        if self._web and isinstance(view.settings, SceneSettings) and view.settings.hunt:
            return self.frames
        if last and self.playhead.has_ticks:
            return self._ticks(range(min(first, last), last + 1), pace)
        if self._web and self._hides_search:
            return self.frames
        is_cut_short = not self._web and (moment.phase is not None or moment.at_step is not None)
        return self._steps(self._opening[1] if is_cut_short else steps.last, pace)

    def _ticks(self, ticks: range, pace: float) -> list[FilmFrame]:
        if self.mode.subject == "scene":
            limits.check_figure_ticks(ticks[-1], len(self.workspace.scene.editor.scene.bodies))
        each = _TICK_MS / pace * max(1, 100 / len(ticks))
        stride = math.ceil((_SHORTEST_MS if len(ticks) <= 240 else 1.5 * _SHORTEST_MS) / each)
        if self._web and len(ticks) <= self._web.frames:
            stride = 1
        most = limits.WEB_FRAMES if self._web else limits.FRAMES
        if (needed := len(ticks[:-1:stride]) + 1) > most:
            raise InputError(
                f"ticks: {len(ticks):,} ticks need {needed:,} frames, over the limit of {most:,}"
            )
        shown = [*ticks[:-1:stride], ticks[-1]]
        is_running = len(shown) > _FEW_TICKS
        if not self._web:
            weights = ((tick, self.mode.tick_weight(tick)) for tick in shown)
            return [FilmFrame(t, None, each * stride * w, True, is_running) for t, w in weights]
        marks, frames = self._marks(ticks) if len(ticks) > 1 else {}, []
        each = max(1, each * stride, min(_SHORT_RUN_MS / len(ticks), _SLOWEST_TICK_MS) / pace)
        for tick in _with_marked(shown, marks, self._web.frames):
            if isinstance(self.mode, RunMode) and len(ticks) <= _MOST_TICKS_WITH_STEPS:
                most = self._web.frames // len(ticks) - 1
                frames += _steps_of(self.mode.playhead, tick, most, _PHASES_MS / len(ticks), pace)
            mark = marks.get(tick)
            frames.append(FilmFrame(tick, None, each, True, is_running and not mark, mark))
        return frames

    def _marks(self, ticks: range) -> dict[int, str]:
        """The colour of each tick that the window's timeline marks. A fault comes out on top."""
        self.playhead.seek_tick(ticks[-1])
        marks = sorted(self.playhead.marks(), key=lambda mark: mark.colour == "failure")
        return {tick: colour for tick, colour in marks if tick in ticks}

    def _steps(self, last: int, pace: float) -> list[FilmFrame]:
        """Each step moves into place, and then stays for as long as it takes to read."""
        stride = math.ceil((last + 1) / _MOST_STEPS_SHOWN)
        frames: list[FilmFrame] = []
        is_read = self._web or "{sentence}" in (self._presentation.caption or "")
        seconds = self.mode.reading_seconds if is_read else self.mode.watching_seconds
        for index in sorted({*range(0, last, stride), *range(max(0, last - 3), last + 1)}):
            stay = seconds(index) * 1000 / pace / math.sqrt(max(1, last / 40 / stride))
            most = 2 * self._web.has_tweens if self._web else 5
            tweens = min(most, int(stay / 1.5 // _TWEEN_MS)) if index and stride == 1 else 0
            frames += [
                FilmFrame(None, index - 1 + part / (tweens + 1), _TWEEN_MS, is_stop=False)
                for part in range(1, tweens + 1)
            ]
            frames.append(FilmFrame(None, index, max(_SHORTEST_MS, stay - tweens * _TWEEN_MS)))
        return frames
