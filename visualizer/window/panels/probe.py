"""Probe mode's panels."""

from functools import partial

from imgui_bundle import imgui, imgui_ctx
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.audit.comparing import Comparison
from visualizer.core.geometry import turn_between
from visualizer.core.text import number, parse_number, parse_pair
from visualizer.figures.mask.comparison import method_look
from visualizer.figures.mask.probe import status_colour
from visualizer.normals.methods import METHODS
from visualizer.normals.probing import Probe
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS
from visualizer.window.look import SMALL_SIZE
from visualizer.window.panels import common
from visualizer.window.panels.code import export_code
from visualizer.window.panels.mask import mask_settings
from visualizer.window.ui import Ui
from visualizer.workspace.modes.probe.mode import ProbeMode
from visualizer.workspace.preferences import STARTS


def settings(ui: Ui, mode: ProbeMode) -> None:
    widgets.heading(ui, "Search")
    common.method_settings(ui)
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
    tip = "The velocity to reflect. Drag its round handle, or clear this for an example."
    hint = "an example" if result and result.is_example else "dx, dy"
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
    if result := mode.result:
        probe_result(ui, result)
    else:
        widgets.headline(ui, "No probe yet", ui.theme.muted)
        widgets.note(ui, "Click near a surface, or drop in an image of your own.")
    common.convention_picker(ui)

    def compare(on: bool) -> None:
        mode.change(all_methods=on)
        mode.playhead.finish()

    tip = "Every method at this point, beside the reference"
    widgets.switch(ui, "Compare all methods", mode.settings.all_methods, compare, tip)
    if mode.comparison:
        _comparison(ui, mode.comparison)
    common.pseudo_code(ui)
    common.step_list(ui)


def _comparison(ui: Ui, comparison: Comparison) -> None:
    angle = ui.workspace.preferences.style.convention.angle_text
    with (
        imgui_ctx.push_font(ui.fonts.regular, SMALL_SIZE),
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


def probe_result(ui: Ui, result: Probe) -> None:
    convention, colour = (
        ui.workspace.preferences.style.convention,
        status_colour(result.status, ui.theme),
    )

    def angle(degrees: float | None) -> str:
        return "none" if degrees is None else convention.angle_text(degrees)

    doubt = "  doubtful" if result.status == "doubtful" else ""
    title = "No surface" if result.normal_deg is None else angle(result.normal_deg) + doubt
    widgets.headline(ui, title, colour)
    imgui.same_line(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - 30)
    copy = COMMANDS["copy"]
    widgets.button(ui, "Copy", partial(copy.run, ui), copy.tip, icons.ICON_FA_COPY, width=30)
    widgets.note(ui, result.explanation, None if result.status == "ok" else colour)
    if result.normal:
        widgets.fact(ui, "Normal", convention.vector_text(result.normal), "As a vector of length 1")
    if result.exact_deg is not None:
        off = (
            ""
            if result.normal_deg is None
            else f", {number(abs(turn_between(result.exact_deg, result.normal_deg)), 1)}° away"
        )
        widgets.fact(ui, "Exact", angle(result.exact_deg) + off, "The normal of the slope tile")
    if result.reflection:
        widgets.fact(ui, "Reflected", convention.vector_text(result.reflection))
    if result.left_deg is not None or result.right_deg is not None:
        stops = f"{angle(result.left_deg)} and {angle(result.right_deg)}"
        widgets.fact(ui, "Detectors", stops, "Where the left and the right detector stopped")
    widgets.fact(ui, "Tests", f"{result.tests:,}", "How many pixels the method looked up")
