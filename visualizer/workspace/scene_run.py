"""A cursor over a scene's run: the tick, the step inside it, live play and breakpoints."""

from dataclasses import replace

from visualizer.core import limits
from visualizer.scenes.debug.events import Event, deciding_step, involves
from visualizer.scenes.debug.history import History
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.steps import Milestone, Phase, Step
from visualizer.workspace.timeline import Timeline, to_next_phase

_PREPARE_SECONDS = 0.006
_OPENING_SECONDS = 0.04
# Beyond this many body-ticks, running again after an edit would be felt as a freeze.
_MOST_TO_RUN_AGAIN = 60_000


class SceneRun:
    def __init__(self, scene: Scene, ticks: Timeline, steps: Timeline) -> None:
        self.ticks, self.steps = ticks, steps
        self.selected: int | None = None
        self.only_selected = True
        self.breakpoints: set[str] = set()
        self.arrival: tuple[Event, float] | None = None
        """The event that the cursor was brought to, and the step that it was left on."""
        self.is_live = False
        """Whether the keyboard has taken over from the recording."""
        self.history = History(scene)
        self.tick = self.history.tick(1)
        self._shown: list[int] = []
        self.load(scene, keep_place=False)

    def load(self, scene: Scene, keep_place: bool) -> None:
        is_quick = self.tick.tick * len(scene.bodies) <= _MOST_TO_RUN_AGAIN
        number, phase = (
            (self.tick.tick, self.step.phase) if keep_place and is_quick else (1, "start")
        )
        if self.selected is not None and self.selected >= len(scene.bodies):
            self.selected = None
        offset = self.steps.index - self._first_of(phase) if keep_place else 0
        self.history = History(scene)
        self.go_to_tick(number)
        self.prepare(_OPENING_SECONDS)
        self.go_to_phase(phase)
        if self._steps[min(self.steps.index + offset, self.steps.last)].phase == phase:
            self.steps.step(offset)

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
    def step(self) -> Step:
        return self.tick.steps[self.step_index]

    def index_in_tick(self, shown_index: int) -> int:
        return self._shown[shown_index]

    @property
    def _steps(self) -> list[Step]:
        return [self.tick.steps[index] for index in self._shown]

    @property
    def length(self) -> int:
        return max(self.history.scene.ticks, len(self.history.keys))

    @property
    def is_preparing(self) -> bool:
        return self.history.known < self.length and not self.is_live

    def prepare(self, seconds: float = _PREPARE_SECONDS) -> None:
        if self.is_preparing:
            self.history.prepare(self.length, seconds)
        self.ticks.last = self.history.known

    # Moving about

    def go_to_tick(self, number: int) -> None:
        """At its last step."""
        self.is_live, self.arrival = False, None
        self._show_tick(int(limits.TICKS.clamp(number)))
        self.ticks.seek(self.tick.tick)

    def go_to_step(self, index_in_tick: int) -> None:
        self.steps.seek(sum(index < index_in_tick for index in self._shown))

    def go_to_phase(self, phase: Phase) -> None:
        """To the selected body's turn in that phase, or else to the first."""
        self.steps.seek(self._first_of(phase))

    def go_to_event(self, number: int, event: Event) -> None:
        self.go_to_tick(number)
        if self.selected is not None and self.selected != event.body:
            self.select(event.body)
        self.go_to_step(deciding_step(self.tick, event))
        self.arrival = event, self.steps.position

    def step_by(self, by: int) -> None:
        """Steps run on into the next or the previous tick."""
        self.go_on_from_here()
        if self.steps.index + by > self.steps.last:
            self.go_to_tick(self.tick.tick + 1)
            self.steps.seek(0)
        elif self.steps.index + by < 0 and self.tick.tick > 1:
            self.go_to_tick(self.tick.tick - 1)
        else:
            self.steps.step(by)

    def step_phase(self, by: int) -> None:
        """To the first step of the next phase, or of the one before."""
        phases = [step.phase for step in self._steps]
        self.step_by(to_next_phase(phases, self.steps.index, by))

    def go_on_from_here(self) -> None:
        """Stop playing, so that the cursor can be moved by hand."""
        self.ticks.seek(self.tick.tick)
        self.is_live, self.arrival = False, None

    def select(self, body: int | None) -> None:
        index = self.step_index
        self.selected = body
        self._filter()
        self.go_to_step(index)

    # Playing

    def toggle_play(self) -> None:
        if self.ticks.playing:
            self.go_on_from_here()
            return
        if self.tick.tick >= self.length and not self.history.scene.has_player:
            self.go_to_tick(1)
        self.steps.seek(self.steps.last)
        self.ticks.playing, self.arrival = True, None

    def play(self, ticks: float, keys: int) -> None:
        """Run on by a number of ticks, which may be a fraction, with these keys held."""
        goal = self.ticks.position + ticks
        while self.ticks.playing and self.tick.tick + 1 <= goal:
            number = self.tick.tick + 1
            self.is_live |= bool(keys) and self.history.scene.has_player
            if self.is_live:
                self.history.press(number, keys)
            self._show_tick(number)
            is_over = number >= (
                limits.TICKS.high if self.history.scene.has_player else self.length
            )
            if event := self._breakpoint_in(number):
                self.go_to_event(number, event)
            elif is_over:
                self.go_on_from_here()
        if self.ticks.playing:
            self.ticks.position = goal

    def _breakpoint_in(self, number: int) -> Event | None:
        events = self.history.events.get(number, ())
        watched = (
            e for e in events if e.kind in self.breakpoints and self.selected in (None, e.body)
        )
        return next(watched, None)

    def _show_tick(self, number: int) -> None:
        self.tick = self.history.tick(number)
        self.ticks.last = self.history.known
        self._filter()
        self.steps.seek(self.steps.last)

    def _filter(self) -> None:
        body = self.selected if self.only_selected else None
        self._shown = [
            index
            for index, step in enumerate(self.tick.steps)
            if body is None or isinstance(step, Milestone) or involves(step, body)
        ]
        self.steps.last = len(self._shown) - 1

    def _first_of(self, phase: Phase) -> int:
        steps = self._steps
        found = [index for index, step in enumerate(steps) if step.phase == phase]
        own = [i for i in found if self.selected is not None and involves(steps[i], self.selected)]
        return next(iter(own or found), self.steps.index)
