"""An image as the user has it open: its art, the rule applied to it, and the mask that gives."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike
from visualizer.masks.decode import read_picture
from visualizer.masks.guess import guess_rule
from visualizer.masks.mask import Mask, make_mask
from visualizer.masks.picture import Picture
from visualizer.masks.rules import HALF, THRESHOLD_KINDS, SolidRule


@dataclass(frozen=True)
class MaskOptions:
    solid: SolidRule = SolidRule()
    invert: bool = False
    outside: str = "air"


@dataclass(frozen=True, eq=False)
class OpenImage:
    path: Path
    picture: Picture
    options: MaskOptions
    rule: SolidRule
    """The rule in force, which is never `auto`."""
    reason: str
    """Why `auto` chose it."""
    mask: Mask
    solid_share: float
    warning: str | None

    @staticmethod
    def read(path: PathLike, options: MaskOptions) -> OpenImage:
        picture = read_picture(path)
        with blame(path):
            return OpenImage.of(Path(path).absolute(), picture, options)

    @staticmethod
    def of(path: Path, picture: Picture, options: MaskOptions) -> OpenImage:
        rule, reason = guess_rule(picture) if options.solid.kind == "auto" else (options.solid, "")
        mask = make_mask(picture, rule, options.invert, options.outside)
        share = mask.solid_pixels / mask.solid.size
        return OpenImage(path, picture, options, rule, reason, mask, share, mask.warning())

    def options_for(
        self, kind: str, pixel: tuple[int, int] = (0, 0), add: bool = False
    ) -> MaskOptions:
        """Our options with a rule of this kind, which takes any colour it needs from `pixel`."""
        values: tuple[int, ...] = ()
        if kind in THRESHOLD_KINDS:
            values = (HALF,)
        elif kind == "index":
            if not self.picture.has_palette:
                raise InputError("The index rule needs a palette, and this image has none.")
            values = (self.picture.index_at(*pixel),)
        elif kind != "auto":
            values = (int.from_bytes(bytes(self.picture.colour_at(*pixel)[:3]), "big"),)
        if add and kind == self.rule.kind and kind in ("colour", "index"):
            values = tuple(sorted(set(values) ^ set(self.rule.values))) or values
        return replace(self.options, solid=SolidRule(kind, values))
