"""Choosing a sprite in the place of a point or a ball."""

from functools import partial

from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core.samples import is_sample, sample_sprites
from visualizer.window import widgets
from visualizer.window.commands import IMAGES, usual_folder
from visualizer.window.ui import FileRequest, Ui

_OWN = "My own sprite…"


def shape_picker(ui: Ui, plain: str) -> None:
    """`plain` is what the tool uses when there is no sprite."""
    sprites = ui.workspace.sprites
    path, crop = sprites.choice.shape, sprites.choice.shape_crop
    files = {each.name: each for each in (*sample_sprites(), *filter(None, [path]))}

    def choose(name: str) -> None:
        if name == _OWN:
            ui.file_request = FileRequest("Choose a sprite", IMAGES, sprites.use, usual_folder(ui))
        else:
            sprites.use(files.get(name))

    tip = "The solid pixels of a second image can be the body. You can also drop one on the window."
    widgets.picker(ui, "Shape", path.name if path else plain, [plain, *files, _OWN], choose, tip)
    if path is None or is_sample(path):
        return
    tip = "If the image is a sheet: the width and height of one cell"
    widgets.pair_field(
        ui, "Cell size", crop.size if crop else None, sprites.set_cell_size, tip, "only for a sheet"
    )
    if crop:
        widgets.label(ui, "Cell")
        for name, by, face in (
            ("Previous sprite", -1, icons.ICON_FA_ANGLE_LEFT),
            ("Next sprite", 1, icons.ICON_FA_ANGLE_RIGHT),
        ):
            widgets.button(ui, name, partial(sprites.next_cell, by), name, face, width=40)
            imgui.same_line(spacing=3)
        imgui.new_line()
