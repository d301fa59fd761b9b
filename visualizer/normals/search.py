"""What an estimator is given, and what it hands back."""

from dataclasses import dataclass, field
from typing import Literal

from msgspec.structs import replace

from visualizer.core.geometry import Vec
from visualizer.guests.source import SourceLine
from visualizer.masks.mask import Mask
from visualizer.normals.steps import Look, Read, RingSample, Step

Trouble = Literal["exhausted", "met", "crossed", "balanced", "broken"]


@dataclass
class Search:
    """One run of an estimator: its inputs, and the count and record of what it does."""

    mask: Mask
    point: Vec
    radius: float
    step: float
    tolerance: float
    previous_deg: float | None
    is_watched: bool = False
    """Whether its steps will be shown, so that it is worth noting the user's variables."""
    tests: int = 0
    steps: list[Step] = field(default_factory=list)
    seen: dict[tuple[int, int], bool] | None = None
    """For a method that reads no pixel twice."""

    def test(self, step: Look | RingSample | Read) -> bool:
        """Look up a step's pixel, and record the step with the answer filled in."""
        pixel = step.pixel
        if self.seen is not None and pixel in self.seen:
            return self.seen[pixel]
        solid = self.mask.is_solid(*pixel)
        self.tests += 1
        self.steps.append(replace(step, solid=True) if solid else step)
        if self.seen is not None:
            self.seen[pixel] = solid
        return solid


@dataclass(frozen=True)
class Estimate:
    normal_deg: float | None
    left_deg: float | None = None
    right_deg: float | None = None
    trouble: Trouble | None = None
    message: str = ""
    """Why there is no answer, where the method itself knows."""
    source: SourceLine | None = None
