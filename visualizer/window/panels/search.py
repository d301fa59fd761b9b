"""One probe's result, code and steps, as far as the playhead has come."""

from functools import partial
from typing import Any

from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.audit.auditing import TROUBLE_FROM_DEG
from visualizer.core.geometry import turn_between
from visualizer.core.text import number
from visualizer.figures.mask.probe import SEARCH_OVERLAYS, status_colour
from visualizer.figures.mask.probe_story import ProbeStory
from visualizer.normals.methods import CUSTOM
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS
from visualizer.window.panels import common
from visualizer.window.panels.source import source_view
from visualizer.window.ui import Ui
from visualizer.workspace.modes.image_mode import ImageMode

_TABS = {"code": "The method, with its current line lit", "steps": "The steps so far"}
_ROOM_FOR_STEPS_PX = 200
_PENDING = "..."


def code_and_steps(ui: Ui, mode: ImageMode[Any]) -> None:
    """One above the other, or as two tabs where that would leave the list too short."""
    source = mode.story.source(mode.playhead.steps.index) if mode.story else None
    is_own = ui.workspace.preferences.search.method == CUSTOM
    code = partial(source_view, ui, source) if source else partial(common.pseudo_code, ui)
    needed = 18 * len(mode.listing().lines) + _ROOM_FOR_STEPS_PX
    if mode.story is None:
        if widgets.fold(ui, "Pseudo-code", opened=True):
            code()
    elif is_own or imgui.get_content_region_avail().y < needed:
        imgui.dummy((0, 2))
        widgets.segments(ui, ui.probe_tab, _TABS, partial(setattr, ui, "probe_tab"))
        (code if ui.probe_tab == "code" else partial(common.step_list, ui))()
    else:
        if widgets.fold(ui, "Pseudo-code", opened=True):
            code()
        if widgets.fold(ui, "Steps so far", opened=True):
            common.step_list(ui)


def probe_result(ui: Ui, mode: ImageMode[Any], story: ProbeStory, with_reference: bool) -> None:
    """Each fact keeps its row from the start, so that nothing jumps when it comes."""
    probe, convention = story.probe, ui.workspace.preferences.style.convention
    is_answered, colour = mode.is_answered, status_colour(probe.status, ui.theme)

    def angle(degrees: float | None) -> str:
        return "none" if degrees is None else convention.angle_text(degrees)

    def fact(name: str, value: str, tip: str, has_come: bool = is_answered) -> None:
        widgets.fact(ui, name, value if has_come else _PENDING, tip)

    def beside(degrees: float) -> str:
        if probe.normal_deg is None:
            return angle(degrees)
        return f"{angle(degrees)}, {number(abs(turn_between(degrees, probe.normal_deg)), 1)}° away"

    doubt = "  doubtful" if probe.status == "doubtful" else ""
    title = "No surface" if probe.normal_deg is None else angle(probe.normal_deg) + doubt
    if with_reference and (story.deviation_deg or 0) > TROUBLE_FROM_DEG and not doubt:
        title, colour = f"{title}  is {story.deviation_deg:.0f}° off", ui.theme.warning
    widgets.headline(ui, *((title, colour) if is_answered else ("Searching", ui.theme.muted)))
    imgui.same_line(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - 30)
    copy = COMMANDS["copy"]
    widgets.button(ui, "Copy", partial(copy.run, ui), copy.tip, icons.ICON_FA_COPY, width=30)
    if is_answered:
        widgets.note(ui, probe.explanation, None if probe.status == "ok" else colour)
    else:
        widgets.note(ui, "Space pauses, the arrow keys step, and End goes straight to the answer.")
    fact(
        "Normal",
        convention.vector_text(probe.normal) if probe.normal else "none",
        "As a vector of length 1",
    )
    if probe.exact_deg is not None:
        fact("Exact", beside(probe.exact_deg), "The normal of the slope tile")
    if with_reference and story.reference_deg is not None:
        fact("Reference", beside(story.reference_deg), SEARCH_OVERLAYS["reference"])
    if probe.reflection:
        reflected, tip = (
            convention.vector_text(probe.reflection),
            "The incoming velocity, after it bounces",
        )
        fact("Reflected", reflected, tip, mode.playhead.steps.index >= story.last)
    if probe.left_deg is not None or probe.right_deg is not None:
        stops = f"{angle(probe.left_deg)} and {angle(probe.right_deg)}"
        fact("Detectors", stops, "Where the left and the right detector stopped")
    fact("Tests", f"{probe.tests:,}", "How many pixels the method looked up")
