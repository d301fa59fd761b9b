"""The layout of the window: which part goes where."""

from collections.abc import Callable
from functools import partial

from imgui_bundle import imgui

from visualizer.core.geometry import Box, clamp
from visualizer.figures.draw.drawing import Pane
from visualizer.window import widgets
from visualizer.window.banner import doubt_banner
from visualizer.window.canvas import canvas
from visualizer.window.help import help_panel
from visualizer.window.lesson_bar import exported_code, glossary_panel, lesson_bar
from visualizer.window.look import packed
from visualizer.window.menus import menu_bar
from visualizer.window.move_dialog import move_dialog
from visualizer.window.painter import Painter
from visualizer.window.panels import audit, ball, probe, scene, trace, walk
from visualizer.window.panels.guide import storyboard_card, unsaved_work_card, welcome_card
from visualizer.window.panels.marks import marks_panel
from visualizer.window.places import tool_row
from visualizer.window.questions import code_export, questions
from visualizer.window.sections import draw_sections
from visualizer.window.source_pane import source_pane
from visualizer.window.toasts import toasts
from visualizer.window.transport import TRANSPORT_HEIGHT, caption, caption_height, transport
from visualizer.window.ui import Ui

# Each has sections(ui, mode).
PANELS = {
    "probe": probe,
    "ball": ball,
    "walk": walk,
    "audit": audit,
    "scene": scene,
    "trace": trace,
}
_PANEL_WIDTH = 300


def lay_out_window(ui: Ui, painter: Painter) -> Pane:
    """Returns the place and colour of the canvas."""
    width, height = map(round, imgui.get_io().display_size)
    top = menu_bar(ui) + 1
    if lesson := ui.guide.lesson:
        top += lesson_bar(ui, lesson, top)
    bottom, left, right = height - TRANSPORT_HEIGHT, 0, width
    if ui.show_panels:
        left = _PANEL_WIDTH
        with widgets.region("Panel", Box(0, top, left - 1, bottom - top - 1)):
            _panel(ui)
            is_sliding = imgui.is_window_focused() and imgui.is_any_item_active()
        ui.workspace.canvas.pin_lens(ui.workspace.mode, is_sliding)
        if code := _code_beside(ui):
            right -= round(clamp(0.38 * width, 300, 620))
            with widgets.region("Code", Box(right + 1, top, width - right - 1, bottom - top - 1)):
                code()
    middle = max(right - left, 40)
    words = caption_height(middle)
    picture = doubt_banner(ui, Box(left, top, middle, max(bottom - top - words - 1, 40)))
    backdrop = canvas(ui, picture, painter)
    caption(ui, Box(left, picture.bottom, middle, words))
    transport(ui, Box(0, bottom, width, height - bottom))
    if ui.show_toasts and not ui.show_export:
        toasts(ui, picture)
    for dialog in (help_panel, glossary_panel, code_export, move_dialog, questions):
        dialog(ui)

    rules = [Box(0, y - 1, width, 1) for y in (top, bottom)]
    rules += [Box(x, top, 1, bottom - top) for x in (left - 1, right)]
    for rule in rules:
        imgui.get_background_draw_list().add_rect_filled(
            rule.origin, rule.end, packed(ui.theme.border)
        )
    return backdrop


def _panel(ui: Ui) -> None:
    if ui.guide.lesson is None:
        tool_row(ui)
        unsaved_work_card(ui)
        storyboard_card(ui)
    marks_panel(ui)
    mode = ui.workspace.mode
    draw_sections(ui, PANELS[mode.name].sections(ui, mode))
    welcome_card(ui)


def _code_beside(ui: Ui) -> Callable[[], None] | None:
    if (lesson := ui.guide.lesson) and (code := lesson.pages[ui.guide.page_index].code):
        return partial(exported_code, ui, code)
    source = ui.workspace.mode.source
    return partial(source_pane, ui, source) if source else None
