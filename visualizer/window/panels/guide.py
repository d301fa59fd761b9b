"""The panel's cards: unsaved work, a storyboard, the author's labels, and a first welcome."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core.limits import Range
from visualizer.core.text import number
from visualizer.tutorials.storyboard import Storyboard
from visualizer.window.commands import COMMANDS, ask_for_a_game
from visualizer.window.look import in_font, packed
from visualizer.window.ui import Ui
from visualizer.window.widgets import Action, Apply
from visualizer.workspace.recovery import Recovery


def welcome_card(ui: Ui) -> None:
    guide, workspace = ui.guide, ui.workspace
    if guide.lesson or workspace.preferences.welcomed or workspace.mode is not workspace.probe:
        return
    imgui.dummy((0, 8))
    with _card(ui, "New here?", guide.close_lesson):
        tip = "A PNG to probe. You can also drop a file on the window."
        COMMANDS["open"].button(ui, "Open my own image", tip, width=-1)
        tip = "Two minutes on how two detectors find a surface's normal"
        ui.wide_button("Start the lesson", lambda: guide.start(guide.lessons[0]), tip)
        tip = "Play your game, see the fault, and go to its line"
        ui.wide_button("Find a bug in my game", partial(_find_a_bug, ui), tip)


def _find_a_bug(ui: Ui) -> None:
    ui.workspace.set_mode("trace")
    ask_for_a_game(ui)


def unsaved_work_card(ui: Ui, recovery: Recovery) -> None:
    _, label = recovery.offers[0]
    with _card(ui, "Unsaved work", partial(recovery.offers.pop, 0), "Ask me next time"):
        ui.text(f"A window ended before your changes to {label.title} were saved.")
        ui.button("Restore", partial(recovery.restore, 0), lit=True, width=120)
        imgui.same_line(spacing=4)
        ui.wide_button("Discard them", partial(recovery.discard, 0))


@contextmanager
def _card(
    ui: Ui, title: str, close: Action, tip: str = "Close. Lessons stay in the menu."
) -> Iterator[None]:
    imgui.push_style_color(imgui.Col_.child_bg, packed(ui.theme.accent.faded(0.12)))
    imgui.push_style_var(imgui.StyleVar_.window_padding, (10, 8))
    flags = imgui.ChildFlags_.auto_resize_y | imgui.ChildFlags_.always_use_window_padding
    imgui.begin_child(f"Card {title}", (0, 0), flags)
    imgui.pop_style_var()
    imgui.pop_style_color()
    imgui.push_style_color(imgui.Col_.button, packed(ui.theme.paper))
    right = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - 26
    imgui.align_text_to_frame_padding()
    with in_font(ui.fonts.bold, 0):
        ui.text(title, wrap=False)
    imgui.same_line(right)
    ui.button("Close", close, tip, icons.ICON_FA_XMARK, width=26)
    yield
    imgui.pop_style_color()
    imgui.end_child()


def storyboard_card(ui: Ui, board: Storyboard) -> None:
    guide, figures = ui.guide, board.figures
    with _card(ui, board.title or board.path.name, guide.close_storyboard):
        outs, current = [figure.out for figure in figures], guide.figure_index
        ui.rows("Figures", len(outs), current, outs.__getitem__, guide.show_figure, 8)
        COMMANDS["add to storyboard"].button(ui, "Add this view", face="Add")
        imgui.same_line(spacing=3)
        tip = "Make the chosen figure show what the canvas shows now"
        ui.button("Update", guide.update_figure, tip, enabled=guide.figure_index >= 0)
        imgui.same_line(spacing=3)
        tip = "Build every figure as the file describes it, beside the storyboard"
        ui.wide_button("Record all", guide.record_storyboard, tip)
        if changes := guide.search_changes:
            shown = (to if isinstance(to, str) else number(to) for to in changes.values())
            words = ", ".join(map("{} {}".format, changes, shown))
            ui.note(f"The file does not have {words} yet.", ui.theme.warning)
            tip = "Change every figure that has the same value as this one had, and record them all"
            ui.wide_button("Use in all, and record", guide.change_all_figures, tip, lit=True)


def text_size_slider(ui: Ui) -> None:
    preferences, tip = ui.workspace.preferences, "Of labels and captions, in pixels"
    size, usual = preferences.text_size, Range(10, 24)
    ui.slider("Text size", size, usual, preferences.set_text_size, tip, 1)


def marks_panel(ui: Ui) -> None:
    tool = ui.workspace.marking
    if not tool.is_on:
        return
    ui.heading("Labels and arrows")
    ui.note("Click to add a label, and type. Drag from its place to what it points at.")
    mark_fields(ui)
    text_size_slider(ui)
    ui.wide_button("Done", partial(setattr, tool, "is_on", False), lit=True)


def mark_fields(ui: Ui) -> None:
    tool = ui.workspace.marking
    for index, mark in enumerate(list(ui.workspace.canvas.marks)):
        change, remove = partial(tool.set_text, index), partial(tool.remove, index)
        removable_field(ui, f"Label {index + 1}", mark.text, change, remove)


def removable_field(
    ui: Ui, name: str, words: str, change: Apply[str], remove: Action, tip: str = ""
) -> None:
    imgui.set_next_item_width(-36)
    ui.field(f"#{name}", words, change, tip, tip)
    imgui.same_line(spacing=3)
    ui.wide_button(f"Remove {name}", remove, "Remove", face=icons.ICON_FA_XMARK)
