"""Reading any file as a mask: an image, a part of one, or the solids of a scene."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from visualizer.core.errors import blame
from visualizer.core.files import PathLike
from visualizer.core.samples import located
from visualizer.platformer.files import is_scene_file, read_scene
from visualizer.platformer.options import OpenOptions, open_options
from visualizer.platformer.scenes.level import LevelOptions
from visualizer.terrain.masks.mask import Mask, make_mask
from visualizer.terrain.masks.picture import Picture, read_picture
from visualizer.terrain.masks.rules import RuleGuess, guess_rule


class Masked(NamedTuple):
    picture: Picture
    """After the crop."""
    choice: RuleGuess
    """The rule in force, which is never `auto`, and why `auto` chose it."""
    mask: Mask


def read_sheet(path: PathLike, level: LevelOptions) -> Picture:
    """The whole picture, before any crop."""
    if not is_scene_file(path):
        return read_picture(path)
    # Here, so that images need not wait for it.
    from visualizer.platformer.scenes.raster import picture_of

    scene = read_scene(path, level)
    with blame(path):
        return picture_of(scene)


def masked(sheet: Picture, options: OpenOptions) -> Masked:
    """`auto` looks at the whole sheet, so that every cell of it gets the same rule."""
    choice = guess_rule(sheet) if options.solid.kind == "auto" else RuleGuess(options.solid, "")
    picture = sheet.cropped(options.crop)
    mask = make_mask(picture, choice.rule, options.invert, options.outside, options.clean)
    return Masked(picture, choice, mask)


def load_mask(
    path: PathLike,
    *,
    solid: str = "auto",
    invert: bool = False,
    outside: str = "air",
    crop: Sequence[float] | None = None,
    clean: int = 0,
    **choices: Any,
) -> Mask:
    """Read an image, a scene or a level as a mask. The options are those of the command line."""
    options = open_options(solid, invert, outside, crop, clean, **choices)
    sheet = read_sheet(located(path), options.level)
    with blame(path):
        return masked(sheet, options).mask
