"""Choosing the sprite that the probe and the ball share."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec
from visualizer.core.limits import Range
from visualizer.core.samples import is_sample
from visualizer.platformer.options import cell_after
from visualizer.terrain.masks.outline import nearest_outline_point
from visualizer.terrain.masks.picture import read_picture
from visualizer.terrain.masks.sprite import read_sprite
from visualizer.workspace.settings import SpriteChoice
from visualizer.workspace.sources import OpenImage
from visualizer.workspace.workspace import Workspace

_MOST_EMPTY_CELLS = 40


def chosen(workspace: Workspace) -> SpriteChoice:
    settings = workspace.mode.settings
    return settings if isinstance(settings, SpriteChoice) else workspace.probe.settings


def could_be_one(workspace: Workspace, image: OpenImage) -> bool:
    """Whether to ask. A user who has only just come wants their image as the terrain."""
    terrain, settings = workspace.session.opened_image, workspace.mode.settings
    if terrain is None or is_sample(image.path) or not isinstance(settings, SpriteChoice):
        return False
    size, room = image.mask.bounds.size, terrain.mask.bounds.size * 0.5
    is_small = size.x <= room.x and size.y <= room.y and max(size) <= limits.SPRITE_SIDE
    is_new = workspace.mode is workspace.probe and not settings.shape and is_sample(terrain.path)
    return is_small and not is_new


def use(workspace: Workspace, path: Path | None) -> None:
    """Of a sheet that is too large to be one sprite, it takes the first cell."""
    crop = None
    if path and max(sheet := read_picture(path).bounds.size) > limits.SPRITE_SIDE:
        crop = _first_filled(path, Box(0, 0, min(*sheet, 64), min(*sheet, 64)), 0, 1)
        workspace.notices.post("That is too large for one sprite, so set its Cell size.")
    _change(workspace, path, crop)
    if not isinstance(workspace.mode.settings, SpriteChoice):
        workspace.set_mode(workspace.probe.name)
    if path and workspace.mode is workspace.probe:
        at = workspace.probe.settings.at or workspace.canvas.camera(workspace.mode).centre
        ground = nearest_outline_point(workspace.session.image.mask, at) or at
        workspace.probe.slide(ground - Vec(0, read_sprite(path, crop).size.y * 0.3), False)


def set_cell_size(workspace: Workspace, size: Vec) -> None:
    size = limits.vector("the cell size", size, Range(1, limits.SPRITE_SIDE))
    if path := chosen(workspace).shape:
        _change(workspace, path, _first_filled(path, Box(0, 0, *size), 0, 1))


def next_cell(workspace: Workspace, by: int) -> None:
    if (path := chosen(workspace).shape) and (crop := chosen(workspace).shape_crop):
        _change(workspace, path, _first_filled(path, crop, by, by))


def _first_filled(path: Path, crop: Box, skip: int, way: int) -> Box:
    """A sheet often has empty cells."""
    sheet = read_picture(path).bounds.size
    for tried in range(_MOST_EMPTY_CELLS):
        with suppress(InputError):
            read_sprite(path, cell := cell_after(crop, skip + tried * way, crop.size, sheet))
            return cell
    return crop


def _change(workspace: Workspace, path: Path | None, crop: Box | None) -> None:
    if path:
        read_sprite(path, crop)  # If it is bad, the last one stays.
    for mode in workspace.modes.values():
        if isinstance(mode.settings, SpriteChoice):
            mode.settings = replace(mode.settings, shape=path, shape_crop=crop)
    workspace.mode.refresh()
