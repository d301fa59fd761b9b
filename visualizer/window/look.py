"""Fonts, spacing and colours for imgui."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

from imgui_bundle import imgui

from visualizer.figures.draw import fonts
from visualizer.figures.draw.style import Colour, Theme

TEXT_SIZE = 16.0
SMALL_SIZE = 14.0
LINE_PER_EM = 1.172
"""imgui sizes a font by its line, and figures by its em."""


@dataclass(frozen=True)
class Fonts:
    regular: imgui.ImFont
    bold: imgui.ImFont
    mono: imgui.ImFont


def load_fonts() -> Fonts:
    def load(name: str, size: float = TEXT_SIZE, merge: bool = False) -> imgui.ImFont:
        config = imgui.ImFontConfig()
        config.merge_mode = merge
        return imgui.get_io().fonts.add_font_from_file_ttf(str(fonts.font_path(name)), size, config)

    regular = load(fonts.REGULAR)
    load(fonts.ICONS, 13, merge=True)
    return Fonts(regular, load(fonts.BOLD), load(fonts.MONO))


@contextmanager
def in_font(font: imgui.ImFont, size: float) -> Iterator[None]:
    """imgui-bundle's own takes no size before 1.93."""
    imgui.push_font(font, size)
    try:
        yield
    finally:
        imgui.pop_font()


@lru_cache(maxsize=1024)
def packed(colour: Colour) -> int:
    return colour.alpha << 24 | colour.blue << 16 | colour.green << 8 | colour.red


def floats(colour: Colour) -> imgui.ImVec4:
    return imgui.ImVec4(*(part / 255 for part in colour))


def apply_theme(theme: Theme) -> None:
    style = imgui.get_style()
    style.window_padding = imgui.ImVec2(12, 10)
    style.frame_padding = imgui.ImVec2(8, 4)
    style.item_spacing = imgui.ImVec2(6, 6)
    style.item_inner_spacing = imgui.ImVec2(6, 4)
    style.cell_padding = imgui.ImVec2(4, 2)
    style.frame_rounding = style.grab_rounding = style.child_rounding = 4
    style.popup_rounding = style.window_rounding = style.scrollbar_rounding = 6
    style.scrollbar_size = style.grab_min_size = 10
    style.hover_delay_short = 0.35
    style.disabled_alpha = 0.45

    hovered, clear = theme.control.mixed(theme.text, 0.1), theme.panel.faded(0)
    chosen = theme.control.mixed(theme.accent, 0.35)
    slots = {
        theme.text: "text input_text_cursor",
        theme.muted: "text_disabled scrollbar_grab_hovered scrollbar_grab_active",
        theme.panel: "window_bg popup_bg menu_bar_bg",
        theme.border: "border separator scrollbar_grab table_border_strong table_border_light",
        theme.control: "frame_bg button title_bg title_bg_active table_header_bg",
        hovered: "frame_bg_hovered frame_bg_active button_hovered header_hovered",
        chosen: "button_active header header_active text_selected_bg checkbox_selected_bg",
        theme.accent: "check_mark slider_grab slider_grab_active plot_histogram nav_cursor",
        theme.canvas.faded(0.6): "modal_window_dim_bg",
        clear: "scrollbar_bg child_bg resize_grip",
    }
    for colour, names in slots.items():
        # imgui-bundle 1.92, the last for Intel Macs, lacks some.
        for name in imgui.Col_.__members__.keys() & names.split():
            style.set_color_(imgui.Col_[name], floats(colour))
