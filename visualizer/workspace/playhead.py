"""The one cursor: a tick, and a step inside it. Every key and button of the transport moves it."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from visualizer.core.geometry import clamp
from visualizer.workspace.preferences import USUAL_SPEED, Preferences


@dataclass
class Timeline:
    """A cursor over recorded steps. Playing, stepping and scrubbing only move it."""

    last: int = 0
    """The index of the final step."""
    position: float = 0
    """Between two whole numbers, the later step is under way."""
    playing: bool = False
    first: int = 0

    @property
    def index(self) -> int:
        return math.ceil(self.position)

    @property
    def progress(self) -> float:
        """How much of the current step's movement has been made, eased at both ends."""
        share = 1 - (self.index - self.position)
        return share * share * (3 - 2 * share)

    @property
    def at_end(self) -> bool:
        return self.position >= self.last

    def seek(self, position: float) -> None:
        self.position = clamp(position, self.first, self.last)
        self.playing = False

    def toggle(self) -> None:
        if self.playing:
            self.seek(self.index)
        else:
            self.position = self.first if self.at_end else self.position
            self.playing = self.last > 0

    def advance(self, steps: float) -> None:
        if self.playing:
            self.position = min(self.position + steps, self.last)
            self.playing = not self.at_end

    def restart(self) -> None:
        self.position, self.playing = self.first, self.last > 0

    def resize(self, last: int) -> None:
        """The steps were recorded again: stay about as far through them."""
        if last != self.last:
            self.position = last if self.at_end else round(self.position / self.last * last)
            self.last = last


class TickMark(NamedTuple):
    tick: int
    colour: str
    """A field of the theme."""


class Playhead:
    """As it stands, it moves over one list of steps. A run of ticks fills in the last section."""

    has_ticks: ClassVar[bool] = False
    has_phases: ClassVar[bool] = False
    """Whether a tick's steps are its story, to be read from the first, or only a close-up."""

    def __init__(self, phase_of: Callable[[int], str]) -> None:
        self.ticks, self.steps = Timeline(first=1), Timeline()
        self.tick_number = 1
        self.reading_seconds: Callable[[int], float] | None = None
        """While this is set, each step plays for as long as its sentence takes to read."""
        self._phase_of = phase_of

    @property
    def playing(self) -> bool:
        return self.ticks.playing or self.steps.playing

    @property
    def busy(self) -> bool:
        """Whether `advance` has anything to do."""
        return self.playing or self.is_working

    def seek_tick(self, number: int) -> None:
        """At its last step."""
        self.ticks.playing = False
        self._show(number)
        self.pause()

    def seek_step(self, index: int) -> None:
        self.pause()
        self.steps.seek(index)

    def step(self, by: int) -> None:
        """Past either end of the steps lies the next tick."""
        self.pause()
        wanted, beside = self.steps.index + by, self._tick_beside(1 if by > 0 else -1)
        if 0 <= wanted <= self.steps.last or beside == self.tick_number:
            self.steps.seek(wanted)
        else:
            self.seek_tick(beside)
            self.steps.seek(0 if by > 0 and self.has_phases else self.steps.last)

    def step_phase(self, by: int) -> None:
        """To the first step of the next phase, or of the one before."""
        self.pause()
        index = self.steps.index + by
        while 0 < index <= self.steps.last and self._phase_of(index) == self._phase_of(index - 1):
            index += by
        self.step(index - self.steps.index)

    def step_tick(self, by: int) -> None:
        if self.has_ticks:
            self.seek_tick(self._tick_beside(by))
        else:
            self.step(by)

    def rewind(self) -> None:
        self.seek_tick(self.ticks.first)
        if self.has_phases or not self.has_ticks:
            self.steps.seek(0)

    def finish(self) -> None:
        self.seek_tick(self.ticks.last)

    def pause(self) -> None:
        if self.ticks.playing:
            self.seek_tick(self.tick_number)
        self.ticks.seek(self.tick_number)

    def toggle_play(self) -> None:
        if not self.has_ticks:
            self.steps.toggle()
        elif self.playing:
            self.pause()
        elif self.ticks.last:
            self.seek_tick(self.ticks.first if self._is_over else self.tick_number)
            self.ticks.playing = True

    def toggle_steps(self) -> None:
        self.pause()
        self.steps.toggle()

    def advance(self, seconds: float, preferences: Preferences) -> None:
        # A phase takes longer to read than a detector's test.
        pace = preferences.speed / (4 if self.has_phases else 1)
        if self.reading_seconds and self.steps.playing:
            # The last sentence stays on show, so its step need not wait for it.
            is_last = self.steps.index == self.steps.last
            seconds_each = 1 if is_last else self.reading_seconds(self.steps.index)
            pace = preferences.speed / USUAL_SPEED / seconds_each
        self.steps.advance(seconds * pace)
        goal = self.ticks.position + seconds * preferences.tick_rate * self._pace
        while self.ticks.playing:
            beside = self._tick_beside(1)
            if self._is_over:
                self.pause()
            elif self.tick_number < beside <= goal:
                self._play(beside)
            else:
                self.ticks.position = min(goal, beside)
                break
        if self.is_working:
            self.work()

    def _show(self, number: int) -> None:
        self.steps.last = self._load(number)
        self.steps.seek(self.steps.last)

    # What a run of ticks supplies

    def _load(self, number: int) -> int:
        """Make the nearest tick the current one, and return the index of its last step."""
        return self.steps.last

    def _play(self, number: int) -> None:
        """Come to the next tick while playing. A breakpoint pauses here."""
        self._show(number)

    def _tick_beside(self, by: int) -> int:
        """The current tick, where there is none."""
        return int(clamp(self.tick_number + by, self.ticks.first, self.ticks.last))

    @property
    def _is_over(self) -> bool:
        return self.tick_number >= self.ticks.last and not self.is_working

    @property
    def _pace(self) -> float:
        return 1

    @property
    def is_working(self) -> bool:
        return False

    def work(self) -> None:
        """Find more ticks, for a small part of a frame."""

    def marks(self) -> Iterable[TickMark]:
        return ()

    def marks_version(self) -> object:
        """Changes whenever the marks do."""
