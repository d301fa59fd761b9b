"""The layout of the window: which part goes where."""

from imgui_bundle import imgui

from visualizer.core.geometry import Box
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
from visualizer.window.panels.guide import guide_cards
from visualizer.window.panels.marks import marks_panel
from visualizer.window.question import unsaved_question
from visualizer.window.toasts import toasts
from visualizer.window.transport import caption, caption_height, transport, transport_height
from visualizer.window.ui import Ui

# Each has settings(ui, mode) for the left side and results(ui, mode) for the right.
PANELS = {
    "probe": probe,
    "ball": ball,
    "walk": walk,
    "audit": audit,
    "scene": scene,
    "trace": trace,
}


def lay_out_window(ui: Ui, painter: Painter) -> Pane:
    """Returns the place and colour of the canvas."""
    width, height = map(round, imgui.get_io().display_size)
    top = menu_bar(ui) + 1
    if lesson := ui.guide.lesson:
        top += lesson_bar(ui, lesson, top)
    mode = ui.workspace.mode
    bottom = height - transport_height(mode.playhead)
    left, right = 0, width
    if ui.show_panels:
        is_roomy = width >= 1200
        left, right = (256, width - 300) if is_roomy else (232, width - 280)
        with widgets.region("Settings", Box(0, top, left - 1, bottom - top - 1)):
            PANELS[mode.name].settings(ui, mode)
    middle = max(right - left, 40)
    words = caption_height(middle)
    picture = doubt_banner(ui, Box(left, top, middle, max(bottom - top - words - 1, 40)))
    backdrop = canvas(ui, picture, painter)
    caption(ui, Box(left, picture.bottom, middle, words))
    if ui.show_panels:
        with widgets.region("Results", Box(right + 1, top, width - right - 1, bottom - top - 1)):
            guide_cards(ui)
            mode = ui.workspace.mode  # A click may have changed it.
            marks_panel(ui)
            if ui.guide.lesson and (code := ui.guide.lesson.pages[ui.guide.page_index].code):
                exported_code(ui, code)
            else:
                PANELS[mode.name].results(ui, mode)
    transport(ui, Box(0, bottom, width, height - bottom))
    if ui.show_toasts:
        toasts(ui, picture)
    help_panel(ui)
    glossary_panel(ui)
    move_dialog(ui)
    unsaved_question(ui)

    rules = [Box(0, y - 1, width, 1) for y in (top, bottom)]
    rules += [Box(x, top, 1, bottom - top) for x in (left - 1, right)]
    for rule in rules:
        imgui.get_background_draw_list().add_rect_filled(
            rule.origin, rule.end, packed(ui.theme.border)
        )
    return backdrop
