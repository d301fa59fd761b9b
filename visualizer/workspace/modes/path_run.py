"""The ticks of a ball or a walker, worked out a little at a time to keep up with the mouse."""

import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar

from visualizer.workspace.modes.image_mode import ImageMode
from visualizer.workspace.playhead import Playhead, TickMark
from visualizer.workspace.preferences import Preferences

T = TypeVar("T")
_SLICE_SECONDS = 0.007


def up_to(items: Iterable[T], is_last: Callable[[T], object]) -> Iterator[T]:
    for item in items:
        yield item
        if is_last(item):
            return


class LazyRun(Generic[T]):
    def __init__(self, source: Iterable[T] = (), most: int | None = None) -> None:
        self.items: list[T] = []
        self.is_done = False
        self._source = itertools.islice(source, most)

    def unfold(self, deadline: float) -> None:
        """Until `time.monotonic()` passes the deadline, but by one item at least."""
        for item in self._source:
            self.items.append(item)
            if time.monotonic() > deadline:
                return
        self.is_done = True


class PathRun(Playhead, Generic[T]):
    """A tick's steps are those of the probe that is opened up in it."""

    has_ticks = True

    def __init__(self, mode: ImageMode[Any], colour_of: Callable[[T], str | None]) -> None:
        super().__init__(lambda index: mode.tell(index).line)
        self.runs: list[LazyRun[T]] = [LazyRun()]
        """The main one comes first."""
        self._mode, self._colour_of = mode, colour_of
        self.played_out: Callable[[], None] = lambda: None
        """Called when playing comes to the last tick."""
        self._wanted = 1
        """The tick to return to as a changed run unfolds."""

    @property
    def items(self) -> list[T]:
        return self.runs[0].items

    @property
    def now(self) -> T | None:
        return self.items[self.tick_number - 1] if self.items else None

    def start(self, runs: list[LazyRun[T]]) -> None:
        self.runs = runs
        self.work()
        self.ticks.playing &= bool(self.items)

    @property
    def is_working(self) -> bool:
        return not all(run.is_done for run in self.runs)

    def work(self, seconds: float = _SLICE_SECONDS) -> None:
        """Without a window, to their end."""
        deadline = time.monotonic() + seconds if self._mode.session.jobs.threaded else math.inf
        for run in self.runs:
            run.unfold(deadline)
            if not run.is_done:
                break
        self.ticks.last = len(self.items)
        self.tick_number = min(self._wanted, self.ticks.last)
        if not self.ticks.playing:
            self.ticks.seek(self.tick_number)
        self.steps.resize(self._last_step)

    def advance(self, seconds: float, preferences: Preferences) -> None:
        was_playing = self.ticks.playing
        super().advance(seconds, preferences)
        if was_playing and not self.ticks.playing:
            self.played_out()

    def _load(self, number: int) -> int:
        self._wanted = max(1, min(number, self.ticks.last))
        self.tick_number = min(self._wanted, self.ticks.last)
        return self._last_step

    @property
    def _last_step(self) -> int:
        return story.last if (story := self._mode.story) else 0

    def marks(self) -> Iterator[TickMark]:
        colours = enumerate(map(self._colour_of, self.items), 1)
        return (TickMark(tick, colour) for tick, colour in colours if colour)

    def marks_version(self) -> object:
        return id(self.runs[0]), self.ticks.last
