"""Changing what is solid in the open image, and which part of it is used."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec
from visualizer.formats.open_options import OpenOptions, cell_box
from visualizer.workspace.open_image import OpenImage
from visualizer.workspace.session import Session

CELL, SOLID, AIR = "cell", "solid", "air"


class MaskEditor:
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
        return is_toss_up and not self.options.invert and not self.is_rule_accepted

    def choose_rule(self, kind: str) -> None:
        """A rule that needs a colour starts from the corner pixel, and arms the eyedropper."""
        self.apply(self._session.image.options_for(kind))
        self.picking = {"key": AIR, "colour": SOLID, "index": SOLID}.get(kind)

    def crop_to(self, view: Box) -> None:
        """`view` is in the coordinates of the part now shown."""
        image = self._session.image
        if seen := view.overlap(image.picture.bounds):
            corner = image.options.crop.origin if image.options.crop else Vec(0, 0)
            self.change(
                crop=Box(
                    *map(round, seen.moved(corner).origin), *(max(1, int(s)) for s in seen.size)
                )
            )

    def set_grid(self, size: Vec) -> None:
        self.grid = Vec(*map(round, limits.vector("the grid", size, limits.TILE_SIZE)))

    def start_picking_a_cell(self) -> None:
        self.change(crop=None)
        self.picking = CELL

    def next_cell(self, by: int) -> None:
        """In reading order, round and round."""
        sheet, crop = self._session.image.sheet, self.options.crop
        columns, rows = (
            max(1, int(sheet.width // self.grid.x)),
            max(1, int(sheet.height // self.grid.y)),
        )
        index = crop.top // self.grid.y * columns + crop.left // self.grid.x + by if crop else 0
        row, column = divmod(index % (columns * rows), columns)
        self._crop_to_cell(Vec(column, row))

    def pick(self, at: Vec, add: bool) -> None:
        image, kind = self._session.image, self.picking
        if kind is None or not image.mask.covers(*at.pixel):
            return
        if kind == CELL:
            self._crop_to_cell(Vec(at.x // self.grid.x, at.y // self.grid.y))
        else:
            self.apply(image.options_marking(at.pixel, kind == SOLID, add))
        self.picking = kind if add and kind != CELL else None

    def _crop_to_cell(self, cell: Vec) -> None:
        self.change(crop=cell_box(cell, self.grid).overlap(self._session.image.sheet.bounds))
