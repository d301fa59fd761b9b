"""What the pointer does to a mode."""

from abc import abstractmethod
from dataclasses import dataclass

from visualizer.core.geometry import Vec
from visualizer.figures.draw.camera import Camera

_GRAB_PX = 11


@dataclass(frozen=True)
class Pointer:
    at: Vec
    """In the world."""
    camera: Camera
    shift: bool = False

    def is_on(self, point: Vec) -> bool:
        return (point - self.at).length * self.camera.zoom <= _GRAB_PX


class Pointable:
    @abstractmethod
    def press(self, pointer: Pointer) -> None: ...

    def drag(self, pointer: Pointer) -> None:
        """The pointer has moved since `press`."""

    def release(self) -> None:
        """The drag is over."""

    def can_grab(self, pointer: Pointer) -> bool:
        """Whether a press here would take hold of a handle."""
        return False

    @abstractmethod
    def what_is_at(self, point: Vec) -> str:
        """A word for the status bar."""
