"""Controls in the house style. Each takes its value, and a function to call with a new one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from imgui_bundle import imgui

from visualizer.core.geometry import Box, Vec
from visualizer.core.limits import Range
from visualizer.core.text import capitalised, number, pair, parse_number, parse_pair, with_quotes
from visualizer.figures.draw.style import Colour, rgb
from visualizer.window.look import SMALL_SIZE, floats, in_font, packed
from visualizer.window.ui import Ui

T = TypeVar("T")
Apply = Callable[[T], object]
LABEL_WIDTH = 78
_FIELD_WIDTH = 58
_ROW_PX = 18
_FIXED = (
    imgui.WindowFlags_.no_title_bar
    | imgui.WindowFlags_.no_background
    | imgui.WindowFlags_.no_resize
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_saved_settings
    | imgui.WindowFlags_.no_bring_to_front_on_focus
    | imgui.WindowFlags_.no_focus_on_appearing
)
NO_SCROLLING = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse


@contextmanager
def region(name: str, box: Box, flags: int = 0, padding: Vec = Vec(12, 10)) -> Iterator[None]:
    """A fixed part of the window. Its background is the colour that the frame was cleared to."""
    imgui.set_next_window_pos(box.origin)
    imgui.set_next_window_size(box.size)
    imgui.push_style_var(imgui.StyleVar_.window_rounding, 0)
    imgui.push_style_var(imgui.StyleVar_.window_border_size, 0)
    imgui.push_style_var(imgui.StyleVar_.window_padding, padding)
    imgui.begin(name, None, _FIXED | flags)
    imgui.pop_style_var(3)
    yield
    imgui.end()


def describe(ui: Ui, name: str, tip: str = "") -> None:
    """Name the control just drawn, and give it a tooltip."""
    corner = imgui.get_item_rect_min()
    ui.landmarks[name] = Box(corner.x, corner.y, *imgui.get_item_rect_size())
    if tip and not imgui.is_item_active() and imgui.begin_item_tooltip():
        imgui.push_text_wrap_pos(320)
        imgui.text_unformatted(printable(tip))
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def text(words: str, colour: Colour | None = None, wrap: bool = True) -> None:
    if colour:
        imgui.push_style_color(imgui.Col_.text, packed(colour))
    imgui.push_text_wrap_pos(0 if wrap else -1)
    imgui.text_unformatted(printable(words))
    imgui.pop_text_wrap_pos()
    if colour:
        imgui.pop_style_color()


def printable(words: str) -> str:
    """A file's name may hold bytes that are no Unicode, which imgui refuses."""
    return words.encode(errors="replace").decode()


def literal(words: str) -> str:
    """A user's text as a control's label, where imgui would hide all after `##`."""
    return printable(words).replace("#", "#\N{ZERO WIDTH SPACE}")


def _cut_to(words: str, width: float) -> str:
    if imgui.calc_text_size(words := printable(words)[:200]).x <= width:
        return words
    while words and imgui.calc_text_size(f"{words}…").x > width:
        words = words[:-1]
    return f"{words}…"


def note(ui: Ui, words: str, colour: Colour | None = None) -> None:
    with in_font(ui.fonts.regular, SMALL_SIZE):
        text(with_quotes(words), colour or ui.theme.muted)


def heading(ui: Ui, title: str) -> None:
    if imgui.get_cursor_pos_y() > 16:
        imgui.dummy((0, 4))
    with in_font(ui.fonts.bold, 13):
        text(title.upper(), ui.theme.muted)


def headline(ui: Ui, words: str, colour: Colour) -> None:
    with in_font(ui.fonts.bold, 22):
        text(words, colour)


def fold(ui: Ui, title: str, opened: bool = False) -> bool:
    """A section that stays out of the way until it is wanted."""
    is_open = ui.unfolded.setdefault(title, opened)
    imgui.dummy((0, 1))
    imgui.push_style_color(imgui.Col_.text, packed(ui.theme.text if is_open else ui.theme.muted))
    with in_font(ui.fonts.bold if is_open else ui.fonts.regular, 15):
        if imgui.selectable(title, False)[0]:
            ui.unfolded[title] = not is_open
    imgui.pop_style_color()
    _chevron(ui, down=is_open)
    describe(ui, title)
    return is_open


