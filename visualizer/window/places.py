"""The two places, Terrain and Platformer, and the row of tools in each."""

from functools import partial

from imgui_bundle import imgui

from visualizer.window import widgets
from visualizer.window.commands import COMMANDS
from visualizer.window.ui import Ui
from visualizer.workspace.modes.registry import PLACES

_TAB_WIDTH = 120
_SUMMARIES = {
    "Terrain": "Normals and bounces on any PNG",
    "Platformer": "The phases of a tick, and the bugs in your own game",
}


def place_tabs(ui: Ui) -> None:
    workspace = ui.workspace
    centred = (imgui.get_window_width() - _TAB_WIDTH * len(PLACES)) / 2
    left = max(centred, imgui.get_cursor_pos_x() + 12)
    for index, place in enumerate(PLACES):
        imgui.set_cursor_pos((left + index * _TAB_WIDTH, 5))
        go, is_here = partial(workspace.go_to_place, place), place == workspace.mode.place_name
        widgets.button(ui, place, go, _SUMMARIES[place], lit=is_here, width=_TAB_WIDTH - 2)


def tool_row(ui: Ui) -> None:
    workspace = ui.workspace
    modes = {
        kind.tool_name: workspace.modes[kind.name] for kind in PLACES[workspace.mode.place_name]
    }
    tips = {name: f"{mode.summary} ({COMMANDS[mode.name].keys})" for name, mode in modes.items()}
    widgets.segments(
        ui, workspace.mode.tool_name, tips, lambda to: workspace.set_mode(modes[to].name)
    )
    imgui.dummy((0, 2))
