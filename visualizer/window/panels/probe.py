"""Probe mode's panels."""

from collections.abc import Iterator
from functools import partial

from imgui_bundle import imgui, imgui_ctx

from visualizer.core.text import number, parse_number, parse_pair
from visualizer.figures.draw.style import Colour
from visualizer.figures.terrain.tuning import method_look
from visualizer.terrain.audit.comparing import Comparison
from visualizer.terrain.normals.methods import METHODS
from visualizer.window.look import SMALL_SIZE, in_font
from visualizer.window.panels import common
from visualizer.window.panels.code import export_section, own_function
from visualizer.window.panels.mask import mask_sections
from visualizer.window.panels.search import method_section, probe_result, shape_picker
from visualizer.window.panels.tuning import search_section, tuning_section
from visualizer.window.sections import Section
from visualizer.window.ui import Ui
from visualizer.workspace.modes.probe import ProbeMode
from visualizer.workspace.preferences import STARTS

_START_FACES = {
    "tilted": "Off to one side",
    "guess": "From 8 samples",
    "last": "From the last answer",
}


def sections(ui: Ui, mode: ProbeMode) -> Iterator[Section]:
    yield search_section(ui)
    yield Section("", partial(_result, ui, mode), look="result")
    if ui.workspace.audit.tuning:
        yield tuning_section(ui)
    picker = partial(shape_picker, ui, "A point")
    yield Section("Probe with a sprite", picker, ("Shape",), matters=mode.settings.shape)
    yield method_section(ui, mode)
    names = ("Point", "Incoming", "Previous", "Compare all methods", "Angles as")
    yield Section("More settings", partial(_more, ui, mode), names)
    yield from mask_sections(ui)
    if mode.result:
        yield export_section(ui)


def _more(ui: Ui, mode: ProbeMode) -> None:
    def compare(on: bool) -> None:
        mode.change(all_methods=on)
        mode.playhead.finish()

    _placement(ui, mode)
    common.convention_picker(ui)
    tip = "Every method at this point, beside the reference"
    ui.switch("Compare all methods", mode.settings.all_methods, compare, tip)
    own_function(ui)


def _placement(ui: Ui, mode: ProbeMode) -> None:
    preferences = ui.workspace.preferences
    result, convention = mode.result, preferences.style.convention

    def set_previous(typed: str) -> None:
        angle = typed.strip().removesuffix("rad").removesuffix("°")
        mode.set_previous(convention.to_degrees(parse_number(angle)) if angle else None)

    def set_incoming(typed: str) -> None:
        vector = convention.vector(parse_pair("incoming", typed)) if typed.strip() else None
        mode.change(incoming=vector, example=False)

    def set_start(start: str) -> None:
        preferences.start, mode.first_previous_deg = start, None

    place = partial(mode.place, snap=False)
    ui.pair_field("Point", mode.settings.at, place, "An exact point, in image pixels")
    incoming = mode.settings.incoming
    shown = convention.vector_text(incoming)[1:-1] if incoming else ""
    tip = "The velocity of a ball that hits here. Drag its round handle, or type your own."
    hint = "an example is shown" if result and result.is_example else "dx, dy"
    ui.field("Incoming", shown, set_incoming, tip, hint)
    if "previous" in METHODS[preferences.search.method].uses:
        previous = result.previous_deg if result and not result.is_aim_ours else None
        shown = "" if previous is None else number(convention.angle(previous), 3)
        tip = "The normal that the search starts from. In a game, it is the last frame's."
        imgui.begin_disabled(result is None)
        ui.field("Previous", shown, set_previous, tip, "none")
        imgui.end_disabled()
        tip = f"Where the search of a new click starts. {STARTS[preferences.start]}."
        ui.picker("Start", preferences.start, STARTS, set_start, tip, _START_FACES)


def _result(ui: Ui, mode: ProbeMode) -> None:
    imgui.dummy((0, 6))
    if story := mode.story:
        probe_result(ui, mode, story)
    else:
        ui.headline("Click near the ground", ui.theme.muted)
        ui.note("You will see how its normal is found: the direction straight out of it.")
    if mode.comparison and mode.is_answered:
        _comparison(ui, mode.comparison)
    imgui.dummy((0, 6))


def _comparison(ui: Ui, comparison: Comparison) -> None:
    angle, muted = ui.workspace.mode.convention.angle_text, ui.theme.muted
    cells: list[tuple[str, Colour | None]]
    cells = [(title, muted) for title in ("Method", "Normal", "Tests", "Deviation")]
    for name, probe in comparison.probes.items():
        off = comparison.deviation_deg(name)
        normal = "none" if probe.normal_deg is None else angle(probe.normal_deg)
        facts = normal, f"{probe.tests:,}", "" if off is None else f"{number(off, 1)}°"
        cells += [(name, method_look(name, ui.theme)[0]), *((fact, None) for fact in facts)]
    with in_font(ui.fonts.regular, SMALL_SIZE), imgui_ctx.begin_table("Methods", 4) as is_shown:
        for words, colour in cells if is_shown else ():
            imgui.table_next_column()
            ui.text(words, colour, wrap=False)
