"""Controls in the house style. Each takes its value, and a function to call with a new one."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any, ParamSpec, TypeVar

from imgui_bundle import imgui, imgui_ctx

from visualizer.core.geometry import Box, Vec, clamp
from visualizer.core.limits import Range
from visualizer.core.text import capitalised, number, pair, parse_number, parse_pair, with_quotes
from visualizer.figures.draw.style import THEMES, Colour, Theme, rgb
from visualizer.window.look import SMALL_SIZE, Fonts, floats, in_font, packed
from visualizer.workspace.workspace import Workspace

P = ParamSpec("P")
T = TypeVar("T")
Action = Callable[[], object]
Apply = Callable[[T], object]
Options = Iterable[str]
"""Names to choose from. A mapping also gives the tooltip of each."""
LABEL_WIDTH = 78
_FIELD_WIDTH = 58
_ROW_PX = 18
_WHEEL_ZOOM = 2**0.25
_FIXED = (
    imgui.WindowFlags_.no_title_bar
    | imgui.WindowFlags_.no_background
    | imgui.WindowFlags_.no_resize
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_saved_settings
    | imgui.WindowFlags_.no_bring_to_front_on_focus
    | imgui.WindowFlags_.no_focus_on_appearing
)
PANEL_WIDTH = 300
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


def place_dialog(width: float = 0, height: float = 0) -> None:
    """In the middle of the window, until the user moves it. With no size, it takes its own."""
    centre, when = imgui.get_main_viewport().get_center(), imgui.Cond_.appearing
    imgui.set_next_window_pos(centre, when, (0.5, 0.5))
    if width:
        imgui.set_next_window_size((width, height), when)


def begin_modal(title: str, width: float, middle: float) -> bool:
    """`middle` is the share of its height that lies above the centre of the window."""
    imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), pivot=(0.5, middle))
    imgui.set_next_window_size((width, 0))
    return imgui.begin_popup_modal(title, None, imgui.WindowFlags_.no_resize)[0]


def wheel_zoom() -> float:
    """The factor that this frame's turn of the wheel asks for."""
    return math.pow(_WHEEL_ZOOM, clamp(imgui.get_io().mouse_wheel, -8, 8))


def fill(box: Box, colour: Colour) -> None:
    """Behind everything."""
    imgui.get_background_draw_list().add_rect_filled(box.origin, box.end, packed(colour))


def setter(owner: object, name: str) -> Apply[Any]:
    return partial(setattr, owner, name)


def printable(words: str) -> str:
    """A file's name may hold bytes that are no Unicode, which imgui refuses."""
    return words.encode(errors="replace").decode()


def literal(words: str) -> str:
    """A user's text as a control's label, where imgui would hide all after `##`."""
    return printable(words).replace("#", "#\N{ZERO WIDTH SPACE}")


def wrapped_text(words: str, right: float) -> None:
    """It wraps at `right`: 0 is the edge of the window, and -1 nowhere."""
    imgui.push_text_wrap_pos(right)
    imgui.text_unformatted(printable(words))
    imgui.pop_text_wrap_pos()


def in_colour(colour: Colour, slot: int = imgui.Col_.text) -> AbstractContextManager[object]:
    return imgui_ctx.push_style_color(slot, floats(colour))


def _cut_to(words: str, width: float) -> str:
    if imgui.calc_text_size(words := printable(words)[:200]).x <= width:
        return words
    while words and imgui.calc_text_size(f"{words}…").x > width:
        words = words[:-1]
    return f"{words}…"


def _tips_of(options: Options) -> Mapping[str, str]:
    return options if isinstance(options, Mapping) else dict.fromkeys(options, "")


def _typed_number(typed: str) -> float:
    return parse_number(typed.replace(",", ".").rstrip("°×pxs "))


