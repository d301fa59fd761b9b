"""What the window and the recorder need from a mode, whatever it shows."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.core.listing import Listing
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.drawing import Pane
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.figures.mask.layer import mask_shapes
from visualizer.normals.probing import Probe
from visualizer.workspace.shared import Shared
from visualizer.workspace.timeline import Timeline

_GRAB_PX = 11


@dataclass(frozen=True)
class Pointer:
    at: Vec
    """In the world."""
    camera: Camera
    shift: bool = False

    def is_on(self, point: Vec) -> bool:
        return (point - self.at).length * self.camera.zoom <= _GRAB_PX


class Mode(ABC):
    name: ClassVar[str]
    summary: ClassVar[str]
    overlays: ClassVar[tuple[str, ...]]
    subject: ClassVar[str]
    """Modes with one subject share a camera."""

    labels_beside_lens: ClassVar[bool] = True
    has_timeline: ClassVar[bool] = True
    lens_side: ClassVar[int] = 420
    legible_zoom: ClassVar[float] = float("inf")
    """From this zoom on, the main view needs no magnifier."""

    def __init__(self, shared: Shared) -> None:
        self.shared = shared
        self.steps = Timeline()

    @abstractmethod
    def title(self) -> str:
        """The name of what is open."""

    @abstractmethod
    def bounds(self) -> Box:
        """All that there is to see."""

    @abstractmethod
    def focus(self) -> Box | None:
        """The part that matters at this step, which the magnifier shows."""

    @abstractmethod
    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]: ...

    @abstractmethod
    def listing(self) -> Listing: ...

    @abstractmethod
    def tell(self, index: int) -> StepText:
        """One of `steps` in words."""

    @abstractmethod
    def refresh(self) -> None:
        """The image or a setting has changed."""

    @abstractmethod
    def press(self, pointer: Pointer) -> None: ...

    def drag(self, pointer: Pointer) -> None:  # noqa: B027 (not every mode has a use for it)
        """The pointer has moved since `press`."""

    def release(self) -> None:  # noqa: B027
        """The drag is over."""

    @abstractmethod
    def can_grab(self, pointer: Pointer) -> bool:
        """Whether a press here would take hold of a handle."""

    @abstractmethod
    def what_is_at(self, point: Vec) -> str:
        """A word for the status bar."""

    def caption(self) -> str:
        return self.tell(self.steps.index).sentence

    @property
    def magnifies(self) -> bool:
        return self.shared.preferences.magnifier

    @property
    def playing(self) -> bool:
        return self.steps.playing

    @property
    def busy(self) -> bool:
        """Whether `advance` has anything to do."""
        return self.playing

    @property
    def probe(self) -> Probe | None:
        """The one whose steps are on the timeline."""
        return None

    def values(self) -> dict[str, str | float | None]:
        """What a caption may quote."""
        return {"sentence": self.tell(self.steps.index).sentence, "file": self.title()}

    def framing(self) -> Box:
        """What a figure shows when it is given no crop."""
        return self.focus() or self.bounds()

    def tracking(self, framing: Box) -> Box:
        """The framing, moved along if the action has left it."""
        return framing

    def reading_seconds(self, index: int) -> float:
        """How long an animation stays on a step."""
        return 0.18 if self.tell(index).line in ("turn", "halve", "row", "aim", "read") else 0.7

    @property
    def chart_height(self) -> int:
        return 0

    def charts(self, box: Box, style: Style) -> list[Pane]:
        """Drawn in a strip under the main view."""
        return []

    def press_chart(self, box: Box, at: Vec) -> None:  # noqa: B027 (most modes have no charts)
        """The pointer is held on the strip, at a point of the screen."""

    def followed(self) -> Vec | None:
        """A point for the camera to keep in view."""
        return None

    def toggle_play(self) -> None:
        self.steps.toggle()

    def toggle_steps(self) -> None:
        self.steps.toggle()

    def step(self, by: int) -> None:
        self.steps.step(by)

    def step_phase(self, by: int) -> None:
        """To the next step that lights another line of the pseudo-code."""
        line = self.tell(self.steps.index).line
        indices = range(self.steps.index + by, self.steps.last + 1 if by > 0 else -1, by)
        self.seek_step(next((i for i in indices if self.tell(i).line != line), self.steps.index))

    def step_tick(self, by: int) -> None:
        self.step(by)

    def seek_step(self, index: int) -> None:
        self.steps.seek(index)

    def rewind(self) -> None:
        self.steps.seek(0)

    def finish(self) -> None:
        self.steps.seek(self.steps.last)

    def advance(self, seconds: float) -> None:
        self.steps.advance(seconds * self.shared.preferences.speed)


class ImageMode(Mode):
    """A mode that works on the open image."""

    subject = "image"

    @abstractmethod
    def clear(self) -> None:
        """Another image was opened, so positions no longer mean anything."""

    def title(self) -> str:
        return self.shared.image.path.name

    def bounds(self) -> Box:
        return self.shared.image.mask.bounds

    def what_is_at(self, point: Vec) -> str:
        return "solid" if self.shared.image.mask.is_solid(*point.pixel) else "free"

    def backdrop(self, camera: Camera, style: Style) -> list[Shape]:
        image = self.shared.image
        return mask_shapes(image.mask, image.picture, style, camera.visible)


class TickMark(NamedTuple):
    tick: int
    colour: str
    """A field of the theme."""


class TickedMode(Mode):
    """A mode with a timeline of ticks, and the steps inside one of them."""

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self.ticks = Timeline(first=1)

    @property
    @abstractmethod
    def tick_number(self) -> int: ...

    @abstractmethod
    def seek_tick(self, number: int) -> None: ...

    @abstractmethod
    def marks(self) -> Iterable[TickMark]: ...

    @abstractmethod
    def marks_version(self) -> object:
        """Changes whenever the marks do."""

    @property
    def playing(self) -> bool:
        return self.ticks.playing or self.steps.playing

    def step_tick(self, by: int) -> None:
        self.seek_tick(self.tick_number + by)

    def rewind(self) -> None:
        self.seek_tick(self.ticks.first)
        self.seek_step(0)

    def finish(self) -> None:
        self.seek_tick(self.ticks.last)
