"""Exporting the estimator as code, and loading the user's own."""

from functools import partial
from pathlib import Path
from typing import Any

from imgui_bundle import imgui, imgui_ctx

from visualizer.core.text import count
from visualizer.terrain.export.definitions import EXPORTABLE
from visualizer.terrain.export.source import LANGUAGES
from visualizer.window.look import in_font
from visualizer.window.sections import Section
from visualizer.window.ui import Ui

_PARTS = {
    "The normal": "Only surface_normal, which is short enough to teach from",
    "With the bounce": "Also bounce, for a ball that never sinks or passes through",
}


def export_section(ui: Ui) -> Section:
    def show() -> None:
        is_probing = ui.workspace.mode is ui.workspace.probe
        ui.code_choice = ui.code_choice._replace(is_normal_only=is_probing)
        ui.show_code_export = True

    return Section(
        "", partial(ui.wide_button, "Export code for my game", show), ("Export",), "plain"
    )


def export_code(ui: Ui) -> None:
    workspace, choice = ui.workspace, ui.code_choice

    def change(name: str, to: Any) -> None:
        ui.code_choice = choice._replace(**{name: to})

    def want_a_demo(is_wanted: bool) -> None:
        ui.code_choice = choice._replace(has_demo=is_wanted, language="python")

    titles = {name: language.title for name, language in LANGUAGES.items()}
    ui.picker("Language", choice.language, list(titles), partial(change, "language"), faces=titles)
    ui.label("Holds")
    normal, both = _PARTS
    part = normal if choice.is_normal_only else both
    ui.segments(part, _PARTS, lambda to: change("is_normal_only", to == normal))
    tip = "Answers from this mask, and a self_test that checks them"
    ui.switch("With test vectors", choice.has_vectors, partial(change, "has_vectors"), tip)
    imgui.same_line(spacing=20)
    tip = "A second file, in Python, which throws balls on this image with the code"
    has_demo = choice.has_demo and choice.language == "python"
    ui.switch("With a pygame demo", has_demo, want_a_demo, tip)
    if workspace.preferences.search.method not in EXPORTABLE:
        ui.note(f"These methods can be exported: {', '.join(EXPORTABLE)}.", ui.theme.warning)
        return
    name = LANGUAGES[choice.language].file_name
    source = _listing(ui, name)

    def save(path: Path) -> None:
        workspace.code.export(choice, path)
        ui.show_code_export = False

    half = (imgui.get_content_region_avail().x - 4) // 2
    tip, lines = "With these settings, and your engine's angles", count(source.count("\n"), "line")
    ui.button("Copy code", partial(ui.copy, source, lines), tip, f"Copy {lines}", width=half)
    imgui.same_line(spacing=4)
    ask = partial(ui.ask_where_to_save, "Export the code", name, save)
    ui.button("Export", ask, tip, "Save", lit=True, width=half)


def _listing(ui: Ui, file_name: str) -> str:
    workspace, preferences = ui.workspace, ui.workspace.preferences
    asked = ui.code_choice, preferences.search, preferences.convention, workspace.code.ball
    if (inputs := (*asked, workspace.session.image)) != ui.shown_code[0]:
        ui.shown_code = inputs, ""

        def take(source: str) -> None:
            ui.shown_code = inputs, source

        ui.do(workspace.code.with_source, ui.code_choice, file_name, take, "listing")
    room = imgui.ImVec2(0, -imgui.get_frame_height_with_spacing())
    flags = imgui.ChildFlags_.borders, imgui.WindowFlags_.horizontal_scrollbar
    with imgui_ctx.begin_child("Code", room, *flags), in_font(ui.fonts.mono, 14.5):
        ui.text(ui.shown_code[1], wrap=False)
    return ui.shown_code[1]


def own_function(ui: Ui) -> None:
    use = ui.workspace.code.use_function
    ask = partial(ui.ask_for_a_file, "Run your own function", [".py"], lambda path: use(str(path)))
    tip = "Runs a Python file of yours, and debugs its surface_normal(is_solid, x, y, previous_deg)"
    ui.wide_button("Use my own function", ask, tip)
