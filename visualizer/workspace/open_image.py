"""An image as the user has it open: its art, the rule applied to it, and the mask that gives."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike
from visualizer.formats.mask_files import masked, read_sheet
from visualizer.formats.open_options import OpenOptions
from visualizer.masks.guess import RuleGuess
from visualizer.masks.mask import Mask, no_surface_warning
from visualizer.masks.picture import Picture
from visualizer.masks.rules import HALF, THRESHOLD_KINDS, SolidRule


@dataclass(frozen=True, eq=False)
class OpenImage:
    path: Path
    sheet: Picture
    """Before any crop."""
    options: OpenOptions
    picture: Picture
    choice: RuleGuess
    mask: Mask
    solid_pixels: int
    is_on_disk: bool = True
    """False for one that was painted, or made from a scene with unsaved changes."""

    @staticmethod
    def read(path: PathLike, options: OpenOptions) -> OpenImage:
        sheet = read_sheet(path, options.level)
        with blame(path):
            return OpenImage.of(Path(path).absolute(), sheet, options)

    @staticmethod
    def of(path: Path, sheet: Picture, options: OpenOptions, is_on_disk: bool = True) -> OpenImage:
        picture, choice, mask = masked(sheet, options)
        return OpenImage(path, sheet, options, picture, choice, mask, mask.solid_pixels, is_on_disk)

    def with_sheet(self, sheet: Picture) -> OpenImage:
        """On a copy of our sheet, with a mask of its own, so that painting one spares the other."""
        mask = Mask(self.mask.solid.copy(), outside=self.mask.outside, rule=self.mask.rule)
        mask.notes = self.mask.notes
        return replace(self, sheet=sheet, picture=sheet.cropped(self.options.crop), mask=mask)

    @property
    def rule(self) -> SolidRule:
        return self.choice.rule

    @property
    def warning(self) -> str | None:
        return no_surface_warning(self.solid_pixels, self.mask.solid.size)

    def options_marking(self, pixel: tuple[int, int], is_solid: bool, add: bool) -> OpenOptions:
        """Options under which pixels like this one are solid, or are air."""
        red, green, blue, alpha = self.picture.colour_at(*pixel)
        is_listed = self.rule.kind in ("colour", "index") and self.options.invert != is_solid
        if alpha < HALF:
            return replace(self.options, solid=SolidRule("alpha", (HALF,)), invert=is_solid)
        if self.rule.kind in ("dark", "light") and not add:
            # A drawing in two shades has soft edges, which a single colour would leave out.
            is_dark = 0.299 * red + 0.587 * green + 0.114 * blue < self.rule.values[0]
            if self.mask.is_solid(*pixel) != is_solid:
                kind = "dark" if is_dark == is_solid else "light"
                return replace(self.options, solid=SolidRule(kind, self.rule.values), invert=False)
            return self.options
        kind = "index" if self.rule.kind == "index" else "colour"
        values = self.options_for(kind, pixel).solid.values
        if add and (is_listed or (self.rule.kind == "key" and not is_solid)):
            values = tuple(sorted(set(values) ^ set(self.rule.values))) or values
        if kind == "colour" and len(values) == 1 and not is_solid:
            return replace(self.options, solid=SolidRule("key", values), invert=False)
        return replace(self.options, solid=SolidRule(kind, values), invert=not is_solid)

    def options_for(self, kind: str, pixel: tuple[int, int] = (0, 0)) -> OpenOptions:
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
        return replace(self.options, solid=SolidRule(kind, values))
