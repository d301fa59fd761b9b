"""Exporting the estimator as code, and loading the user's own."""

from functools import partial

from imgui_bundle import imgui

from visualizer.core.text import number
from visualizer.terrain.export.definitions import EXPORTABLE
from visualizer.terrain.export.source import LANGUAGES, described
from visualizer.window import widgets
from visualizer.window.commands import ask_where_to_save, usual_folder
from visualizer.window.ui import FileRequest, Ui


def export_code(ui: Ui) -> None:
    workspace = ui.workspace
    titles = {name: language.title for name, language in LANGUAGES.items()}
    choose = partial(setattr, ui, "language")
    widgets.picker(ui, "Language", ui.language, list(LANGUAGES), choose, faces=titles)
    tip = "Answers from this mask, and a self_test that checks them"
    widgets.switch(
        ui, "With test vectors", ui.with_vectors, partial(setattr, ui, "with_vectors"), tip
    )
    settings, name = workspace.preferences.search, LANGUAGES[ui.language].file_name
    can_export = settings.method in EXPORTABLE
    if can_export:
        ball = workspace.code.ball
        shape = f" bounce_shape is for {ball.shape.name}." if ball.shape else ""
        widgets.note(
            ui,
            f"surface_normal and bounce, by {described(settings)}, with the ball's bounce "
            f"{number(ball.restitution)} and friction {number(ball.friction)}.{shape}",
        )
    save = partial(workspace.code.export, ui.language, ui.with_vectors)
    ask = partial(ask_where_to_save, ui, "Export the code", name, save)
    copy = partial(
        workspace.code.with_source, ui.language, ui.with_vectors, name, partial(_copy, ui)
    )
    tip = "With these settings, and your engine's angles"
    half = (imgui.get_content_region_avail().x - 4) // 2
    widgets.button(ui, "Copy code", copy, tip, "Copy", width=half, enabled=can_export)
    imgui.same_line(spacing=4)
    widgets.button(ui, "Export", ask, tip, width=half, enabled=can_export)
    if not can_export:
        widgets.note(ui, f"These methods can be exported: {', '.join(EXPORTABLE)}.")


def own_function(ui: Ui) -> None:
    use = ui.workspace.code.use_function
    request = FileRequest(
        "Run your own function", ("*.py",), lambda p: use(str(p)), usual_folder(ui)
    )
    tip = "Runs a Python file of yours, and debugs its surface_normal(is_solid, x, y, previous_deg)"
    widgets.wide_button(
        ui, "Use my own function", partial(setattr, ui, "file_request", request), tip
    )


def _copy(ui: Ui, source: str) -> None:
    imgui.set_clipboard_text(source)
    ui.workspace.notices.post(f"Copied {len(source.splitlines())} lines")
