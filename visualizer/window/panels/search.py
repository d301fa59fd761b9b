"""One probe's result, code and steps, and choosing a sprite in the place of a point."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core.conventions import Convention
from visualizer.core.geometry import turn_between
from visualizer.core.samples import is_sample, sample_sprites
from visualizer.core.text import count, number, pair
from visualizer.figures.terrain.probe import SEARCH_OVERLAYS, status_colour
from visualizer.figures.terrain.probe_words import ProbeStory
from visualizer.figures.terrain.sprite import SPRITE_OVERLAYS
from visualizer.terrain.audit.auditing import TROUBLE_FROM_DEG
from visualizer.terrain.normals.methods import CUSTOM, METHODS
from visualizer.terrain.normals.probing import Probe
from visualizer.window.commands import COMMANDS, IMAGE_SUFFIXES
from visualizer.window.panels import common
from visualizer.window.sections import Section
from visualizer.window.ui import Ui
from visualizer.workspace import sprites
from visualizer.workspace.modes.image_mode import ImageMode

_PENDING = "..."
_OWN = "My own sprite…"


def method_section(ui: Ui, mode: ImageMode[Any]) -> Section:
    def draw() -> None:
        workspace, method = ui.workspace, ui.workspace.preferences.search.method
        ui.note(METHODS[method].summary)
        common.pseudo_code(ui)
        if "previous" in METHODS[method].uses and method != CUSTOM:
            tip = "Off, you go test by test, in the order that the code makes them"
            together = workspace.preferences.together
            ui.switch("Detectors turn together", together, workspace.set_together, tip)
        if mode.story:
            common.step_list(ui)

    return Section("How the search works", draw, ("Detectors turn together",))


def probe_result(ui: Ui, mode: ImageMode[Any], story: ProbeStory) -> None:
    """Each fact keeps its row from the start, so that nothing jumps when it comes."""
    probe, colour = story.probe, status_colour(story.probe.status, ui.theme)
    title = _title_of(probe, mode.convention)
    is_off = (story.deviation_deg or 0) > TROUBLE_FROM_DEG
    if is_off and probe.status != "doubtful":
        title, colour = f"{title}  is {story.deviation_deg:.0f}° off", ui.theme.warning
    ui.headline(*((title, colour) if mode.is_answered else ("Searching", ui.theme.muted)))
    imgui.same_line(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - 30)
    COMMANDS["copy"].button(ui, "Copy", face=icons.ICON_FA_COPY, width=30)
    for name, value, tip, first_step in _facts_of(story, mode.convention):
        ui.fact(name, value if mode.playhead.steps.index >= first_step else _PENDING, tip)
    if not mode.is_answered:
        ui.note("Space pauses, and End goes to the answer.")
    elif probe.status != "ok":
        ui.note(probe.explanation, colour)


def _title_of(probe: Probe, convention: Convention) -> str:
    doubt = "  doubtful" if probe.status == "doubtful" else ""
    if probe.normal_deg is not None:
        return f"Normal {convention.angle_text(probe.normal_deg)}{doubt}"
    return "No contact" if probe.overlap and not probe.overlap.contacts else "No surface"


def _facts_of(story: ProbeStory, convention: Convention) -> Iterator[tuple[str, str, str, int]]:
    """Each one's name, value and tooltip, and the step from which it is known."""
    probe, answered = story.probe, story.concluded

    def angle(degrees: float | None) -> str:
        return "none" if degrees is None else convention.angle_text(degrees)

    def beside(degrees: float) -> str:
        if probe.normal_deg is None:
            return angle(degrees)
        return f"{angle(degrees)}, {number(abs(turn_between(degrees, probe.normal_deg)), 1)}° away"

    normal = convention.vector_text(probe.normal) if probe.normal else "none"
    yield "Vector", normal, "The normal, as a vector of length 1", answered
    if probe.exact_deg is not None:
        yield "Exact", beside(probe.exact_deg), "The normal of the slope tile", answered
    else:
        reference = "none nearby" if story.reference_deg is None else beside(story.reference_deg)
        yield "Reference", reference, SEARCH_OVERLAYS["reference"], answered
    if probe.reflection:
        reflected = convention.vector_text(probe.reflection)
        yield "Reflected", reflected, "The incoming velocity, after it bounces", answered + 1
    tip = "How many pixels the method looked up."
    if probe.left_deg is not None:
        tip += f" The detectors stopped at {angle(probe.left_deg)} and {angle(probe.right_deg)}."
    yield "Tests", f"{probe.tests:,}", tip, answered
    if (overlap := probe.overlap) and overlap.contacts:
        contacts = " and ".join(pair(contact.point, 1) for contact in overlap.contacts)
        yield "Overlap", count(overlap.count, "pixel"), SPRITE_OVERLAYS["overlap"], 0
        yield "Contact", contacts, "Where the normal is taken", 1
        out = convention.vector_text(overlap.way_out, 2) if overlap.way_out else "none nearby"
        yield "Way out", out, SPRITE_OVERLAYS["way-out"], story.last


def shape_picker(ui: Ui, plain: str) -> None:
    """`plain` is what the tool uses when there is no sprite."""
    choice, use = sprites.chosen(ui.workspace), partial(sprites.use, ui.workspace)
    path, crop = choice.shape, choice.shape_crop
    files = {each.name: each for each in (*sample_sprites(), *filter(None, [path]))}

    def choose(name: str) -> None:
        if name == _OWN:
            ui.ask_for_a_file("Choose a sprite", IMAGE_SUFFIXES, use)
        else:
            use(files.get(name))

    tip = "The solid pixels of a second image can be the body. You can also drop one on the window."
    ui.picker("Shape", path.name if path else plain, [plain, *files, _OWN], choose, tip)
    if path is None or is_sample(path):
        return
    tip = "If the image is a sheet: the width and height of one cell"
    resize = partial(sprites.set_cell_size, ui.workspace)
    ui.pair_field("Cell size", crop.size if crop else None, resize, tip, "only for a sheet")
    if crop:
        ui.label("Cell")
        common.cell_buttons(ui, "sprite", partial(sprites.next_cell, ui.workspace), 40)
        imgui.new_line()
