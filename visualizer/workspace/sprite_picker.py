"""Choosing the sprite that the probe and the ball share."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec
from visualizer.core.limits import Range
from visualizer.core.samples import is_sample
from visualizer.platformer.options import cell_box
from visualizer.terrain.masks.outline import nearest_outline_point
from visualizer.terrain.masks.picture import read_picture
from visualizer.terrain.masks.sprite import read_sprite
from visualizer.workspace.settings import SpriteChoice
from visualizer.workspace.sources import OpenImage

if TYPE_CHECKING:
    from visualizer.workspace.workspace import Workspace

_MOST_EMPTY_CELLS = 40


class SpritePicker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._sheet = Vec(1, 1)
        self.question: tuple[Path, Callable[[], object]] | None = None
        """A small image that was opened, and what would make it the terrain."""

    @property
    def choice(self) -> SpriteChoice:
        settings = self._workspace.mode.settings
        return settings if isinstance(settings, SpriteChoice) else self._workspace.probe.settings

    def could_be_one(self, image: OpenImage) -> bool:
        """Whether to ask. A user who has only just come wants their image as the terrain."""
        workspace, terrain = self._workspace, self._workspace.session.opened_image
        if (
            terrain is None
            or is_sample(image.path)
            or not isinstance(workspace.mode.settings, SpriteChoice)
        ):
            return False
        is_small = (
            2 * image.mask.width <= terrain.mask.width
            and 2 * image.mask.height <= terrain.mask.height
        )
        is_under_way = (
            workspace.mode is not workspace.probe
            or self.choice.shape
            or not is_sample(terrain.path)
        )
        return bool(is_small and is_under_way) and max(image.mask.bounds.size) <= limits.SPRITE_SIDE

    def use(self, path: Path | None) -> None:
        """Of a sheet that is too large to be one sprite, it takes the first cell."""
        self._sheet, crop = read_picture(path).bounds.size if path else Vec(1, 1), None
        if max(self._sheet) > limits.SPRITE_SIDE:
            side = min(*self._sheet, 64)
            crop = self._first_filled(path, Box(0, 0, side, side), 0, 1)
            self._workspace.notices.post("That is too large for one sprite, so set its Cell size.")
        self._change(path, crop)
        workspace = self._workspace
        if not isinstance(workspace.mode.settings, SpriteChoice):
            workspace.set_mode(workspace.probe.name)
        if path and workspace.mode is workspace.probe:
            at = workspace.probe.settings.at or workspace.canvas.camera(workspace.mode).centre
            ground = nearest_outline_point(workspace.session.image.mask, at) or at
            workspace.probe.slide(ground - Vec(0, read_sprite(path, crop).size.y * 0.3), False)

    def set_cell_size(self, size: Vec) -> None:
        size = limits.vector("the cell size", size, Range(1, limits.SPRITE_SIDE))
        self._change(
            self.choice.shape, self._first_filled(self.choice.shape, Box(0, 0, *size), 0, 1)
        )

    def next_cell(self, by: int) -> None:
        if crop := self.choice.shape_crop:
            self._change(self.choice.shape, self._first_filled(self.choice.shape, crop, by, by))

    def _first_filled(self, path: Path | None, crop: Box, skip: int, way: int) -> Box:
        """A sheet often has empty cells."""
        columns, rows = (
            max(1, int(whole // part)) for whole, part in zip(self._sheet, crop.size, strict=True)
        )
        index = int(crop.top // crop.height * columns + crop.left // crop.width) + skip
        for tried in range(min(columns * rows, _MOST_EMPTY_CELLS)):
            row, column = divmod((index + tried * way) % (columns * rows), columns)
            with suppress(InputError):
                read_sprite(path or "", cell := cell_box(Vec(column, row), crop.size))
                return cell
        return crop

    def _change(self, path: Path | None, crop: Box | None) -> None:
        if path:
            read_sprite(path, crop)  # If it is bad, the last one stays.
        for mode in self._workspace.modes.values():
            if isinstance(mode.settings, SpriteChoice):
                mode.settings = replace(mode.settings, shape=path, shape_crop=crop)
        self._workspace.mode.refresh()
