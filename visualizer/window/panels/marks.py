"""The words of the author's labels, while they are being placed."""

from functools import partial

from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core.limits import Range
from visualizer.window import widgets
from visualizer.window.ui import Ui


def text_size_slider(ui: Ui) -> None:
    preferences, tip = ui.workspace.preferences, "Of labels and captions, in pixels"
    size, usual = preferences.text_size, Range(10, 24)
    widgets.slider(ui, "Text size", size, usual, preferences.set_text_size, tip, 1)


def marks_panel(ui: Ui) -> None:
    tool, marks = ui.workspace.marking, ui.workspace.canvas.marks
    if not tool.is_on:
        return
    widgets.heading(ui, "Labels and arrows")
    widgets.note(ui, "Click to add a label. Drag from where it should stand to what it points at.")
    for index, mark in enumerate(list(marks)):
        if tool.to_name == index:
            imgui.set_keyboard_focus_here()
            tool.to_name = None
        imgui.set_next_item_width(-36)
        widgets.field(ui, f"#Label {index + 1}", mark.text, partial(tool.set_text, index))
        imgui.same_line(spacing=3)
        remove = partial(tool.remove, index)
        widgets.wide_button(ui, f"Remove {index + 1}", remove, "Remove", face=icons.ICON_FA_XMARK)
    text_size_slider(ui)
    widgets.wide_button(ui, "Done", partial(_finish, ui), lit=True)


def _finish(ui: Ui) -> None:
    ui.workspace.marking.is_on = False
    ui.show_export, ui.returns_to_export = ui.returns_to_export, False
