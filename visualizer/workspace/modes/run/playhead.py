"""A run under the playhead: the followed body's steps, live play and breakpoints."""

import bisect
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

from visualizer.core import limits
from visualizer.referee.groups import FaultGroup, by_cause
from visualizer.runs.breakpoints import Breakpoints
from visualizer.runs.run import Event, Frame, Run, Step
from visualizer.scenes.model.scene import Scene
from visualizer.workspace.playhead import Playhead, TickMark

_PREPARE_SECONDS = 0.006
_MARK_COLOURS = {"attribute": "left", "contact": "normal", "alert": "warning"}

F = TypeVar("F", bound=Frame)


class RunPlayhead(Playhead, Generic[F]):
    has_ticks = has_phases = True
    run: Run[F]
    frame: F

    def __init__(self, breakpoints: Breakpoints, select: Callable[[str], None]) -> None:
        super().__init__(lambda index: self.frame.steps[self._shown[index]].phase)
        self.breakpoints, self._select = breakpoints, select
        self.followed: str | None = None
        self.arrival: tuple[Event, float] | None = None
        """The event that the cursor was brought to, and the step that it was left on."""
        self.keys = 0
        """The player's keys, as held now."""
        self.is_live = False
        """Whether the keyboard has taken over from the recording."""
        self.on_played: Callable[[F], None] = lambda frame: None
        self._skips_others = False
        self._shown: Sequence[int] = [0]

    def load(self, run: Run[F], tick: int) -> None:
        self.run, self.ticks.first = run, run.ticks[0]
        self.seek_tick(tick)

    def follow(self, body: str | None, skips_others: bool) -> None:
        index, self.followed, self._skips_others = self.step_index, body, skips_others
        self.steps.last = self._filter()
        self.go_to_step(index)

    # Where we are

    @property
    def step_index(self) -> int:
        """Among all the steps of the tick, shown or not."""
        return self._shown[self.steps.index]

    @property
    def current_step(self) -> Step:
        return self.frame.steps[self.step_index]

    def index_in_tick(self, shown_index: int) -> int:
        return self._shown[shown_index]

    def phases(self) -> list[tuple[str, range]]:
        """Each stretch of the steps that are shown, with its phase."""
        stretches = itertools.groupby(range(len(self._shown)), self._phase_of)
        return [(phase, range((own := list(steps))[0], own[-1] + 1)) for phase, steps in stretches]

    def first_of(self, phase: str) -> int:
        """The followed body's turn in that phase, or else the first."""
        found = [i for i in range(len(self._shown)) if self._phase_of(i) == phase]
        own = set(self.run.steps_about(self.frame, self.followed) if self.followed else ())
        return next(iter([i for i in found if self._shown[i] in own] or found), self.steps.index)

    # Moving about

    def go_to_step(self, index_in_tick: int) -> None:
        self.steps.seek(bisect.bisect_left(self._shown, index_in_tick))

    def go_to_phase(self, phase: str, further: int = 0) -> None:
        """And so many steps further, if that is still in the phase."""
        self.seek_step(first := self.first_of(phase))
        if 0 <= first + further <= self.steps.last and self._phase_of(first + further) == phase:
            self.steps.seek(first + further)

    def go_to_event(self, event: Event) -> None:
        self.seek_tick(event.tick)
        if event.body and self.followed not in (None, event.body):
            self._select(event.body)
        self.go_to_step(self.run.deciding_step(self.frame, event))
        self.arrival = event, self.steps.position

    @property
    def causes(self) -> list[FaultGroup]:
        return sorted(by_cause(self.run.faults), key=lambda group: group.worst.tick)

    def go_to_fault(self, index: int) -> None:
        """To the worst case of one of the causes."""
        self.go_to_event(Event.of(self.causes[index].worst))

    # Playing

    @property
    def steers(self) -> bool:
        return self.ticks.playing and self.run.can_steer

    def pause(self) -> None:
        super().pause()
        self.is_live, self.arrival = False, None

    def read_on(self) -> bool:
        """Take in a running game's new frames. A playhead at the end stays at the end."""
        last = self.ticks.last
        is_at_end = self.tick_number == last and self.steps.at_end and not self.playing
        if not self.run.read_on():
            return False
        self.ticks.last = self.run.ticks[-1]
        if is_at_end:
            self.seek_tick(self.ticks.last)
            self._stop_in(range(last + 1, self.ticks.last + 1))
        return True

    def _load(self, number: int) -> int:
        self.frame = self.run.frame(number)
        self.tick_number, self.ticks.last = self.frame.tick, self.run.ticks[-1]
        return self._filter()

    def _play(self, number: int) -> None:
        self.is_live |= bool(self.keys) and self.run.can_steer
        if self.is_live:
            self.run.press(number, self.keys)
        super()._play(number)
        self.on_played(self.frame)
        self._stop_in(range(number, number + 1))

    def _stop_in(self, ticks: range) -> None:
        if event := self.breakpoints.first_in(self.run, ticks, self.followed):
            self.go_to_event(event)

    def _tick_beside(self, by: int) -> int:
        return self.run.tick_beside(self.tick_number, by)

    @property
    def _is_over(self) -> bool:
        return self.tick_number >= (limits.TICKS.high if self.run.can_steer else self.run.length)

    @property
    def _pace(self) -> float:
        """A run of a few ticks is slowed, or it would be over in a blink."""
        return 1 if self.steers else min(1, (self.run.length - self.ticks.first + 1) / Scene.ticks)

    @property
    def is_working(self) -> bool:
        return self.run.ticks[-1] < self.run.length and not self.is_live

    def work(self, seconds: float = _PREPARE_SECONDS) -> None:
        self.run.prepare(seconds)
        self.ticks.last = self.run.ticks[-1]

    def marks(self) -> Iterator[TickMark]:
        for event in self.run.events:
            if not event.body or self.followed in (None, event.body):
                yield TickMark(event.tick, _MARK_COLOURS.get(event.kind, "right"))
        for span in self.run.faults:
            yield TickMark(span.tick, "failure" if span.is_serious else "warning")

    def marks_version(self) -> object:
        run = self.run
        return id(run), len(run.events), len(run.faults), len(run.ticks) // 16, self.followed

    def _filter(self) -> int:
        body = self.followed if self._skips_others else None
        everything = range(len(self.frame.steps))
        self._shown = self.run.steps_about(self.frame, body) if body else everything
        return len(self._shown) - 1
