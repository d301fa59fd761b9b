"""The bars under the canvas: the caption, and the timeline with its buttons."""

from functools import partial

from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core.geometry import Box, Vec, clamp
from visualizer.core.limits import Range
from visualizer.core.text import number, with_quotes
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS
from visualizer.window.look import SMALL_SIZE, in_font, packed
from visualizer.window.ui import Ui
from visualizer.workspace.mask_editor import BRUSH_TOOLS, CELL
from visualizer.workspace.playhead import Playhead, TickMark

TRANSPORT_HEIGHT = 42
_AFTER_TRACK = 380
_FACES = {
    "first": icons.ICON_FA_BACKWARD_FAST,
    "tick back": icons.ICON_FA_BACKWARD_STEP,
    "back": icons.ICON_FA_CHEVRON_LEFT,
    "play": icons.ICON_FA_PLAY,
    "forward": icons.ICON_FA_CHEVRON_RIGHT,
    "tick forward": icons.ICON_FA_FORWARD_STEP,
    "last": icons.ICON_FA_FORWARD_FAST,
}


def caption_height(width: float) -> float:
    return 50 if width > 700 else 66


def caption(ui: Ui, box: Box) -> None:
    workspace = ui.workspace
    words = with_quotes(widgets.printable(workspace.mode.caption()))
    if workspace.marking.typing:
        words = "Type the label's words, and then press Enter."
    elif workspace.masking.picking == CELL:
        words = "Click a cell of the sheet to use only that. Esc cancels."
    elif workspace.masking.picking:
        wanted = workspace.masking.picking
        words = f"Click a colour that is {wanted}. Shift+click picks several, and Esc cancels."
    elif workspace.brush:
        words = f"{BRUSH_TOOLS[workspace.brush.tool]} Ctrl+Z undoes, and Esc puts the brush down."
    with widgets.region("Caption", box, widgets.NO_SCROLLING, Vec(14, 0)):
        room = box.width - 28
        fits = imgui.calc_text_size(words, wrap_width=room).y <= box.height - 2
        with in_font(ui.fonts.regular, 0 if fits else SMALL_SIZE):
            height = imgui.calc_text_size(words, wrap_width=room).y
            imgui.set_cursor_pos_y(max(0, (box.height - height) // 2))
            ui.text(words)


def transport(ui: Ui, box: Box) -> None:
    mode = ui.workspace.mode
    playhead = mode.playhead
    with widgets.region("Transport", box, widgets.NO_SCROLLING, Vec(12, 9)):
        if not mode.moment_fields:
            imgui.align_text_to_frame_padding()
            words = f"{_status(ui)}     Click the outline to open the probe there."
            ui.text(words, ui.theme.muted, wrap=False)
            return
        _buttons(ui, playhead)
        _track(ui, playhead)
        _speeds(ui, playhead)
        ui.text(_status(ui), ui.theme.muted, wrap=False)


def _buttons(ui: Ui, playhead: Playhead) -> None:
    is_ready = (playhead.ticks if playhead.has_ticks else playhead.steps).last > 0
    for name, face in _FACES.items():
        if playhead.has_ticks or "tick" not in name:
            face = icons.ICON_FA_PAUSE if name == "play" and playhead.playing else face
            COMMANDS[name].button(
                ui, name, face=face, lit=name == "play", width=34, enabled=is_ready
            )
            imgui.same_line(spacing=3)


def _speeds(ui: Ui, playhead: Playhead) -> None:
    preferences = ui.workspace.preferences
    ui.button("Playing speed", partial(imgui.open_popup, "Speeds"), face="Speed")
    imgui.same_line(spacing=12)
    imgui.set_next_window_size((300, 0))
    if not imgui.begin_popup("Speeds"):
        return
    if playhead.has_ticks:
        tip, rate = "Ticks a second. A tick is one frame of a game.", preferences.tick_rate
        ui.slider("Ticks/s", rate, Range(1, 240), preferences.set_tick_rate, tip, 1, True)
    tip, pace = "How fast a search plays, or the inside of one tick", preferences.speed
    ui.slider("Tests/s", pace, Range(0.5, 200), preferences.set_speed, tip, 1, True)
    ui.close_on_escape()
    imgui.end_popup()


def _track(ui: Ui, playhead: Playhead) -> None:
    """Of the ticks, or of a search's steps where there are none."""
    has_ticks = playhead.has_ticks
    name, timeline = ("Tick", playhead.ticks) if has_ticks else ("Search", playhead.steps)
    seek = playhead.seek_tick if has_ticks else playhead.seek_step
    current = playhead.tick_number if has_ticks else timeline.index
    theme, target = ui.theme, imgui.get_window_draw_list()
    size = Vec(max(60, imgui.get_content_region_avail().x - _AFTER_TRACK), imgui.get_frame_height())
    corner = Vec(*imgui.get_cursor_screen_pos())
    start, end = corner + Vec(14, size.y / 2), corner + Vec(size.x - 10, size.y / 2)
    span = max(timeline.last - timeline.first, 1)

    def place(position: float) -> Vec:
        return start.towards(end, clamp((position - timeline.first) / span, 0, 1))

    imgui.invisible_button(name, size)
    tip = "Marks show where something begins. Red is a fault." if has_ticks else ""
    ui.describe(f"{name} track", tip)
    if imgui.is_item_active() and timeline.last:
        share = clamp((imgui.get_io().mouse_pos.x - start.x) / (end.x - start.x), 0, 1)
        ui.do(seek, min(timeline.first + round(share * span), timeline.last))

    knob = place(timeline.position)
    for until, colour in ((end, theme.control), (knob, theme.accent)):
        target.add_rect_filled(start - Vec(2, 2), until + Vec(2, 2), packed(colour), 2)
    if timeline.last and span <= size.x / 8:
        for at in map(place, range(timeline.first, timeline.last + 1)):
            target.add_rect_filled(at + Vec(0, 5), at + Vec(1, 8), packed(theme.border))
    for tick, ink in _marks(ui, playhead, size.x) if has_ticks else ():
        at, top = place(tick), -12 if ink == "failure" else -9
        target.add_rect_filled(at + Vec(-1, top), at + Vec(1, -4), packed(getattr(theme, ink)))
    target.add_circle_filled(knob, 6.5, packed(theme.accent if timeline.last else theme.border))

    imgui.same_line()
    left = imgui.get_cursor_pos_x()
    imgui.align_text_to_frame_padding()
    unit = f"{ui.workspace.mode.tick_word} " if has_ticks else ""
    total = f" / {timeline.last}" if len(unit) + 2 * len(str(timeline.last)) <= 13 else ""
    ui.text(f"{unit}{current}{total}", theme.muted, wrap=False)
    imgui.same_line(left + 116)


def _marks(ui: Ui, playhead: Playhead, width: float) -> list[TickMark]:
    """One for each few pixels, faults on top. A long run's are sorted only when they change."""
    pitch = 1 << (int(playhead.ticks.last * 3 / width)).bit_length() >> 1 or 1
    version = playhead, playhead.marks_version(), pitch
    if ui.tick_marks[0] != version:
        thinned: dict[int, TickMark] = {}
        for mark in playhead.marks():
            if mark.colour == "failure" or mark.tick // pitch not in thinned:
                thinned[mark.tick // pitch] = mark
        ui.tick_marks = version, list(thinned.values())
    return ui.tick_marks[1]


def _status(ui: Ui) -> str:
    workspace = ui.workspace
    zoom = f"zoom {number(workspace.canvas.camera(workspace.mode).zoom * 100, 0)}%"
    if workspace.hover is None:
        return zoom
    column, row = workspace.hover.pixel
    return f"{zoom}   {column}, {row} {workspace.mode.what_is_at(workspace.hover)}"