class Widgets:
    """The controls, and what they remember from one frame to the next."""

    def __init__(self, workspace: Workspace, fonts: Fonts) -> None:
        self.workspace, self.fonts = workspace, fonts
        self.landmarks: dict[str, Box] = {}
        """Where each named control was drawn in the last frame, for driving it by script."""
        self._drafts: dict[int, str] = {}
        """Text being typed, by field."""
        self.unfolded: dict[str, bool] = {}
        self.followed: dict[str, object] = {}
        """The row that each list last scrolled to."""

    @property
    def theme(self) -> Theme:
        return THEMES[self.workspace.preferences.theme]

    def do(self, action: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Run an action; bad input becomes a notice."""
        with self.workspace.notices.reporting():
            action(*args, **kwargs)

    def describe(self, name: str, tip: str = "") -> None:
        """Name the control just drawn, and give it a tooltip."""
        corner = imgui.get_item_rect_min()
        self.landmarks[name] = Box(corner.x, corner.y, *imgui.get_item_rect_size())
        is_pointed_at = bool(tip) and imgui.is_item_hovered(imgui.HoveredFlags_.for_tooltip)
        if is_pointed_at and not imgui.is_item_active():
            if imgui.get_window_pos().x + imgui.get_window_width() <= PANEL_WIDTH:
                # Beside the panel, where it hides none of the numbers that the control changes.
                lowest = imgui.get_io().display_size.y
                pivot = (0, 1 if corner.y > 0.75 * lowest else 0)
                imgui.set_next_window_pos((PANEL_WIDTH + 6, corner.y), pivot=pivot)
            imgui.begin_tooltip()
            wrapped_text(tip, 320)
            imgui.end_tooltip()

    def note(self, words: str, colour: Colour | None = None) -> None:
        with in_font(self.fonts.regular, SMALL_SIZE):
            self.text(with_quotes(words), colour or self.theme.muted)

    def heading(self, title: str) -> None:
        if imgui.get_cursor_pos_y() > 16:
            imgui.dummy((0, 4))
        with in_font(self.fonts.bold, 13):
            self.text(title.upper(), self.theme.muted)

    def headline(self, words: str, colour: Colour) -> None:
        with in_font(self.fonts.bold, 22):
            self.text(words, colour)

    def fold(self, title: str) -> bool:
        """A section that stays out of the way until it is wanted."""
        is_open = self.unfolded.setdefault(title, False)
        imgui.dummy((0, 1))
        font = self.fonts.bold if is_open else self.fonts.regular
        with in_colour(self.theme.text if is_open else self.theme.muted), in_font(font, 15):
            if imgui.selectable(title, False)[0]:
                self.unfolded[title] = not is_open
        self._chevron(down=is_open)
        self.describe(title)
        return is_open

    def _chevron(self, down: bool = True) -> None:
        """At the right end of the control just drawn."""
        middle = (imgui.get_item_rect_min().y + imgui.get_item_rect_max().y) / 2
        centre = Vec(imgui.get_item_rect_max().x - 12, middle)
        stroke = [p if down else p.perpendicular() for p in (Vec(-4, -2), Vec(0, 2), Vec(4, -2))]
        target, ink = imgui.get_window_draw_list(), packed(self.theme.muted)
        target.add_polyline([centre + point for point in stroke], ink, thickness=1.6, flags=0)

    def label(self, name: str) -> None:
        """Starts a row; the next control fills the rest of it."""
        imgui.align_text_to_frame_padding()
        self.text(name, wrap=False)
        imgui.same_line(imgui.get_cursor_start_pos().x + LABEL_WIDTH)
        imgui.set_next_item_width(-1)

    def _labelled(self, name: str) -> str:
        """A `#` before a control's name leaves its label out. Returns the bare name."""
        if not name.startswith("#"):
            self.label(name)
        return name.lstrip("#")

    def fact(self, name: str, value: str, tip: str = "", wrap: bool = True) -> None:
        with imgui_ctx.begin_group():
            self.text(name, self.theme.muted, wrap=False)
            imgui.same_line(LABEL_WIDTH + 6)
            self.text(value, wrap=wrap)
        self.describe(f"fact {name}", tip)

    def button(
        self,
        name: str,
        action: Action,
        tip: str = "",
        face: str = "",
        lit: bool = False,
        width: float = 0,
        enabled: bool = True,
    ) -> None:
        if lit:
            for slot in (imgui.Col_.button, imgui.Col_.button_hovered, imgui.Col_.button_active):
                imgui.push_style_color(slot, packed(self.theme.accent))
            imgui.push_style_color(imgui.Col_.text, packed(rgb(0xFFFFFF)))
        imgui.begin_disabled(not enabled)
        pressed = imgui.button(f"{literal(face or name)}###{name}", (width, 0))
        imgui.end_disabled()
        if lit:
            imgui.pop_style_color(4)
        self.describe(name, tip)
        if pressed:
            self.do(action)

    def wide_button(self, name: str, action: Action, tip: str = "", **looks: Any) -> None:
        self.button(name, action, tip, width=-1, **looks)

    def segments(self, current: str, options: Options, apply: Apply[str]) -> None:
        """A row of buttons of which one is lit."""
        tips = _tips_of(options)
        width = (imgui.get_content_region_avail().x - 2 * (len(tips) - 1)) // len(tips)
        imgui.push_style_var_x(imgui.StyleVar_.frame_padding, 1)
        for index, (name, tip) in enumerate(tips.items()):
            if index:
                imgui.same_line(spacing=2)
            face = capitalised(name)
            self.button(face, partial(apply, name), tip, lit=name == current, width=width)
        imgui.pop_style_var()

    def switch(self, name: str, value: bool, apply: Apply[bool], tip: str = "") -> None:
        changed, value = imgui.checkbox(name if name.startswith("##") else literal(name), value)
        self.describe(name, tip)
        if changed:
            self.do(apply, value)

    def picker(
        self,
        name: str,
        current: str,
        options: Options,
        apply: Apply[str],
        tip: str = "",
        faces: Mapping[str, str] | None = None,
        asides: Mapping[str, str] | None = None,
    ) -> None:
        """A drop-down list."""
        tips, faces = _tips_of(options), faces or {}
        name = self._labelled(name)
        shown = literal(_cut_to(faces.get(current, current), imgui.calc_item_width() - 26))
        flags = imgui.ComboFlags_.height_large | imgui.ComboFlags_.no_arrow_button
        if not imgui.begin_combo(f"##{name}", shown, flags):
            self._chevron()
            self.describe(name, tip or tips.get(current, ""))
            return
        chosen = None
        for option, option_tip in tips.items():
            if imgui.selectable(literal(faces.get(option, option)), option == current)[0]:
                chosen = option
            self.describe(f"{name}/{option}", option_tip)
            if asides:
                imgui.same_line(LABEL_WIDTH)
                self.text(asides[option], self.theme.muted, wrap=False)
        self.close_on_escape()
        imgui.end_combo()
        if chosen is not None:
            self.do(apply, chosen)

    def optional_picker(
        self, name: str, current: str | None, options: Options, apply: Apply[str | None], tip: str
    ) -> None:
        tips = _tips_of(options)
        offered, shown = {"none": "", **tips}, current or "none"
        self.picker(name, shown, offered, lambda to: apply(to if to in tips else None), tip)

    def field(
        self, name: str, value: str, apply: Apply[str], tip: str = "", hint: str = ""
    ) -> None:
        """Text that is applied on Enter, or on leaving it."""
        name = self._labelled(name)
        flags = imgui.InputTextFlags_.auto_select_all
        changed, typed = imgui.input_text_with_hint(f"##{name} field", hint, value, flags)
        identity, finished = imgui.get_item_id(), imgui.is_item_deactivated()
        self.describe(f"{name} field", tip)
        if changed:
            self._drafts[identity] = typed
        if finished and (draft := self._drafts.pop(identity, value)) != value:
            self.do(apply, draft)

    def pair_field(
        self, name: str, value: Vec | None, apply: Apply[Vec], tip: str = "", hint: str = "x, y"
    ) -> None:
        shown = "" if value is None else pair(value, 4)[1:-1]
        self.field(name, shown, lambda typed: apply(parse_pair(name.lower(), typed)), tip, hint)

    def slider(
        self,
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
        self.label(name)
        imgui.set_next_item_width(-_FIELD_WIDTH - 5)
        flags = imgui.SliderFlags_.no_input | imgui.SliderFlags_.no_round_to_format
        flags |= imgui.SliderFlags_.logarithmic if logarithmic else 0
        changed, slid = imgui.slider_float(f"##{name}", span.clamp(value), *span, "", flags)
        self.describe(name, tip)
        if changed:
            rounded = float(f"{slid:.2g}") if logarithmic else slid
            self.do(apply, span.clamp(round(rounded, decimals)))
        imgui.same_line(spacing=4)
        imgui.set_next_item_width(_FIELD_WIDTH)
        fitting_decimals = 3 if abs(value) < 10 else 2
        shown = number(value, fitting_decimals if abs(value) < 100 else 0)
        self.field(f"#{name}", shown + unit, lambda typed: apply(_typed_number(typed)), tip)

    def rows(
        self,
        name: str,
        count: int,
        current: int,
        row_text: Callable[[int], str],
        choose: Apply[int],
        most: int = 10,
        row_tip: Callable[[int], str] = lambda index: "",
        least: int = 1,
    ) -> None:
        """A list with room for `most` rows, that follows its current one. Later rows are dimmed."""
        imgui.begin_child(name, (0, _ROW_PX * max(least, min(count, most))))
        imgui.push_font(self.fonts.regular, SMALL_SIZE)
        imgui.push_style_var_y(imgui.StyleVar_.item_spacing, 4)
        pitch = imgui.get_text_line_height_with_spacing()
        if self.followed.get(name) != (current, count):
            top, room = imgui.get_scroll_y(), imgui.get_window_height()
            if top <= max(current, 0) * pitch <= top + max(room - pitch, 0):
                self.followed[name] = current, count
            else:
                imgui.set_scroll_y(max(0, current * pitch - room / 2))
        chosen = None
        clipper = imgui.ListClipper()
        clipper.begin(count, pitch)
        while clipper.step():
            for index in range(clipper.display_start, clipper.display_end):
                words = literal(row_text(index))
                with in_colour(self.theme.muted if 0 <= current < index else self.theme.text):
                    if imgui.selectable(f"{words}###{index}", index == current)[0]:
                        chosen = index
                is_cut = imgui.calc_text_size(words).x > imgui.get_content_region_avail().x
                self.describe(f"{name}/{index}", words if is_cut else row_tip(index))
        imgui.pop_style_var()
        imgui.pop_font()
        imgui.end_child()
        if chosen is not None:
            self.do(choose, chosen)

    def text(self, words: str, colour: Colour | None = None, wrap: bool = True) -> None:
        with in_colour(colour) if colour else nullcontext():
            wrapped_text(words, 0 if wrap else -1)

    def swatch(self, colour: Colour) -> None:
        imgui.color_button(f"##{colour}", floats(colour), imgui.ColorEditFlags_.no_tooltip)

    def close_on_escape(self) -> None:
        if imgui.is_key_pressed(imgui.Key.escape):
            imgui.close_current_popup()