def _chevron(ui: Ui, down: bool = True) -> None:
    """At the right end of the control just drawn."""
    middle = (imgui.get_item_rect_min().y + imgui.get_item_rect_max().y) / 2
    centre = Vec(imgui.get_item_rect_max().x - 12, middle)
    stroke = [Vec(-4, -2), Vec(0, 2), Vec(4, -2)]
    points: list[imgui.ImVec2Like] = [centre + (p if down else p.perpendicular()) for p in stroke]
    imgui.get_window_draw_list().add_polyline(
        points, packed(ui.theme.muted), thickness=1.6, flags=0
    )


def label(ui: Ui, name: str) -> None:
    """Starts a row; the next control fills the rest of it."""
    imgui.align_text_to_frame_padding()
    text(name, wrap=False)
    imgui.same_line(imgui.get_cursor_start_pos().x + LABEL_WIDTH)
    imgui.set_next_item_width(-1)


def fact(ui: Ui, name: str, value: str, tip: str = "", wrap: bool = True) -> None:
    imgui.begin_group()
    text(name, ui.theme.muted, wrap=False)
    imgui.same_line(LABEL_WIDTH + 6)
    text(value, wrap=wrap)
    imgui.end_group()
    describe(ui, f"fact {name}", tip)


def button(
    ui: Ui,
    name: str,
    action: Callable[[], object],
    tip: str = "",
    face: str = "",
    lit: bool = False,
    width: float = 0,
    enabled: bool = True,
) -> None:
    if lit:
        for slot in (imgui.Col_.button, imgui.Col_.button_hovered, imgui.Col_.button_active):
            imgui.push_style_color(slot, packed(ui.theme.accent))
        imgui.push_style_color(imgui.Col_.text, packed(rgb(0xFFFFFF)))
    imgui.begin_disabled(not enabled)
    pressed = imgui.button(f"{literal(face or name)}###{name}", (width, 0))
    imgui.end_disabled()
    if lit:
        imgui.pop_style_color(4)
    describe(ui, name, tip)
    if pressed:
        ui.do(action)


def wide_button(
    ui: Ui, name: str, action: Callable[[], object], tip: str = "", **looks: Any
) -> None:
    button(ui, name, action, tip, width=-1, **looks)


def segments(ui: Ui, current: str, options: Mapping[str, str], apply: Apply[str]) -> None:
    """A row of buttons of which one is lit. `options` maps each name to its tooltip."""
    width = (imgui.get_content_region_avail().x - 2 * (len(options) - 1)) // len(options)
    imgui.push_style_var_x(imgui.StyleVar_.frame_padding, 1)
    for index, (name, tip) in enumerate(options.items()):
        if index:
            imgui.same_line(spacing=2)
        face = capitalised(name)
        button(ui, face, partial(apply, name), tip, lit=name == current, width=width)
    imgui.pop_style_var()


def switch(ui: Ui, name: str, value: bool, apply: Apply[bool], tip: str = "") -> None:
    changed, value = imgui.checkbox(name if name.startswith("##") else literal(name), value)
    describe(ui, name, tip)
    if changed:
        ui.do(apply, value)


def close_on_escape() -> None:
    if imgui.is_key_pressed(imgui.Key.escape):
        imgui.close_current_popup()


def picker(
    ui: Ui,
    name: str,
    current: str,
    options: Mapping[str, str] | Sequence[str],
    apply: Apply[str],
    tip: str = "",
    faces: Mapping[str, str] | None = None,
) -> None:
    """A drop-down list. `options` may map each name to its tooltip."""
    tips = options if isinstance(options, Mapping) else dict.fromkeys(options, "")
    faces = faces or {}
    if not name.startswith("#"):
        label(ui, name)
    name = name.lstrip("#")
    shown = literal(_cut_to(faces.get(current, current), imgui.calc_item_width() - 26))
    flags = imgui.ComboFlags_.height_large | imgui.ComboFlags_.no_arrow_button
    if not imgui.begin_combo(f"##{name}", shown, flags):
        _chevron(ui)
        describe(ui, name, tip or tips.get(current, ""))
        return
    chosen = None
    for option, option_tip in tips.items():
        if imgui.selectable(literal(faces.get(option, option)), option == current)[0]:
            chosen = option
        describe(ui, f"{name}/{option}", option_tip)
    close_on_escape()
    imgui.end_combo()
    if chosen is not None:
        ui.do(apply, chosen)


def optional_picker(
    ui: Ui, name: str, current: str | None, tips: dict[str, str], apply: Apply[str | None], tip: str
) -> None:
    options = {"none": "", **tips}
    picker(ui, name, current or "none", options, lambda to: apply(to if to in tips else None), tip)


