"""What the ball and the walker share: ticks along a path, and one probe opened up."""

import math
from abc import abstractmethod
from collections.abc import Iterable
from typing import ClassVar, Generic, Protocol, TypeVar

from visualizer.core.geometry import Box, Vec
from visualizer.core.text import count
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.figures.mask.probe import DETAIL_FROM_PX, probe_extent, probe_radius
from visualizer.figures.mask.probe_words import probe_values
from visualizer.workspace.modes.image_mode import ImageMode
from visualizer.workspace.modes.path_run import PathRun
from visualizer.workspace.view import Moment


class _Lasting(Protocol):
    @property
    def duration(self) -> int | None: ...


S = TypeVar("S", bound=_Lasting)
T = TypeVar("T")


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

    def focus(self) -> Box | None:
        return probe_extent(self.probe) if self.probe else None

    def framing(self) -> Box:
        bounds = self.bounds()
        seen = [bounds.nearest(point) for point in self.points()]
        area = Box.enclosing(seen).grown(30) if seen else bounds
        around = area.union(Box(*area.centre - Vec(110, 60), 220, 120)).overlap(bounds) or bounds
        return Box(*map(math.floor, around.origin), *map(math.ceil, around.size))

    def close_framing(self) -> Box | None:
        return self.focus()

    def is_close(self, camera: Camera, style: Style) -> bool:
        """Whether a view has room to show the probe's search."""
        if self.probe is None:
            return False
        return style.is_close_up or probe_radius(self.probe) * camera.zoom >= DETAIL_FROM_PX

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
        told = self.story.tell(index, self.session.preferences.style.convention)
        return (
            told._replace(sentence=self.tick_sentence()) if index == self.run.steps.last else told
        )

    def values(self) -> dict[str, str | float | None]:
        preferences = self.session.preferences
        own = probe_values(self.probe, preferences.style.convention) if self.probe else {}
        return super().values() | own | vars(preferences.search) | {"tick": self.run.tick_number}
