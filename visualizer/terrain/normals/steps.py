"""What an estimator is given, the facts that it records as it runs, and what it hands back.

Angles here are not wrapped to [0, 360).
"""

from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from visualizer.core.geometry import Vec
from visualizer.terrain.masks.mask import Mask
from visualizer.usercode.protocol import SourceLine

DetectorSide = Literal["left", "right"]
DetectorStage = Literal["start", "turn", "halve"]
SearchTrouble = Literal["exhausted", "met", "crossed", "balanced", "broken"]


class Begun(Struct, frozen=True):
    """Nothing has been tested yet."""


class RingSample(Struct, frozen=True):
    """One of the look-ups that stand in for a missing previous normal."""

    degrees: float
    pixel: tuple[int, int]
    solid: bool = False


class Aimed(Struct, frozen=True):
    """The direction that the detectors start either side of."""

    degrees: float
    guessed: bool


class Look(Struct, frozen=True):
    """A detector tested a pixel."""

    side: DetectorSide
    stage: DetectorStage
    degrees: float
    pixel: tuple[int, int]
    solid: bool = False


class Read(Struct, frozen=True):
    """A pixel off the circle was tested."""

    pixel: tuple[int, int]
    solid: bool = False
    side: DetectorSide | None = None
    source: SourceLine | None = None


class Fitted(Struct, frozen=True):
    """A line or a circle was fitted to these points of the surface."""

    points: tuple[Vec, ...]


class Stopped(Struct, frozen=True):
    """A detector's search ended at a free angle, or found no surface."""

    side: DetectorSide
    degrees: float | None


class Chord(Struct, frozen=True):
    left_deg: float
    right_deg: float


class RowSummed(Struct, frozen=True):
    """A run of pixels was read and added to a sum that points away from solid."""

    first: tuple[int, int]
    solid: bytes
    """One byte a pixel, 1 where it is solid."""
    total: Vec


class SpriteStage(Struct, frozen=True):
    """What a probe with a sprite does before its search and after it."""

    name: Literal["overlap", "contact", "usual", "way out"]


class Concluded(Struct, frozen=True):
    normal_deg: float | None
    source: SourceLine | None = None


class Reflected(Struct, frozen=True):
    incoming: Vec
    outgoing: Vec


_SearchStep = RingSample | Aimed | Look | Read | Fitted | Stopped | Chord | RowSummed
ProbeStep = Begun | _SearchStep | SpriteStage | Concluded | Reflected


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
    steps: list[ProbeStep] = field(default_factory=list)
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
    trouble: SearchTrouble | None = None
    message: str = ""
    """Why there is no answer, where the method itself knows."""
    source: SourceLine | None = None
