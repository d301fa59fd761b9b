"""Probe mode's panels."""

from functools import partial

from imgui_bundle import imgui, imgui_ctx

from visualizer.audit.comparing import Comparison
from visualizer.core.text import number, parse_number, parse_pair
from visualizer.figures.mask.comparison import method_look
from visualizer.normals.methods import METHODS
from visualizer.window import widgets
from visualizer.window.look import SMALL_SIZE, in_font
from visualizer.window.panels import common
from visualizer.window.panels.code import export_code
from visualizer.window.panels.mask import mask_settings
from visualizer.window.panels.search import code_and_steps, probe_result
from visualizer.window.ui import Ui
from visualizer.workspace.modes.probe.mode import ProbeMode
from visualizer.workspace.preferences import STARTS


def settings(ui: Ui, mode: ProbeMode) -> None:
    widgets.heading(ui, "Search")
    common.method_settings(ui)

    def compare(on: bool) -> None:
        mode.change(all_methods=on)
        mode.playhead.finish()

    tip = "Every method at this point, beside the reference"
    widgets.switch(ui, "Compare all methods", mode.settings.all_methods, compare, tip)
    widgets.heading(ui, "Probe")
    _placement(ui, mode)
    mask_settings(ui)
    export_code(ui)
    common.overlay_switches(ui)


def _placement(ui: Ui, mode: ProbeMode) -> None:
    preferences = ui.workspace.preferences
    result, convention = mode.result, preferences.style.convention

    def set_previous(typed: str) -> None:
        angle = typed.strip().removesuffix("rad").removesuffix("°")
        mode.change(previous=convention.to_degrees(parse_number(angle)) if angle else None)

    def set_incoming(typed: str) -> None:
        vector = convention.vector(parse_pair("incoming", typed)) if typed.strip() else None
        mode.change(incoming=vector)

    def set_start(start: str) -> None:
        preferences.start, mode.first_previous_deg = start, None

    place = partial(mode.place, snap=False)
    widgets.pair_field(
        ui, "Point", result.point if result else None, place, "An exact point, in image pixels"
    )
    incoming = mode.settings.incoming
    shown = convention.vector_text(incoming)[1:-1] if incoming else ""
    tip = "The velocity of a ball that hits here. Drag its round handle, or type your own."
    hint = "made up for you" if result and result.is_example else "dx, dy"
    widgets.field(ui, "Incoming", shown, set_incoming, tip, hint)
    if "previous" in METHODS[preferences.search.method].uses:
        previous = result.previous_deg if result else None
        shown = "" if previous is None else number(convention.angle(previous), 3)
        tip = (
            "The normal that the search starts from. Drag its round handle, or clear this to guess."
        )
        imgui.begin_disabled(result is None)
        widgets.field(ui, "Previous", shown, set_previous, tip, "guess")
        imgui.end_disabled()
        tip = f"Where a new click's previous normal comes from. {STARTS[preferences.start]}."
        widgets.picker(ui, "Start", preferences.start, STARTS, set_start, tip)


def results(ui: Ui, mode: ProbeMode) -> None:
    widgets.heading(ui, "Result")
    if story := mode.story:
        with_reference = mode.is_from_the_audit or "reference" in ui.workspace.preferences.extras
        probe_result(ui, mode, story, with_reference)
    else:
        widgets.headline(ui, "No probe yet", ui.theme.muted)
        widgets.note(ui, "Click near a surface, or drop in an image of your own.")
    common.convention_picker(ui)
    if mode.comparison and mode.is_answered:
        _comparison(ui, mode.comparison)
    code_and_steps(ui, mode)


def _comparison(ui: Ui, comparison: Comparison) -> None:
    angle = ui.workspace.preferences.style.convention.angle_text
    with (
        in_font(ui.fonts.regular, SMALL_SIZE),
        imgui_ctx.begin_table("Methods", 4) as is_shown,
    ):
        for title in ("Method", "Normal", "Tests", "Deviation") if is_shown else ():
            imgui.table_next_column()
            widgets.text(title, ui.theme.muted, wrap=False)
        for name, probe in comparison.probes.items() if is_shown else ():
            off = comparison.deviation_deg(name)
            normal = "none" if probe.normal_deg is None else angle(probe.normal_deg)
            for cell in (
                name,
                normal,
                f"{probe.tests:,}",
                "" if off is None else f"{number(off, 1)}°",
            ):
                imgui.table_next_column()
                widgets.text(
                    cell, method_look(name, ui.theme)[0] if cell is name else None, wrap=False
                )
