"""The panel that lists the keys and the mouse."""

from imgui_bundle import imgui

from visualizer.window import widgets
from visualizer.window.commands import COMMANDS, GESTURES, STEERING
from visualizer.window.ui import Ui

_SOURCES = (
    "The two detectors come from Pixelthief's article on the surface normals of a collision mask.",
    "A scene's phases come from SuperTux's wiki. The rule set named article follows that page.",
)


def help_panel(ui: Ui) -> None:
    if not ui.show_help:
        return
    screen = imgui.get_io().display_size
    imgui.set_next_window_pos((screen.x / 2, screen.y / 2), imgui.Cond_.appearing, (0.5, 0.5))
    imgui.set_next_window_size_constraints((0, 0), (screen.x - 24, screen.y - 24))
    flags = imgui.WindowFlags_.always_auto_resize | imgui.WindowFlags_.no_collapse
    ui.show_help = bool(imgui.begin("Keys and mouse", True, flags)[1])
    _table(ui, "Mouse", list(GESTURES.items()), columns=1)
    keys = [(command.keys_shown, command.title) for command in COMMANDS.values()]
    _table(ui, "Keys", keys, columns=4 if screen.x >= 1000 else 3)
    steering = [
        (" or ".join(keys), str(button.name).capitalize()) for button, keys in STEERING.items()
    ]
    _table(ui, "While a scene with a player runs", steering, columns=3)
    widgets.heading(ui, "Sources")
    for source in _SOURCES:
        widgets.text(source, ui.theme.muted, wrap=False)
    imgui.end()


def _table(ui: Ui, title: str, entries: list[tuple[str, str]], columns: int) -> None:
    widgets.heading(ui, title)
    if imgui.begin_table(title, 2 * columns, imgui.TableFlags_.sizing_fixed_fit):
        rows = -(-len(entries) // columns)
        for row in range(rows):
            imgui.table_next_row()
            for keys, action in entries[row::rows]:
                imgui.table_next_column()
                widgets.text(keys + "  ", ui.theme.left, wrap=False)
                imgui.table_next_column()
                widgets.text(action + "   ", wrap=False)
        imgui.end_table()
