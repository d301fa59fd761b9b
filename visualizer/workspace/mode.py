"""What the window and the recorder need from a mode, whatever it shows."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from visualizer.core.geometry import Box, Vec
from visualizer.core.listing import Listing
from visualizer.figures.camera import Camera
from visualizer.figures.mask_layer import mask_shapes
from visualizer.figures.probe_words import Told
from visualizer.figures.shapes import Shape
from visualizer.figures.style import Style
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
    def tell(self, index: int) -> Told:
        """One of `steps` in words."""

    @abstractmethod
    def refresh(self) -> None:
        """The image or a setting has changed."""

    @abstractmethod
    def press(self, pointer: Pointer) -> None: ...

    @abstractmethod
    def drag(self, pointer: Pointer) -> None: ...

    @abstractmethod
    def release(self) -> None: ...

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

    def toggle_play(self) -> None:
        self.steps.toggle()

    def step(self, by: int) -> None:
        self.steps.step(by)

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
