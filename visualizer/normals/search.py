"""What an estimator is given, and what it hands back."""

from dataclasses import dataclass, field
from typing import Literal

from visualizer.core.geometry import Vec
from visualizer.masks.mask import Mask
from visualizer.normals.steps import Step

Trouble = Literal["exhausted", "met", "crossed", "balanced"]


@dataclass
class Search:
    """One run of an estimator: its inputs, and the count and record of what it does."""

    mask: Mask
    point: Vec
    radius: float
    step: float
    tolerance: float
    previous_deg: float | None
    tests: int = 0
    steps: list[Step] = field(default_factory=list)


@dataclass(frozen=True)
class Estimate:
    normal_deg: float | None
    left_deg: float | None = None
    right_deg: float | None = None
    trouble: Trouble | None = None
