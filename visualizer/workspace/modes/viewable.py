"""What a camera needs from a mode: its shapes, and which part of them matters."""

from abc import abstractmethod
from typing import ClassVar

from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.drawing import Pane
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.style import Style


class Viewable:
    lens_side: ClassVar[int] = 420

    legible_zoom: ClassVar[float] = float("inf")
    """From this zoom on, the main view needs no magnifier."""

    @property
    def labels_beside_lens(self) -> bool:
        return True

    def opening_view(self) -> Box | None:
        """None for everything."""
        return None

    @abstractmethod
    def bounds(self) -> Box:
        """All that there is to see."""

    def focus(self) -> Box | None:
        """The part that matters at this step, which the magnifier shows."""
        return None

    @abstractmethod
    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]: ...

    def must_show(self) -> Box | None:
        """What a fitted view widens to take in."""
        return None

    def followed(self) -> Vec | None:
        """A point for the camera to keep in view."""
        return None

    @property
    def chart_height(self) -> int:
        return 0

    def charts(self, box: Box, style: Style) -> list[Pane]:
        """Drawn in a strip under the main view."""
        return []

    def press_chart(self, box: Box, at: Vec) -> None:
        """The pointer is held on the strip, at a point of the screen."""

    def framing(self) -> Box:
        """What a figure shows when it is given no crop."""
        return self.focus() or self.bounds()

    def close_framing(self) -> Box | None:
        """The same, for a figure that stays within one tick."""
        return None

    def tracking(self, framing: Box) -> Box:
        """The framing, moved along if the action has left it."""
        return framing
