"""Exporting the estimator as code, and loading the user's own."""

from functools import partial

from visualizer.normals.export import EXPORTABLE, LANGUAGES
from visualizer.window import widgets
from visualizer.window.commands import ask_where_to_save, usual_folder
from visualizer.window.ui import FileRequest, Ui


def export_code(ui: Ui) -> None:
    workspace = ui.workspace
    if not widgets.fold(ui, "Code"):
        return
    widgets.picker(ui, "Language", ui.language, list(LANGUAGES), partial(setattr, ui, "language"))
    tip = "Answers from this mask, and a self_test that checks them"
    widgets.switch(
        ui, "With test vectors", ui.with_vectors, partial(setattr, ui, "with_vectors"), tip
    )
    can_export = workspace.preferences.search.method in EXPORTABLE
    save = partial(workspace.code.export, ui.language, ui.with_vectors)
    name = f"surface_normal{LANGUAGES[ui.language].suffix}"
    ask = partial(ask_where_to_save, ui, "Export the code", name, save)
    tip = "With these settings, and your engine's angles"
    widgets.wide_button(ui, "Export", ask, tip, enabled=can_export)
    if not can_export:
        widgets.note(ui, f"These methods can be exported: {', '.join(EXPORTABLE)}.")
    use = workspace.code.use_function
    request = FileRequest(
        "Run your own function", ("*.py",), lambda p: use(str(p)), usual_folder(ui)
    )
    tip = "Runs a Python file of yours, and debugs its surface_normal(is_solid, x, y, previous_deg)"
    widgets.wide_button(
        ui, "Use my own function", partial(setattr, ui, "file_request", request), tip
    )
