"""The user's own code: the line that it has come to, and its variables."""

import textwrap

from imgui_bundle import imgui, imgui_ctx

from visualizer.guests.source import SourceLine
from visualizer.window import widgets
from visualizer.window.look import in_font, packed
from visualizer.window.ui import Ui


def source_view(ui: Ui, source: SourceLine, around: int = 2) -> None:
    theme, first = ui.theme, max(0, source.number - 1 - around)
    lines = textwrap.dedent("\n".join(source.lines[first : source.number + around])).split("\n")
    widgets.note(ui, f"{source.function} in {source.file}")
    with (
        in_font(ui.fonts.mono, 14),
        imgui_ctx.push_style_var(imgui.StyleVar_.item_spacing, imgui.ImVec2(6, 2)),
    ):
        for serial, line in enumerate(lines, first + 1):
            is_current = serial == source.number
            widgets.text(f"{serial:>3}", theme.accent if is_current else theme.muted, wrap=False)
            imgui.same_line()
            # Half the indent, as the panel is narrow. Only the current line is given whole.
            indent = len(line := line.expandtabs(4)) - len(line.lstrip())
            words = " " * (indent // 2) + line.strip()[:400]
            widgets.text(words, theme.text if is_current else theme.muted, wrap=is_current)
            widgets.describe(ui, f"line {serial}", "" if is_current else line.strip()[:400])
            if is_current:
                corner, end = imgui.get_item_rect_min(), imgui.get_item_rect_max()
                right = imgui.get_window_pos().x + imgui.get_window_width() - 8
                lit = packed(theme.accent.faded(0.22))
                target = imgui.get_window_draw_list()
                target.add_rect_filled((corner.x - 3, corner.y), (right, end.y + 1), lit, 3)
        imgui.dummy((0, 4))
        for name, value in source.variables:
            widgets.text(name, theme.left, wrap=False)
            imgui.same_line()
            widgets.text(f"= {value}")
            widgets.describe(ui, f"variable {name}")
