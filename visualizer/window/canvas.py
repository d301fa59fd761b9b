"""The canvas: it passes the mouse to the workspace and paints what comes back."""

from imgui_bundle import imgui

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.figures.draw.drawing import Pane
from visualizer.window import widgets
from visualizer.window.painter import Painter
from visualizer.window.ui import Ui

_WHEEL_ZOOM = 2**0.25
_BUTTONS = (
    imgui.ButtonFlags_.mouse_button_left
    | imgui.ButtonFlags_.mouse_button_right
    | imgui.ButtonFlags_.mouse_button_middle
)


def canvas(ui: Ui, box: Box, painter: Painter) -> Pane:
    """Returns the main pane, placed in the window, whose background is still to be cleared."""
    with widgets.region("Canvas", box, widgets.NO_SCROLLING, padding=ZERO):
        ui.workspace.canvas.box = Box(0, 0, box.width, box.height)
        imgui.invisible_button("canvas", box.size, _BUTTONS)
        widgets.describe(ui, "The canvas")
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
        canvas.zoom(mode, _WHEEL_ZOOM ** max(-8, min(8, io.mouse_wheel)), at)

    pointer = (
        canvas.pointer(mode, at) if is_hovered and canvas.viewport(mode).contains(at) else None
    )
    workspace.hover = pointer.at if pointer else None
    if pointer and (workspace.masking.picking or (not workspace.brush and mode.can_grab(pointer))):
        imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
