"""What the ball and the walker share: ticks along a path, and one probe opened up."""

import itertools
import math
import time
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from visualizer.core.geometry import Box, Vec
from visualizer.core.text import count
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.captions import StepText
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.style import Style
from visualizer.figures.terrain.probe_words import NO_PROBE_VALUES, probe_values
from visualizer.workspace.modes.image_mode import ImageMode
from visualizer.workspace.playhead import Playhead, TickMark
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.view import Moment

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


class _Lasting(Protocol):
    @property
    def duration(self) -> int | None: ...


S = TypeVar("S", bound=_Lasting)


class PathMode(ImageMode[S], Generic[S, T]):
    place_field = "start"
    usual_duration: ClassVar[int]
    run: PathRun[T]
    lens_side = 320

    @property
    def duration(self) -> int:
        return self.settings.duration or self.usual_duration

    def go_to(self, moment: Moment) -> None:
        last = moment.ticks[1] if moment.ticks else 0
        needed = self.settings.duration or last or max(self.usual_duration, moment.tick or 0)
        if needed != self.duration:
            self.change(duration=needed)
        self.run.work(math.inf)
        self.run.seek_tick(moment.tick or last or needed)

    @abstractmethod
    def points(self) -> Iterable[Vec]: ...

    @abstractmethod
    def tick_sentence(self) -> str: ...

    def framing(self) -> Box:
        bounds = self.bounds()
        seen = [bounds.nearest(point) for point in self.points()]
        area = Box.enclosing(seen).grown(30) if seen else bounds
        least = Vec(220, max(120, 0.4 * area.width))
        around = area.union(Box(*area.centre - least * 0.5, *least)).overlap(bounds) or bounds
        return Box(*map(math.floor, around.origin), *map(math.ceil, around.size))

    def close_framing(self) -> Box | None:
        return self.focus()

    def probe_shapes(self, camera: Camera, style: Style) -> list[Shape]:
        story, steps = self.story, self.run.steps
        return story.figure(steps.index, steps.progress, camera, style).shapes() if story else []

    def caption(self) -> str:
        run = self.run
        has_ended = run.items and run.ticks.at_end and run.steps.at_end and not run.is_working
        return f"{super().caption()} {self.ending() if has_ended else ''}".rstrip()

    def ending(self) -> str:
        """Why the last tick is the last."""
        return f"The run ends here, after {count(self.duration, 'tick')}; raise Ticks to go on."

    def tell(self, index: int) -> StepText:
        if self.story is None:
            return StepText("", "", self.tick_sentence())
        told, is_last = self.story.tell(index, self.convention), index == self.run.steps.last
        return told._replace(sentence=self.tick_sentence()) if is_last else told

    def values(self) -> dict[str, str | float | None]:
        own = probe_values(self.probe, self.convention) if self.probe else NO_PROBE_VALUES
        search, tick = vars(self.preferences.search), self.run.tick_number
        return super().values() | own | search | {"tick": tick}