def field(ui: Ui, name: str, value: str, apply: Apply[str], tip: str = "", hint: str = "") -> None:
    """Text that is applied on Enter, or on leaving the field. A `#` before the name hides it."""
    if not name.startswith("#"):
        label(ui, name)
    name = name.lstrip("#")
    flags = imgui.InputTextFlags_.auto_select_all
    changed, typed = imgui.input_text_with_hint(f"##{name} field", hint, value, flags)
    identity, finished = imgui.get_item_id(), imgui.is_item_deactivated()
    describe(ui, f"{name} field", tip)
    if changed:
        ui.drafts[identity] = typed
    if finished and (draft := ui.drafts.pop(identity, value)) != value:
        ui.do(apply, draft)


def pair_field(
    ui: Ui, name: str, value: Vec | None, apply: Apply[Vec], tip: str = "", hint: str = "x, y"
) -> None:
    shown = "" if value is None else pair(value, 4)[1:-1]
    field(ui, name, shown, lambda typed: apply(parse_pair(name.lower(), typed)), tip, hint)


def slider(
    ui: Ui,
    name: str,
    value: float,
    span: Range,
    apply: Apply[float],
    tip: str = "",
    decimals: int = 2,
    logarithmic: bool = False,
    unit: str = "",
) -> None:
    """A slider over the usual values, beside a field that takes any."""
    label(ui, name)
    imgui.set_next_item_width(-_FIELD_WIDTH - 5)
    flags = imgui.SliderFlags_.no_input | imgui.SliderFlags_.no_round_to_format
    flags |= imgui.SliderFlags_.logarithmic if logarithmic else 0
    changed, slid = imgui.slider_float(f"##{name}", span.clamp(value), *span, "", flags)
    describe(ui, name, tip)
    if changed:
        rounded = float(f"{slid:.2g}") if logarithmic else slid
        ui.do(apply, span.clamp(round(rounded, decimals)))
    imgui.same_line(spacing=4)
    imgui.set_next_item_width(_FIELD_WIDTH)
    fitting_decimals = 3 if abs(value) < 10 else 2
    shown = number(value, fitting_decimals if abs(value) < 100 else 0)
    field(ui, f"#{name}", shown + unit, lambda typed: apply(_typed_number(typed)), tip)


def _typed_number(typed: str) -> float:
    return parse_number(typed.replace(",", ".").rstrip("°×px "))


def swatch(colour: Colour) -> None:
    imgui.color_button(f"##{colour}", floats(colour), imgui.ColorEditFlags_.no_tooltip)


def rows(
    ui: Ui,
    name: str,
    count: int,
    current: int,
    row_text: Callable[[int], str],
    choose: Apply[int],
    most: int = 10,
    row_tip: Callable[[int], str] = lambda index: "",
) -> None:
    """A list with room for `most` rows, that follows its current one. Later rows are dimmed."""
    imgui.begin_child(name, (0, _ROW_PX * max(1, min(count, most))))
    imgui.push_font(ui.fonts.regular, SMALL_SIZE)
    imgui.push_style_var_y(imgui.StyleVar_.item_spacing, 4)
    pitch = imgui.get_text_line_height_with_spacing()
    if ui.followed.get(name) != (current, count):
        top, room = imgui.get_scroll_y(), imgui.get_window_height()
        if top <= max(current, 0) * pitch <= top + max(room - pitch, 0):
            ui.followed[name] = current, count
        else:
            imgui.set_scroll_y(max(0, current * pitch - room / 2))
    chosen = None
    clipper = imgui.ListClipper()
    clipper.begin(count, pitch)
    while clipper.step():
        for index in range(clipper.display_start, clipper.display_end):
            colour = ui.theme.muted if 0 <= current < index else ui.theme.text
            words = literal(row_text(index))
            imgui.push_style_color(imgui.Col_.text, packed(colour))
            if imgui.selectable(f"{words}###{index}", index == current)[0]:
                chosen = index
            imgui.pop_style_color()
            is_cut = imgui.calc_text_size(words).x > imgui.get_content_region_avail().x
            describe(ui, f"{name}/{index}", words if is_cut else row_tip(index))
    imgui.pop_style_var()
    imgui.pop_font()
    imgui.end_child()
    if chosen is not None:
        ui.do(choose, chosen)
