"""A scene under the playhead: the selected body's steps, live play and breakpoints."""

from collections.abc import Iterator
from dataclasses import replace

from visualizer.core import limits
from visualizer.scenes.debug.events import Event, deciding_step, involves
from visualizer.scenes.debug.history import History
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.steps import Milestone, Phase, Step
from visualizer.scenes.referee.kinds import FAULT_KINDS
from visualizer.usercode.loading import UserFunction
from visualizer.workspace.modes.mode import Mode
from visualizer.workspace.modes.scene.settings import SceneSettings
from visualizer.workspace.playhead import Playhead, TickMark, fault_marks

_PREPARE_SECONDS = 0.006
_OPENING_SECONDS = 0.04
# Beyond this many body-ticks, running again after an edit would be felt as a freeze.
_MOST_TO_RUN_AGAIN = 60_000


_MARK_COLOURS = {"attribute": "left", "contact": "normal"}


class SceneRun(Playhead):
    has_ticks = has_phases = True

    def __init__(self, scene: Scene, mode: Mode[SceneSettings]) -> None:
        super().__init__(lambda index: self.tick.steps[self._shown[index]].phase)
        self._mode = mode
        self.selected: int | None = None
        """The index of the body that the settings name."""
        self.breakpoints: set[str] = set()
        self.arrival: tuple[Event, float] | None = None
        """The event that the cursor was brought to, and the step that it was left on."""
        self.keys = 0
        """The player's keys, as held now."""
        self.is_live = False
        """Whether the keyboard has taken over from the recording."""
        self.move: UserFunction | None = None
        """It outlasts edits and undo, which are the scene's."""
        self.history = History(scene)
        self._shown: list[int] = []
        self.seek_tick(1)

    def load(self, scene: Scene, keep_place: bool) -> None:
        scene = scene if scene.move is self.move else replace(scene, move=self.move)
        stays = keep_place and self.tick_number * len(scene.bodies) <= _MOST_TO_RUN_AGAIN
        number, phase = (self.tick_number, self.current_step.phase) if stays else (1, "start")
        offset = self.steps.index - self._first_of(phase) if keep_place else 0
        is_same_cast = keep_place and len(scene.bodies) == len(self.history.scene.bodies)
        kept, self.history = self.selected if is_same_cast else None, History(scene)
        self.seek_tick(number)
        if self.selected is None:
            self.select(kept)  # It may have a new name.
        self.work(_OPENING_SECONDS)
        self.go_to_phase(phase)
        if self._phase_of(min(self.steps.index + offset, self.steps.last)) == phase:
            self.steps.seek(self.steps.index + offset)

    @property
    def recorded_scene(self) -> Scene:
        """The scene with whatever has been played into it."""
        scene, keys = self.history.scene, self.history.keys
        return scene if keys == scene.keys else replace(scene, keys=bytes(keys))

    # Where we are

    @property
    def step_index(self) -> int:
        """Among all the steps of the tick, filtered or not."""
        return self._shown[self.steps.index]

    @property
    def current_step(self) -> Step:
        return self.tick.steps[self.step_index]

    def index_in_tick(self, shown_index: int) -> int:
        return self._shown[shown_index]

    @property
    def length(self) -> int:
        return max(self.history.scene.ticks, len(self.history.keys))

    # Moving about

    def go_to_step(self, index_in_tick: int) -> None:
        self.steps.seek(sum(index < index_in_tick for index in self._shown))

    def go_to_phase(self, phase: Phase) -> None:
        """To the selected body's turn in that phase, or else to the first."""
        self.seek_step(self._first_of(phase))

    def go_to_event(self, number: int, event: Event) -> None:
        self.seek_tick(number)
        if self.selected is not None and self.selected != event.body:
            self.select(event.body)
        self.go_to_step(deciding_step(self.tick, event))
        self.arrival = event, self.steps.position

    def select(self, body: int | None) -> None:
        self._mode.change(body=None if body is None else self.history.scene.bodies[body].name)

    def filter_steps(self) -> None:
        index = self.step_index
        self.steps.last = self._filter()
        self.go_to_step(index)

    # Playing

    @property
    def steers(self) -> bool:
        return self.ticks.playing and self.history.scene.has_player

    def pause(self) -> None:
        super().pause()
        self.is_live, self.arrival = False, None

    def _load(self, number: int) -> int:
        self.tick = self.history.tick(int(limits.TICKS.clamp(number)))
        self.tick_number, self.ticks.last = self.tick.tick, self.history.known
        return self._filter()

    def _play(self, number: int) -> None:
        self.is_live |= bool(self.keys) and self.history.scene.has_player
        if self.is_live:
            self.history.press(number, self.keys)
        super()._play(number)
        for event in self.history.events.get(number, ()):
            is_asked = event.kind in self.breakpoints and self.selected in (None, event.body)
            if is_asked or event.kind == "error":
                self.go_to_event(number, event)
                break

    def _tick_beside(self, by: int) -> int:
        return int(limits.TICKS.clamp(self.tick_number + by))

    @property
    def _is_over(self) -> bool:
        has_player = self.history.scene.has_player
        return self.tick_number >= (limits.TICKS.high if has_player else self.length)

    @property
    def _pace(self) -> float:
        """A run of a few ticks is slowed, or it would be over in a blink."""
        return 1 if self.steers else min(1, self.length / Scene.ticks)

    @property
    def is_working(self) -> bool:
        return self.history.known < self.length and not self.is_live

    def work(self, seconds: float = _PREPARE_SECONDS) -> None:
        self.history.prepare(self.length, seconds)
        self.ticks.last = self.history.known

    def marks(self) -> Iterator[TickMark]:
        for number, events in self.history.events.items():
            for event in events:
                if self.selected in (None, event.body) and event.kind not in FAULT_KINDS:
                    yield TickMark(number, _MARK_COLOURS.get(event.kind, "right"))
        yield from fault_marks(self.history.faults.spans)

    def marks_version(self) -> object:
        return id(self.history), len(self.history.events), self.history.known // 16, self.selected

    def _filter(self) -> int:
        settings, bodies = self._mode.settings, enumerate(self.history.scene.bodies)
        self.selected = next((i for i, body in bodies if body.name == settings.body), None)
        body = None if settings.all_steps else self.selected
        self._shown = [
            index
            for index, step in enumerate(self.tick.steps)
            if body is None or isinstance(step, Milestone) or involves(step, body)
        ]
        return len(self._shown) - 1

    def _first_of(self, phase: Phase) -> int:
        steps = [self.tick.steps[index] for index in self._shown]
        found = [index for index, step in enumerate(steps) if step.phase == phase]
        own = [i for i in found if self.selected is not None and involves(steps[i], self.selected)]
        return next(iter(own or found), self.steps.index)
