"""Exporting the estimator as code, and loading the user's own."""

from functools import partial

from visualizer.normals.export import EXPORTABLE, LANGUAGES
from visualizer.window import widgets
from visualizer.window.commands import usual_folder
from visualizer.window.ui import FileRequest, Ui


def export_code(ui: Ui) -> None:
    workspace = ui.workspace
    if not widgets.fold(ui, "Code"):
        return
    widgets.picker(ui, "Language", ui.language, list(LANGUAGES), partial(setattr, ui, "language"))
    widgets.switch(
        ui,
        "With test vectors",
        ui.with_vectors,
        partial(setattr, ui, "with_vectors"),
        "Answers from this mask, and a self_test that checks them",
    )
    can_export, suffix = (
        workspace.preferences.search.method in EXPORTABLE,
        LANGUAGES[ui.language].suffix,
    )

    save = partial(workspace.code.export, ui.language, ui.with_vectors)
    request = FileRequest(
        "Export the code",
        (f"*{suffix}",),
        save,
        usual_folder(ui) / f"surface_normal{suffix}",
        saving=True,
    )
    widgets.button(
        ui,
        "Export",
        partial(setattr, ui, "file_request", request),
        "With these settings, and your engine's angles",
        width=-1,
        enabled=can_export,
    )
    if not can_export:
        widgets.note(ui, f"These methods can be exported: {', '.join(EXPORTABLE)}.")
    request = FileRequest(
        "Run your own function",
        ("*.py",),
        lambda path: workspace.code.use_function(str(path)),
        usual_folder(ui),
    )
    tip = "Runs a Python file of yours, and debugs its surface_normal(is_solid, x, y, previous_deg)"
    widgets.button(
        ui, "Use my own function", partial(setattr, ui, "file_request", request), tip, width=-1
    )
