"""A sprite: a small mask that moves over a large one, and does not turn. Also reading one."""

import math
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import FileStamp, PathLike, note_read, stamp_of
from visualizer.core.geometry import Box, Vec
from visualizer.terrain.masks.mask import Mask, make_mask
from visualizer.terrain.masks.picture import Bits, Picture, read_picture
from visualizer.terrain.masks.rules import HALF, MAGENTA, SolidRule, guess_rule


class Sprite:
    """Its place is the centre of its image, whichever of its pixels are solid."""

    def __init__(self, mask: Mask, picture: Picture | None = None) -> None:
        check_sprite_size(mask.width, mask.height)
        if not mask.solid.any():
            raise InputError("the sprite has no solid pixel, so it could touch nothing")
        self.mask, self.picture, self.size = mask, picture, Vec(mask.width, mask.height)

    @property
    def reach(self) -> float:
        """From its centre to a corner."""
        return self.size.length / 2

    @cached_property
    def core(self) -> Vec:
        """From its centre, which may be hollow, to the middle of the nearest solid pixel."""
        offsets = np.argwhere(self.mask.solid)[:, ::-1] + 0.5 - self.size * 0.5
        return Vec(*offsets[np.hypot(*offsets.T).argmin()].tolist())

    def box_at(self, centre: Vec) -> Box:
        return Box(*centre - self.size * 0.5, *self.size)

    def pixel_corner(self, centre: Vec) -> tuple[int, int]:
        """Of its image, at the nearest whole pixel, which is where a game compares two masks."""
        left, top = self.box_at(centre).origin
        return math.floor(left + 0.5), math.floor(top + 0.5)

    def overlap(self, terrain: Mask, left: int, top: int) -> Bits:
        """Those of its pixels that are in solid, with its corner on that pixel."""
        region = left, top, left + self.mask.width, top + self.mask.height
        return terrain.region(region) & self.mask.solid


def check_sprite_size(width: int, height: int) -> None:
    if max(width, height) > limits.SPRITE_SIDE:
        raise InputError(
            f"the sprite is {width}x{height}, and the limit is {limits.SPRITE_SIDE} on a side. "
            "If it is a sheet, choose one cell of it"
        )


def as_sprite(shape: Mask | Sprite | None) -> Sprite | None:
    return Sprite(shape) if isinstance(shape, Mask) else shape


def read_sprite(path: PathLike, crop: Box | None = None) -> Sprite:
    """The same one is given again until its file changes."""
    note_read(Path(path))
    return _read(Path(path), crop, stamp_of(Path(path)))


@lru_cache(8)
def _read(path: Path, crop: Box | None, _: FileStamp) -> Sprite:
    sheet = read_picture(path)
    with blame(path):
        picture = sheet.cropped(crop)
        check_sprite_size(picture.width, picture.height)
        guess = guess_rule(sheet)
        mask = make_mask(picture, guess.rule, False, "air")
        # A crate is opaque all over, and neither its frame nor its paint is a background.
        is_blank = guess.rule.kind == "dark" and not mask.solid.any()
        is_a_key = guess.rule == SolidRule("key", (MAGENTA,))
        ignores_alpha = sheet.image.has_transparency_data and guess.rule.kind != "alpha"
        if is_blank or (ignores_alpha and not is_a_key):
            mask = make_mask(picture, SolidRule("alpha", (HALF,)), False, "air")
        return Sprite(mask, picture)
