"""All that the user can say about how a file is to be read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec
from visualizer.formats.scene_files import level_options
from visualizer.masks.rules import SolidRule
from visualizer.scenes.model.level import LevelOptions
from visualizer.scenes.model.rules import RuleValue


@dataclass(frozen=True)
class OpenOptions:
    solid: SolidRule = SolidRule()
    invert: bool = False
    outside: str = "air"
    crop: Box | None = None
    level: LevelOptions = field(default_factory=LevelOptions)
    rules: str | None = None
    overrides: tuple[tuple[str, RuleValue], ...] = ()


def cell_box(cell: Vec, grid: Vec) -> Box:
    """Of a sprite sheet. Cells count from (0, 0)."""
    return Box(cell.x * grid.x, cell.y * grid.y, *grid)


def open_options(
    solid: str = "auto",
    invert: bool = False,
    outside: str = "air",
    crop: Sequence[float] | None = None,
    **level: Any,
) -> OpenOptions:
    if crop is not None and len(crop) != 4:
        raise InputError("crop must be four numbers: left, top, width and height")
    box = (
        None
        if crop is None
        else Box(*limits.vector("crop", crop[:2]), *limits.vector("crop", crop[2:]))
    )
    return OpenOptions(SolidRule.parse(solid), invert, outside, box, level_options(**level))
