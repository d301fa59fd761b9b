"""What a mode needs in order to show a run's frame. Each source of frames has one of these."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from visualizer.core.geometry import Box, Vec
from visualizer.core.listing import Listing
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.guests.failures import Failure

R = TypeVar("R")
F = TypeVar("F")


class Ghost(NamedTuple):
    rule_set: str
    boxes: Mapping[str, Box]


@dataclass(frozen=True)
class TickView(ABC, Generic[R, F]):
    """One frame, at one of its steps."""

    run: R
    frame: F
    index: int
    body: str | None
    """The one that is followed."""
    progress: float = 1
    is_running: bool = False
    """While ticks go by there is no time to read annotations."""

    @abstractmethod
    def shapes(
        self, camera: Camera, style: Style, ghost: Ghost | None, interactive: bool
    ) -> list[Shape]: ...

    @abstractmethod
    def tell(self, index: int) -> StepText: ...

    def listing(self) -> Listing:
        return Listing(())

    @abstractmethod
    def subject(self, ghost: Ghost | None) -> Box | None:
        """All that the tick does to the body that it is about."""

    @abstractmethod
    def focus(self) -> Box | None:
        """What the magnifier shows."""

    @property
    @abstractmethod
    def is_detail(self) -> bool:
        """Whether this step is worth magnifying."""

    @abstractmethod
    def values(self) -> dict[str, str | float | None]:
        """What a caption may quote."""

    @abstractmethod
    def what_is_at(self, point: Vec) -> str: ...

    @property
    def failure(self) -> Failure | None:
        """What has ended the run, in this tick or before."""
        return None
