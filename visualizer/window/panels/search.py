"""One probe's result, code and steps, and choosing a sprite in the place of a point."""

from functools import partial
from typing import Any

from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core.geometry import turn_between
from visualizer.core.samples import is_sample, sample_sprites
from visualizer.core.text import count, number, pair
from visualizer.figures.terrain.probe import SEARCH_OVERLAYS, status_colour
from visualizer.figures.terrain.probe_words import ProbeStory
from visualizer.figures.terrain.sprite import SPRITE_OVERLAYS
from visualizer.terrain.audit.auditing import TROUBLE_FROM_DEG
from visualizer.terrain.normals.methods import CUSTOM, METHODS
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS, IMAGES, usual_folder
from visualizer.window.panels import common
from visualizer.window.sections import Section
from visualizer.window.ui import FileRequest, Ui
from visualizer.workspace.modes.image_mode import ImageMode

_PENDING = "..."
_OWN = "My own sprite…"


def method_section(ui: Ui, mode: ImageMode[Any]) -> Section:
    def draw() -> None:
        workspace, method = ui.workspace, ui.workspace.preferences.search.method
        widgets.note(ui, METHODS[method].summary)
        common.pseudo_code(ui)
        if "previous" in METHODS[method].uses and method != CUSTOM:
            tip = "Off, you go test by test, in the order that the code makes them"
            together = workspace.preferences.together
            widgets.switch(ui, "Detectors turn together", together, workspace.set_together, tip)
        if mode.story:
            common.step_list(ui)

    return Section("How the search works", draw, ("Detectors turn together",))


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
    missing = "No contact" if probe.overlap and not probe.overlap.contacts else "No surface"
    title = missing if probe.normal_deg is None else f"Normal {angle(probe.normal_deg)}{doubt}"
    if with_reference and (story.deviation_deg or 0) > TROUBLE_FROM_DEG and not doubt:
        title, colour = f"{title}  is {story.deviation_deg:.0f}° off", ui.theme.warning
    widgets.headline(ui, *((title, colour) if is_answered else ("Searching", ui.theme.muted)))
    imgui.same_line(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - 30)
    copy = COMMANDS["copy"]
    widgets.button(ui, "Copy", partial(copy.run, ui), copy.tip, icons.ICON_FA_COPY, width=30)
    fact(
        "Vector",
        convention.vector_text(probe.normal) if probe.normal else "none",
        "The normal, as a vector of length 1",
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
        fact("Reflected", reflected, tip, mode.playhead.steps.index > story.concluded)
    stops = f"The detectors stopped at {angle(probe.left_deg)} and {angle(probe.right_deg)}."
    tip = f"How many pixels the method looked up. {stops * (probe.left_deg is not None)}"
    fact("Tests", f"{probe.tests:,}", tip)
    if (overlap := probe.overlap) and overlap.contacts:
        contacts = " and ".join(pair(contact.point, 1) for contact in overlap.contacts)
        fact("Overlap", count(overlap.count, "pixel"), SPRITE_OVERLAYS["overlap"], True)
        fact("Contact", contacts, "Where the normal is taken", mode.playhead.steps.index > 0)
        out = convention.vector_text(overlap.way_out, 2) if overlap.way_out else "none nearby"
        fact("Way out", out, SPRITE_OVERLAYS["way-out"], mode.playhead.steps.at_end)
    if not is_answered:
        widgets.note(ui, "Space pauses, and End goes to the answer.")
    elif probe.status != "ok":
        widgets.note(ui, probe.explanation, colour)


def shape_picker(ui: Ui, plain: str) -> None:
    """`plain` is what the tool uses when there is no sprite."""
    sprites = ui.workspace.sprites
    path, crop = sprites.choice.shape, sprites.choice.shape_crop
    files = {each.name: each for each in (*sample_sprites(), *filter(None, [path]))}

    def choose(name: str) -> None:
        if name == _OWN:
            ui.file_request = FileRequest("Choose a sprite", IMAGES, sprites.use, usual_folder(ui))
        else:
            sprites.use(files.get(name))

    tip = "The solid pixels of a second image can be the body. You can also drop one on the window."
    widgets.picker(ui, "Shape", path.name if path else plain, [plain, *files, _OWN], choose, tip)
    if path is None or is_sample(path):
        return
    tip = "If the image is a sheet: the width and height of one cell"
    widgets.pair_field(
        ui, "Cell size", crop.size if crop else None, sprites.set_cell_size, tip, "only for a sheet"
    )
    if crop:
        widgets.label(ui, "Cell")
        for name, by, face in (
            ("Previous sprite", -1, icons.ICON_FA_ANGLE_LEFT),
            ("Next sprite", 1, icons.ICON_FA_ANGLE_RIGHT),
        ):
            widgets.button(ui, name, partial(sprites.next_cell, by), name, face, width=40)
            imgui.same_line(spacing=3)
        imgui.new_line()
