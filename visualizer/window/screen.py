"""The layout of the window, and what lies over the canvas: the banner, notices and help."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core.geometry import ZERO, Box, Vec, clamp
from visualizer.core.text import with_quotes
from visualizer.figures.draw.drawing import Pane
from visualizer.figures.draw.style import Colour
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS, GESTURES, STEERING
from visualizer.window.dialogs import code_export, move_dialog, questions
from visualizer.window.lesson_bar import exported_code, glossary_panel, lesson_bar
from visualizer.window.menus import menu_bar, tool_row
from visualizer.window.painter import Painter
from visualizer.window.panels import audit, ball, guide, probe, scene, trace, walk
from visualizer.window.sections import draw_sections
from visualizer.window.source_pane import source_pane
from visualizer.window.transport import TRANSPORT_HEIGHT, caption, caption_height, transport
from visualizer.window.ui import Ui

_HEIGHT = 38
_BUTTONS = (
    imgui.ButtonFlags_.mouse_button_left
    | imgui.ButtonFlags_.mouse_button_right
    | imgui.ButtonFlags_.mouse_button_middle
)
_FLAGS = (
    imgui.WindowFlags_.no_decoration
    | imgui.WindowFlags_.always_auto_resize
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_focus_on_appearing
)
_SOURCES = (
    "The two detectors come from Pixelthief's article on the surface normals of a collision mask.",
    "A scene's phases come from SuperTux's wiki. The rule set named article follows that page.",
)
# Each has sections(ui, mode).
PANELS = {
    "probe": probe,
    "ball": ball,
    "walk": walk,
    "audit": audit,
    "scene": scene,
    "trace": trace,
}


def doubt_banner(ui: Ui, canvas: Box) -> Box:
    """Returns what is left for the canvas."""
    workspace, masking = ui.workspace, ui.workspace.masking
    if workspace.mode.subject != "image" or not masking.is_in_doubt or canvas.height < 3 * _HEIGHT:
        return canvas
    strip = canvas._replace(height=_HEIGHT)
    with widgets.region("Doubt", strip, widgets.NO_SCROLLING, Vec(12, 7)):
        widgets.fill(strip, ui.theme.warning.faded(0.16))
        ui.button("It is right", partial(setattr, masking, "is_rule_accepted", True), lit=True)
        imgui.same_line()
        ui.button("Invert it", partial(masking.change, invert=not masking.options.invert))
        imgui.same_line(spacing=10)
        ui.text('Are "solid" and "free" the right way round in the picture?', wrap=False)
    return Box(canvas.left, strip.bottom, canvas.width, canvas.height - _HEIGHT)


def canvas(ui: Ui, box: Box, painter: Painter) -> Pane:
    """Returns the main pane, placed in the window, whose background is still to be cleared."""
    with widgets.region("Canvas", box, widgets.NO_SCROLLING, padding=ZERO):
        ui.workspace.canvas.box = Box(0, 0, box.width, box.height)
        imgui.invisible_button("canvas", box.size, _BUTTONS)
        ui.describe("The canvas")
        ui.do(_handle_mouse, ui, Vec(*imgui.get_io().mouse_pos) - box.origin)
        drawing = ui.workspace.drawing()
        painter.paint(drawing, box.origin)
    return Pane(box, drawing.panes[0].background, ())


def _handle_mouse(ui: Ui, at: Vec) -> None:
    io, workspace = imgui.get_io(), ui.workspace
    canvas, mode = workspace.canvas, workspace.mode
    is_hovered, moved = imgui.is_item_hovered(), Vec(*io.mouse_delta)
    left = imgui.MouseButton_.left

    if is_hovered and imgui.is_mouse_clicked(left):
        workspace.press(at, io.key_shift)
    elif not imgui.is_mouse_down(left):
        workspace.release()
        if imgui.is_item_active() and not imgui.is_item_activated() and moved.length:
            canvas.pan(mode, moved)
    elif moved.length:
        workspace.drag(at, io.key_shift)
    if is_hovered and io.mouse_wheel:
        canvas.zoom(mode, widgets.wheel_zoom(), at)

    is_over = is_hovered and canvas.viewport(mode).contains(at)
    pointer = canvas.pointer(mode, at) if is_over else None
    workspace.hover = pointer.at if pointer else None
    if pointer and (workspace.masking.picking or (not workspace.brush and mode.can_grab(pointer))):
        imgui.set_mouse_cursor(imgui.MouseCursor_.hand)


def toasts(ui: Ui, canvas: Box) -> None:
    """Notices and progress bars, stacked in the top left corner of the canvas."""
    workspace, theme = ui.workspace, ui.theme
    top, width = canvas.top + 12, min(460, canvas.width - 90)

    @contextmanager
    def toast(name: str, words: str, border: Colour) -> Iterator[None]:
        nonlocal top
        imgui.set_next_window_pos((canvas.left + 12, top))
        with widgets.in_colour(border, imgui.Col_.border):
            imgui.begin(name, None, _FLAGS)
        imgui.align_text_to_frame_padding()
        widgets.wrapped_text(with_quotes(words), width)
        imgui.same_line(spacing=10)
        yield
        top += imgui.get_window_height() + 6
        imgui.end()

    for index, job in enumerate(workspace.jobs.visible()):
        with toast(f"Job {index}", job.title, theme.border):
            # A negative share makes imgui's bar sweep to and fro.
            imgui.progress_bar(job.progress or -imgui.get_time(), (90, 0), "")
            imgui.same_line()
            ui.button("Cancel", job.cancel)
    for index, notice in enumerate(workspace.notices.current()):
        border = theme.failure if notice.is_error else theme.border
        with toast(f"Notice {index}", notice.text, border):
            dismiss = partial(workspace.notices.dismiss, notice)
            ui.button("Dismiss", dismiss, "Dismiss (Esc)", icons.ICON_FA_XMARK)


def help_panel(ui: Ui) -> None:
    """The panel that lists the keys and the mouse."""
    if not ui.show_help:
        return
    screen = imgui.get_io().display_size
    widgets.place_dialog()
    imgui.set_next_window_size_constraints((0, 0), (screen.x - 24, screen.y - 24))
    flags = imgui.WindowFlags_.always_auto_resize | imgui.WindowFlags_.no_collapse
    ui.show_help = bool(imgui.begin("Keys and mouse", True, flags)[1])
    _table(ui, "Mouse", list(GESTURES.items()), columns=1)
    keys = [(command.keys_shown, command.title) for command in COMMANDS.values()]
    _table(ui, "Keys", keys, columns=4 if screen.x >= 1000 else 3)
    steering = [(" or ".join(keys), str(way.name).capitalize()) for way, keys in STEERING.items()]
    _table(ui, "While a scene with a player runs", steering, columns=3)
    ui.heading("Sources")
    for source in _SOURCES:
        ui.text(source, ui.theme.muted, wrap=False)
    imgui.end()


def _table(ui: Ui, title: str, entries: list[tuple[str, str]], columns: int) -> None:
    ui.heading(title)
    if imgui.begin_table(title, 2 * columns, imgui.TableFlags_.sizing_fixed_fit):
        rows = -(-len(entries) // columns)
        for row in range(rows):
            imgui.table_next_row()
            for keys, action in entries[row::rows]:
                imgui.table_next_column()
                ui.text(keys + "  ", ui.theme.left, wrap=False)
                imgui.table_next_column()
                ui.text(action + "   ", wrap=False)
        imgui.end_table()


def lay_out_window(ui: Ui, painter: Painter, has_toasts: bool) -> Pane:
    """Returns the place and colour of the canvas."""
    width, height = map(round, imgui.get_io().display_size)
    top = menu_bar(ui) + 1
    if lesson := ui.guide.lesson:
        top += lesson_bar(ui, lesson, top)
    bottom, left, right = height - TRANSPORT_HEIGHT, 0, width
    if ui.show_panels:
        left = widgets.PANEL_WIDTH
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
    if has_toasts and not ui.show_export:
        toasts(ui, picture)
    for dialog in (help_panel, glossary_panel, code_export, move_dialog, questions):
        dialog(ui)

    rules = [Box(0, y - 1, width, 1) for y in (top, bottom)]
    rules += [Box(x, top, 1, bottom - top) for x in (left - 1, right)]
    for rule in rules:
        widgets.fill(rule, ui.theme.border)
    return backdrop


def _panel(ui: Ui) -> None:
    if ui.guide.lesson is None:
        tool_row(ui)
        if ui.recovery and ui.recovery.offers:
            guide.unsaved_work_card(ui, ui.recovery)
        if ui.guide.storyboard:
            guide.storyboard_card(ui, ui.guide.storyboard)
    guide.marks_panel(ui)
    mode = ui.workspace.mode
    draw_sections(ui, PANELS[mode.name].sections(ui, mode))
    guide.welcome_card(ui)


def _code_beside(ui: Ui) -> Callable[[], None] | None:
    if (lesson := ui.guide.lesson) and (code := lesson.pages[ui.guide.page_index].code):
        return partial(exported_code, ui, code)
    source = ui.workspace.mode.source
    return partial(source_pane, ui, source) if source else None
