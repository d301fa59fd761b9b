"""An image as the user has it open: its art, the rule applied to it, and the mask that gives."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike
from visualizer.formats.mask_files import masked, read_sheet
from visualizer.formats.open_options import OpenOptions
from visualizer.masks.mask import Mask
from visualizer.masks.picture import Picture
from visualizer.masks.rules import HALF, THRESHOLD_KINDS, SolidRule


@dataclass(frozen=True, eq=False)
class OpenImage:
    path: Path
    sheet: Picture
    """Before any crop."""
    options: OpenOptions
    picture: Picture
    rule: SolidRule
    reason: str
    mask: Mask
    solid_share: float
    warning: str | None
    is_on_disk: bool = True
    """False for one made from a scene with unsaved changes."""

    @staticmethod
    def read(path: PathLike, options: OpenOptions) -> OpenImage:
        sheet = read_sheet(path, options.level)
        with blame(path):
            return OpenImage.of(Path(path).absolute(), sheet, options)

    @staticmethod
    def of(path: Path, sheet: Picture, options: OpenOptions, is_on_disk: bool = True) -> OpenImage:
        picture, rule, reason, mask = masked(sheet, options)
        share = mask.solid_pixels / mask.solid.size
        return OpenImage(
            path, sheet, options, picture, rule, reason, mask, share, mask.warning(), is_on_disk
        )

    def options_for(
        self, kind: str, pixel: tuple[int, int] = (0, 0), add: bool = False
    ) -> OpenOptions:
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
