"""Reading an image, or a cell of a sheet, as a sprite."""

from functools import lru_cache
from pathlib import Path

from visualizer.core.errors import blame
from visualizer.core.files import PathLike
from visualizer.core.geometry import Box
from visualizer.core.reads import Stamp, note_read, stamp_of
from visualizer.masks.decode import read_picture
from visualizer.masks.guess import MAGENTA, guess_rule
from visualizer.masks.mask import make_mask
from visualizer.masks.rules import HALF, SolidRule
from visualizer.masks.sprite import Sprite, check_sprite_size


def read_sprite(path: PathLike, crop: Box | None = None) -> Sprite:
    """The same one is given again until its file changes."""
    note_read(Path(path))
    return _read(Path(path), crop, stamp_of(Path(path)))


@lru_cache(8)
def _read(path: Path, crop: Box | None, _: Stamp) -> Sprite:
    sheet = read_picture(path)
    with blame(path):
        picture = sheet.cropped(crop)
        check_sprite_size(picture.width, picture.height)
        guess = guess_rule(sheet)
        mask = make_mask(picture, guess.rule, False, "air")
        # A crate is opaque all over, and neither its frame nor its paint is a background.
        is_blank = guess.rule.kind == "dark" and not mask.solid.any()
        is_a_key = guess.rule == SolidRule("key", (MAGENTA,))
        if is_blank or (
            sheet.image.has_transparency_data and guess.rule.kind != "alpha" and not is_a_key
        ):
            mask = make_mask(picture, SolidRule("alpha", (HALF,)), False, "air")
        return Sprite(mask, picture)
