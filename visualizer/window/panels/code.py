"""Exporting the estimator as code, and loading the user's own."""

from functools import partial

from imgui_bundle import imgui

from visualizer.core.text import number
from visualizer.terrain.export.definitions import EXPORTABLE
from visualizer.terrain.export.source import LANGUAGES, described
from visualizer.window.ui import Ui
from visualizer.window.widgets import setter


def export_code(ui: Ui) -> None:
    workspace = ui.workspace
    titles = {name: language.title for name, language in LANGUAGES.items()}
    choose = setter(ui, "language")
    ui.picker("Language", ui.language, list(LANGUAGES), choose, faces=titles)
    tip = "Answers from this mask, and a self_test that checks them"
    ui.switch("With test vectors", ui.with_vectors, setter(ui, "with_vectors"), tip)
    settings, name = workspace.preferences.search, LANGUAGES[ui.language].file_name
    can_export = settings.method in EXPORTABLE
    if can_export:
        ball = workspace.code.ball
        shape = f" bounce_shape is for {ball.shape.name}." if ball.shape else ""
        ui.note(
            f"surface_normal and bounce, by {described(settings)}, with the ball's bounce "
            f"{number(ball.restitution)} and friction {number(ball.friction)}.{shape}",
        )
    save = partial(workspace.code.export, ui.language, ui.with_vectors)
    ask = partial(ui.ask_where_to_save, "Export the code", name, save)
    use = partial(_copy, ui)
    copy = partial(workspace.code.with_source, ui.language, ui.with_vectors, name, use)
    tip = "With these settings, and your engine's angles"
    half = (imgui.get_content_region_avail().x - 4) // 2
    ui.button("Copy code", copy, tip, "Copy", width=half, enabled=can_export)
    imgui.same_line(spacing=4)
    ui.button("Export", ask, tip, width=half, enabled=can_export)
    if not can_export:
        ui.note(f"These methods can be exported: {', '.join(EXPORTABLE)}.")


def own_function(ui: Ui) -> None:
    use = ui.workspace.code.use_function
    ask = partial(ui.ask_for_a_file, "Run your own function", [".py"], lambda path: use(str(path)))
    tip = "Runs a Python file of yours, and debugs its surface_normal(is_solid, x, y, previous_deg)"
    ui.wide_button("Use my own function", ask, tip)


def _copy(ui: Ui, source: str) -> None:
    ui.copy(source, f"{len(source.splitlines())} lines")
