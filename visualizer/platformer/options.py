"""All that the user can say about how a file is to be read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike
from visualizer.core.geometry import Box, Vec
from visualizer.core.settings import a_box, a_flag, a_text, a_whole, a_word, setting
from visualizer.core.tables import Table
from visualizer.platformer.files import SCENE_FORMATS, format_of, level_options
from visualizer.platformer.scenes.level import LevelOptions
from visualizer.platformer.scenes.rules import RULE_SETS, RuleValue, rule_changes
from visualizer.terrain.masks.mask import OUTSIDES
from visualizer.terrain.masks.rules import SolidRule


def _a_solid_rule(table: Table, name: str) -> SolidRule:
    with blame(name):
        return SolidRule.parse(table.text(name, ""))


@dataclass(frozen=True)
class OpenOptions:
    solid: SolidRule = setting(SolidRule(), _a_solid_rule)
    invert: bool = setting(False, a_flag)
    outside: str = setting("air", a_word(OUTSIDES))
    crop: Box | None = setting(None, a_box, "sprite")
    clean: int = setting(0, a_whole(limits.SPECK_PIXELS))
    level: LevelOptions = field(default_factory=LevelOptions)
    rules: str | None = setting(None, a_word(RULE_SETS))
    overrides: tuple[tuple[str, RuleValue], ...] = setting((), rule_changes)
    move: str | None = setting(None, a_text)
    """FILE:FUNCTION."""
    game: tuple[tuple[str, object], ...] = setting((), None)
    """The flags for a game's script. No storyboard can give them."""


def options_for(subject: str, path: PathLike) -> tuple[str, ...]:
    """The names of those that can apply to a file that opens as an image, a scene or a trace."""
    of_images = ("solid", "invert", "outside", "sprite", "clean")
    of_levels = dict.fromkeys(name for each in SCENE_FORMATS.values() for name in each.options)
    own = {
        "image": of_images,
        "scene": ("rules", "overrides", "move"),
        # A trace's terrain may be an image or any level.
        "trace": ("game", *of_images, *of_levels),
    }
    return own.get(subject, ()) + format_of(path).options


def cell_box(cell: Vec, grid: Vec) -> Box:
    """Of a sprite sheet. Cells count from (0, 0)."""
    return Box(cell.x * grid.x, cell.y * grid.y, *grid)


def cell_after(crop: Box, by: int, grid: Vec, sheet: Vec) -> Box:
    """So many cells on from the one at its corner, in reading order, round and round."""
    columns, rows = max(1, sheet.x // grid.x), max(1, sheet.y // grid.y)
    index = crop.top // grid.y * columns + crop.left // grid.x + by
    row, column = divmod(index % (columns * rows), columns)
    return cell_box(Vec(column, row), grid)


def open_options(
    solid: str = "auto",
    invert: bool = False,
    outside: str = "air",
    crop: Sequence[float] | None = None,
    clean: int = 0,
    **level: Any,
) -> OpenOptions:
    box = None
    if crop is not None:
        if len(crop) != 4:
            raise InputError("crop must be four numbers: left, top, width and height")
        box = Box(*limits.vector("crop", crop[:2]), *limits.vector("crop", crop[2:]))
    fewest = int(limits.SPECK_PIXELS.check("clean", clean))
    return OpenOptions(SolidRule.parse(solid), invert, outside, box, fewest, level_options(**level))
