"""Asking before unsaved work is dropped."""

from functools import partial

from imgui_bundle import imgui

from visualizer.window import widgets
from visualizer.window.commands import save_work
from visualizer.window.ui import Ui

_TITLE = "Unsaved changes"


def unsaved_question(ui: Ui) -> None:
    workspace = ui.workspace
    if workspace.files.awaiting_consent is None:
        return
    subject, proceed = workspace.files.awaiting_consent
    if not imgui.is_popup_open(_TITLE):
        imgui.open_popup(_TITLE)
    screen = imgui.get_io().display_size
    imgui.set_next_window_pos((screen.x / 2, screen.y / 2), imgui.Cond_.always, (0.5, 0.5))
    imgui.set_next_window_size((400, 0))
    if not imgui.begin_popup_modal(_TITLE, None, imgui.WindowFlags_.no_resize)[0]:
        return
    if subject == "scene":
        widgets.text(f"{workspace.scene.title()} has changes or recorded play that are not saved.")
    else:
        widgets.text(f"The terrain of {workspace.probe.title()} has changes that are not saved.")
    imgui.spacing()
    answers = {
        "Save": lambda: save_work(ui, subject=subject, then=proceed),
        "Discard": proceed,
        "Cancel": lambda: None,
    }
    chosen = ["Cancel"] if imgui.is_key_pressed(imgui.Key.escape) else []
    for name in answers:
        widgets.button(ui, name, partial(chosen.append, name), lit=name == "Save", width=96)
        imgui.same_line()
    imgui.new_line()
    if chosen:
        imgui.close_current_popup()
    imgui.end_popup()
    if chosen:
        workspace.files.awaiting_consent = None
        ui.do(answers[chosen[0]])
