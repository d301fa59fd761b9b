"""Notices and progress bars, stacked in the top left corner of the canvas."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core.geometry import Box
from visualizer.core.text import with_quotes
from visualizer.figures.draw.theme import Colour
from visualizer.window import widgets
from visualizer.window.look import packed
from visualizer.window.ui import Ui

_FLAGS = (
    imgui.WindowFlags_.no_decoration
    | imgui.WindowFlags_.always_auto_resize
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_focus_on_appearing
)


def toasts(ui: Ui, canvas: Box) -> None:
    workspace, theme = ui.workspace, ui.theme
    top, width = canvas.top + 12, min(460, canvas.width - 90)

    @contextmanager
    def toast(name: str, words: str, border: Colour) -> Iterator[None]:
        nonlocal top
        imgui.set_next_window_pos((canvas.left + 12, top))
        imgui.push_style_color(imgui.Col_.border, packed(border))
        imgui.begin(name, None, _FLAGS)
        imgui.pop_style_color()
        imgui.align_text_to_frame_padding()
        imgui.push_text_wrap_pos(width)
        imgui.text_unformatted(widgets.printable(with_quotes(words)))
        imgui.pop_text_wrap_pos()
        imgui.same_line(spacing=10)
        yield
        top += imgui.get_window_height() + 6
        imgui.end()

    for index, job in enumerate(workspace.jobs.visible()):
        with toast(f"Job {index}", job.title, theme.border):
            # A negative share makes imgui's bar sweep to and fro.
            imgui.progress_bar(job.progress or -imgui.get_time(), (90, 0), "")
            imgui.same_line()
            widgets.button(ui, "Cancel", job.cancel)
    for index, notice in enumerate(workspace.notices.current()):
        with toast(
            f"Notice {index}", notice.text, theme.failure if notice.is_error else theme.border
        ):
            dismiss = partial(workspace.notices.dismiss, notice)
            widgets.button(ui, "Dismiss", dismiss, "Dismiss (Esc)", icons.ICON_FA_XMARK)
