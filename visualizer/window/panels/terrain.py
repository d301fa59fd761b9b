"""The brush, cleaning, and saving the changed image."""

from functools import partial

from visualizer.core.limits import Range
from visualizer.window import widgets
from visualizer.window.commands import save_work
from visualizer.window.panels import common
from visualizer.window.ui import Ui
from visualizer.workspace.terrain_editor import BRUSH_TOOLS


def terrain_tools(ui: Ui) -> None:
    terrain = ui.workspace.terrain
    widgets.segments(ui, terrain.tool, BRUSH_TOOLS, terrain.choose)
    tip = "Its radius, in pixels"
    widgets.slider(
        ui, "Brush", terrain.radius, Range(0.5, 64), terrain.set_radius, tip, 1, True, " px"
    )
    size, tip = terrain.speck_pixels, "Clean takes specks and holes of fewer pixels than this"
    widgets.slider(ui, "Specks", size, Range(2, 200), terrain.set_speck_pixels, tip, 0, True)
    common.undo_buttons(ui)
    widgets.wide_button(ui, "Clean specks", terrain.clean, tip)
    tip = "With its art, under a name that you choose"
    widgets.wide_button(ui, "Save as PNG", partial(save_work, ui, ask=True), tip)
