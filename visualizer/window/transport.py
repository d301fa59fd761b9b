"""The bars under the canvas: the caption, and the timeline with its buttons."""

from collections.abc import Callable
from functools import partial

from imgui_bundle import imgui, imgui_ctx
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core.geometry import Box, Vec, clamp
from visualizer.core.limits import Range
from visualizer.core.text import number
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS
from visualizer.window.look import SMALL_SIZE, packed
from visualizer.window.ui import Ui
from visualizer.workspace.timeline import Timeline

ROW_HEIGHT = 32
_USUAL_SPEEDS = Range(0.5, 200)
_AFTER_TRACK = 440


def caption_height(width: float) -> float:
    return 50 if width > 700 else 66


def caption(ui: Ui, box: Box) -> None:
    workspace = ui.workspace
    words = workspace.mode.caption()
    if workspace.eyedropper:
        wanted = "the background" if workspace.eyedropper == "key" else "a solid colour"
        words = f"Eyedropper: click {wanted}. Shift+click picks several, and Esc cancels."
    with widgets.region("Caption", box, widgets.NO_SCROLLING, Vec(14, 0)):
        room = box.width - 28
        fits = imgui.calc_text_size(words, wrap_width=room).y <= box.height - 4
        with imgui_ctx.push_font(ui.fonts.regular, 0 if fits else SMALL_SIZE):
            height = imgui.calc_text_size(words, wrap_width=room).y
            imgui.set_cursor_pos_y(max(0, (box.height - height) // 2))
            widgets.text(words)


def transport(ui: Ui, box: Box) -> None:
    mode, preferences = ui.workspace.mode, ui.workspace.preferences
    with widgets.region("Transport", box, widgets.NO_SCROLLING, Vec(12, 9)):
        faces = {
            "first": icons.ICON_FA_BACKWARD_FAST,
            "back": icons.ICON_FA_BACKWARD_STEP,
            "play": icons.ICON_FA_PAUSE if mode.playing else icons.ICON_FA_PLAY,
            "forward": icons.ICON_FA_FORWARD_STEP,
            "last": icons.ICON_FA_FORWARD_FAST,
        }
        _buttons(ui, faces, enabled=mode.steps.last > 0)
        _track(ui, "Step", mode.steps, mode.steps.seek)
        imgui.align_text_to_frame_padding()
        widgets.text("Speed", wrap=False)
        imgui.same_line()
        tip = "Steps a second"
        widgets.slider(
            ui, "Speed", preferences.speed, _USUAL_SPEEDS, preferences.set_speed, tip, 1, True, 70
        )
        imgui.same_line(spacing=14)
        widgets.text(_status(ui), ui.theme.muted, wrap=False)


def _buttons(ui: Ui, faces: dict[str, str], enabled: bool) -> None:
    for name, face in faces.items():
        command = COMMANDS[name]
        action = partial(command.run, ui)
        widgets.button(ui, name, action, command.tip, face, name == "play", 34, enabled)
        imgui.same_line(spacing=3)


def _track(ui: Ui, name: str, timeline: Timeline, seek: Callable[[int], object]) -> None:
    theme, target = ui.theme, imgui.get_window_draw_list()
    size = Vec(max(60, imgui.get_content_region_avail().x - _AFTER_TRACK), imgui.get_frame_height())
    corner = Vec(*imgui.get_cursor_screen_pos())
    start, end = corner + Vec(14, size.y / 2), corner + Vec(size.x - 10, size.y / 2)
    imgui.invisible_button(name, size)
    widgets.describe(ui, f"{name} track")
    if imgui.is_item_active():
        share = clamp((imgui.get_io().mouse_pos.x - start.x) / (end.x - start.x), 0, 1)
        ui.do(seek, round(share * timeline.last))

    knob = start.towards(end, timeline.position / max(timeline.last, 1))
    for until, colour in ((end, theme.control), (knob, theme.accent)):
        target.add_rect_filled(start - Vec(2, 2), until + Vec(2, 2), packed(colour), 2)
    if 0 < timeline.last <= size.x / 8:
        for index in range(timeline.last + 1):
            at = start.towards(end, index / timeline.last)
            target.add_rect_filled(at + Vec(0, 5), at + Vec(1, 8), packed(theme.border))
    target.add_circle_filled(knob, 6.5, packed(theme.accent if timeline.last else theme.border))

    imgui.same_line()
    left = imgui.get_cursor_pos_x()
    imgui.align_text_to_frame_padding()
    widgets.text(f"{name} {timeline.index} / {timeline.last}", theme.muted, wrap=False)
    imgui.same_line(left + 104)


def _status(ui: Ui) -> str:
    workspace = ui.workspace
    zoom = f"{number(workspace.stage.camera(workspace.mode).zoom * 100, 0)}%"
    if ui.hover is None:
        return zoom
    column, row = ui.hover.pixel
    return f"{zoom}   {column}, {row} {workspace.mode.what_is_at(ui.hover)}"
