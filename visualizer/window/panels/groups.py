"""The table of who meets whom."""

from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.figures.scene.bodies import GROUP_LOOKS
from visualizer.scenes.model.scene import GROUPS, how_they_meet
from visualizer.window import widgets
from visualizer.window.look import SMALL_SIZE, in_font
from visualizer.window.ui import Ui

_COLUMNS = {"moving": "mov", "moving-only-static": "only", "moving-static": "m-st"}
_ICONS = {
    "is blocked by": icons.ICON_FA_SQUARE,
    "pushes": icons.ICON_FA_LEFT_RIGHT,
    "touches": icons.ICON_FA_HAND_POINTER,
}


def group_table(ui: Ui) -> None:
    rules, theme = ui.workspace.scene.editor.run.history.scene.rules, ui.theme
    with in_font(ui.fonts.regular, SMALL_SIZE - 1):
        if imgui.begin_table(
            "Groups", 4, imgui.TableFlags_.sizing_fixed_fit | imgui.TableFlags_.borders_inner_h
        ):
            imgui.table_next_column()
            for mover, short in _COLUMNS.items():
                imgui.table_next_column()
                widgets.text(short, GROUP_LOOKS[mover].colour_in(theme), wrap=False)
                widgets.describe(ui, f"column {mover}", mover)
            for other in (*GROUPS, "tilemaps"):
                imgui.table_next_column()
                look = GROUP_LOOKS.get(other)
                widgets.text(other, look.colour_in(theme) if look else None, wrap=False)
                widgets.describe(ui, f"row {other}", GROUPS[other].summary if look else "")
                for mover in _COLUMNS:
                    imgui.table_next_column()
                    ways = how_they_meet(mover, other if look else "static", rules)
                    widgets.text("".join(_ICONS[way] for way in ways), wrap=False)
                    widgets.describe(
                        ui, f"{mover} {other}", f"{mover} {' and '.join(ways) or 'ignores'} {other}"
                    )
            imgui.end_table()
    legend = "   ".join(f"{icon} {way}" for way, icon in _ICONS.items())
    widgets.note(ui, f"Each column is a group that moves: {legend}")
