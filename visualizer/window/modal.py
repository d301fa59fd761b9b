"""A dialog that must be answered before anything else."""

from collections.abc import Callable, Mapping
from functools import partial

from imgui_bundle import imgui

from visualizer.window import widgets
from visualizer.window.ui import Ui

Answers = Mapping[str, Callable[[], object]]


def modal(
    ui: Ui,
    title: str,
    contents: Callable[[], object],
    answers: Answers,
    close: Callable[[], object],
    width: float = 460,
) -> None:
    """The first answer is the usual one. `close` is called before any, and on Esc."""
    if not imgui.is_popup_open(title):
        imgui.open_popup(title)
    imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), pivot=(0.5, 0.45))
    imgui.set_next_window_size((width, 0))
    if not imgui.begin_popup_modal(title, None, imgui.WindowFlags_.no_resize)[0]:
        return
    contents()
    imgui.spacing()
    chosen = ["Cancel"] if imgui.is_key_pressed(imgui.Key.escape) else []
    for index, name in enumerate((*answers, "Cancel")):
        widgets.button(ui, name, partial(chosen.append, name), lit=index == 0)
        imgui.same_line()
    imgui.new_line()
    if chosen:
        imgui.close_current_popup()
    imgui.end_popup()
    if chosen:
        close()
        ui.do(answers.get(chosen[0], lambda: None))
