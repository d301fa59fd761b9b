"""Changing the open image: painting its pixels, and saying which of them are solid."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import ZERO, Box, Region, Vec
from visualizer.core.saving import save_document
from visualizer.core.text import count
from visualizer.figures.draw.encoders import png_bytes
from visualizer.platformer.options import OpenOptions, cell_after, cell_box
from visualizer.platformer.scenes.level import LevelOptions
from visualizer.terrain.masks.mask import cleaned
from visualizer.terrain.masks.painting import Ink, inks_of, saveable, stroke
from visualizer.terrain.masks.picture import Bits, Picture
from visualizer.terrain.masks.rules import SolidRule, guess_rule
from visualizer.workspace.modes.mode import Pointer
from visualizer.workspace.session import Session
from visualizer.workspace.sources import OpenImage

BRUSH_TOOLS = {
    "off": "A click does what the mode does",
    "add": "Drag to add solid. Shift digs.",
    "dig": "Drag to dig. Shift adds.",
}
_MOST_UNDOS = 200
CELL, SOLID, AIR = "cell", "solid", "air"


class _Patch(NamedTuple):
    """Some pixels of the sheet, as they were before an edit."""

    region: Region
    where: Bits
    pixels: Picture


class TerrainEditor:
    def __init__(self, session: Session, changed: Callable[[bool], None]) -> None:
        """`changed` is told whether the edit is finished."""
        self._session, self._changed = session, changed
        self.tool, self.radius, self.speck_pixels = "off", 8.0, 12
        self._brush_at: Vec | None = None
        self.forget()

    def forget(self) -> None:
        """Another image was opened."""
        self.tool = "off"
        self.saved_path: Path | None = None
        """Where the user has chosen to save, which may be written again unasked."""
        self._written = b""
        self._undo: list[list[_Patch]] = []
        self._redo: list[list[_Patch]] = []
        self._edit: list[_Patch] = []
        self._saved_edit: object = None
        self._was_on_disk = False
        """As it stood before the edits that are unsaved."""
        self._sheet: Picture | None = None
        self._inks: tuple[SolidRule | None, dict[bool, Ink]] = None, {}

    @property
    def is_unsaved(self) -> bool:
        return self.last_edit is not self._saved_edit

    @property
    def last_edit(self) -> list[_Patch] | None:
        return self._undo[-1] if self._undo else None

    @property
    def revision(self) -> tuple[object, object]:
        """The last edit, and how far it has got."""
        return self.last_edit, (len(self.last_edit or ()), self._session.image.options)

    def mark_unsaved(self) -> None:
        self._saved_edit = object()

    def has_painted(self, image: OpenImage) -> bool:
        """If so, its pixels may change again while another thread reads them."""
        return image.sheet is self._sheet

    def choose(self, tool: str) -> None:
        if tool != "off":
            self._ready()
        self.tool = tool

    def set_radius(self, radius: float) -> None:
        self.radius = limits.BRUSH.check("the brush's radius", radius)

    def set_speck_pixels(self, pixels: float) -> None:
        self.speck_pixels = int(limits.SPECK_PIXELS.check("the size of a speck", pixels))

    # Edits

    def press(self, pointer: Pointer) -> None:
        self._edit, self._brush_at = [], pointer.at
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        start, self._brush_at = self._brush_at or pointer.at, pointer.at
        if covered := stroke(start, pointer.at, self.radius, self._session.image.mask.bounds):
            self._paint(*covered, is_solid=(self.tool == "add") != pointer.shift)
            self._changed(False)

    def release(self) -> None:
        self._changed(True)

    def blast(self, at: Vec, radius: float) -> None:
        self._edit = []
        if covered := stroke(at, at, radius, self._session.image.mask.bounds):
            self._paint(*covered, is_solid=False)
            self._changed(True)

    def clean(self) -> None:
        mask, self._edit = self._ready().mask, []
        wanted = cleaned(mask.solid, self.speck_pixels, mask.outside)
        differs = wanted != mask.solid
        for is_solid in (True, False):
            self._paint((0, 0, mask.width, mask.height), differs & (wanted == is_solid), is_solid)
        self._changed(True)
        total, size = int(differs.sum()), count(self.speck_pixels, "pixel")
        none = f"There is no speck or hole of fewer than {size}."
        self._session.notices.post(f"Cleaned {count(total, 'pixel')}." if total else none)

    def undo(self) -> None:
        self._shift(self._undo, self._redo)

    def redo(self) -> None:
        self._shift(self._redo, self._undo)

    def forget_redo(self) -> None:
        self._redo = []

    def can_come_to(self, edit: object) -> bool:
        return edit is self.last_edit or any(edit is each for each in self._redo)

    def _shift(self, source: list[list[_Patch]], target: list[list[_Patch]]) -> None:
        if source:
            edit, self._edit = source.pop(), []
            edit[:] = [self._swap(patch) for patch in reversed(edit)]
            target.append(edit)
            if self._was_on_disk and not self.is_unsaved:
                self._session.opened_image = replace(self._session.image, is_on_disk=True)
            self._changed(True)

    def _paint(self, region: Region, covered: Bits, is_solid: bool) -> None:
        image = self._ready()
        where = covered & (image.mask.region(region) != is_solid)
        if not where.any():
            return
        ink = self._inks[1][is_solid != image.options.invert]
        fill = Picture(Image.new(image.sheet.image.mode, where.shape[::-1], ink), image.sheet.table)
        if not self._edit:
            self._undo, self._redo = [*self._undo[-_MOST_UNDOS:], self._edit], []
        self._edit.append(self._swap(_Patch(_moved(region, _corner_of(image)), where, fill)))

    def _swap(self, patch: _Patch) -> _Patch:
        """Put these pixels in the sheet, and return those that were there."""
        image, (region, where, pixels) = self._session.image, patch
        self._was_on_disk |= image.is_on_disk
        sheet = image.sheet.image
        old = _Patch(region, where, Picture(sheet.crop(region), image.sheet.table))
        new = pixels.image if pixels.image.mode == sheet.mode else pixels.rgba_image()
        stencil = Image.fromarray(where)
        sheet.paste(new, region, stencil)
        local = _moved(region, -_corner_of(image))
        if image.picture is not image.sheet:
            image.picture.image.paste(new, local, stencil)
        solid = image.rule.solid_pixels(Picture(new, image.sheet.table)) != image.options.invert
        total = image.solid_pixels + image.mask.paint(local, where, solid)
        self._session.opened_image = replace(image, solid_pixels=total, is_on_disk=False)
        return old

    def _ready(self) -> OpenImage:
        """With a sheet of our own, which can hold both solid and air. It is copied only once."""
        image = self._session.image
        if image.sheet is self._sheet and self._inks[0] == image.rule:
            return image
        sheet = image.sheet
        if sheet is not self._sheet:
            sheet = Picture(sheet.image.copy(), sheet.table, None, sheet.notes)
        if len(inks := inks_of(sheet, image.rule)) < 2 and image.rule.kind != "index":
            sheet = Picture(sheet.rgba_image().copy(), None, None, sheet.notes)
            inks = inks_of(sheet, image.rule)
        if len(inks) < 2:
            raise InputError(f"Under {image.rule}, this image has no colour to paint with.")
        self._sheet, self._inks = sheet, (image.rule, inks)
        if sheet is not image.sheet:
            self._session.opened_image = image.with_sheet(sheet)
        return self._session.image

    # Saving

    def as_saved(self) -> Image.Image:
        """What `--clean` took out of the mask is painted out of the picture too."""
        image = self._ready() if self._session.image.options.clean else self._session.image
        sheet = replace(image.sheet, image=image.sheet.image.copy())
        if image.options.clean:
            wanted = image.mask.solid != image.options.invert
            differs = image.rule.solid_pixels(image.picture) != wanted
            region = _moved((0, 0, image.mask.width, image.mask.height), _corner_of(image))
            for verdict, ink in self._inks[1].items():
                sheet.image.paste(ink, region, Image.fromarray(differs & (wanted == verdict)))
        return saveable(sheet)

    def save(self, path: Path) -> tuple[OpenImage, Path | None]:
        """The whole sheet. Returns it as saved, and the copy of a file that was kept."""
        if path.suffix.lower() != ".png":
            raise InputError(f"{path.name}: the terrain is saved as a PNG, so end its name in .png")
        data = png_bytes(self.as_saved())
        copy, self._written = save_document(path, data, self._written), data
        image = self._session.image
        self.saved_path, self._saved_edit = path, self.last_edit
        is_guessed_alike = guess_rule(image.sheet).rule == image.rule
        solid = image.options.solid if is_guessed_alike else image.rule
        options = replace(image.options, solid=solid, level=LevelOptions())
        return replace(image, path=path, options=options, is_on_disk=True), copy


def _corner_of(image: OpenImage) -> Vec:
    return image.options.crop.origin if image.options.crop else ZERO


def _moved(region: Region, by: Vec) -> Region:
    (left, top, right, bottom), (x, y) = region, map(round, by)
    return left + x, top + y, right + x, bottom + y


class MaskEditor:
    """Changing what is solid in the open image, and which part of it is used."""

    def __init__(self, session: Session, show: Callable[[OpenImage], None]) -> None:
        self._session, self._show = session, show
        self.options = OpenOptions()
        """What was last asked for; a large image takes a moment to catch up."""
        self.picking: str | None = None
        """What the next click picks: a CELL, or a colour that is SOLID or AIR."""
        self.is_rule_accepted = False
        self.grid = Vec(32, 32)
        """The size of a sprite sheet's cells."""

    def apply(self, options: OpenOptions) -> None:
        session, image = self._session, self._session.image

        def work(_: object) -> OpenImage:
            return OpenImage.of(image.path, image.sheet, options, image.is_on_disk)

        def failed(error: InputError) -> None:
            self.options = session.image.options
            session.notices.post(str(error), is_error=True)

        self.options = options
        session.jobs.start("mask", "Applying the rule", work, self._show, failed)

    def change(self, **changes: Any) -> None:
        self.apply(replace(self.options, **changes))

    @property
    def is_in_doubt(self) -> bool:
        """Whether to ask the user if `auto` has it the right way round."""
        is_toss_up = self._session.image.choice.is_toss_up
        return is_toss_up and not self.is_rule_accepted

    def choose_rule(self, kind: str) -> None:
        """A rule that needs a colour starts from the corner pixel, and arms the eyedropper."""
        self.apply(replace(self._session.image.options_for(kind), invert=False))
        self.picking = {"key": AIR, "colour": SOLID, "index": SOLID}.get(kind)

    def crop_to(self, view: Box) -> None:
        """`view` is in the coordinates of the part now shown."""
        image = self._session.image
        if seen := view.overlap(image.picture.bounds):
            corner = (seen.origin + _corner_of(image)).rounded()
            self.change(crop=Box(*corner, *(max(1, int(side)) for side in seen.size)))

    def set_grid(self, size: Vec) -> None:
        self.grid = Vec(*map(round, limits.vector("the grid", size, limits.TILE_SIZE)))

    def start_picking_a_cell(self) -> None:
        self.change(crop=None)
        self.picking = CELL

    def next_cell(self, by: int) -> None:
        sheet, crop = self._session.image.sheet.bounds, self.options.crop
        self._crop_to_cell(cell_after(crop or sheet, by if crop else 0, self.grid, sheet.size))

    def pick(self, at: Vec, add: bool) -> None:
        image, kind = self._session.image, self.picking
        if kind is None or not image.mask.covers(*at.pixel):
            return
        if kind == CELL:
            self._crop_to_cell(cell_box(Vec(at.x // self.grid.x, at.y // self.grid.y), self.grid))
        else:
            self.apply(image.options_marking(at.pixel, kind == SOLID, add))
        self.picking = kind if add and kind != CELL else None

    def _crop_to_cell(self, cell: Box) -> None:
        self.change(crop=cell.overlap(self._session.image.sheet.bounds))
