"""The settings that say what is solid, and the brush."""

from collections.abc import Iterator
from functools import partial

from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core import limits
from visualizer.core.limits import Range
from visualizer.core.text import number, pair, parse_box
from visualizer.figures.draw.style import rgb
from visualizer.figures.terrain.layer import VIEWS
from visualizer.terrain.masks.mask import OUTSIDES
from visualizer.terrain.masks.rules import RULE_KINDS, THRESHOLD_KINDS, SolidRule
from visualizer.window.commands import save_work
from visualizer.window.panels import common
from visualizer.window.sections import Section
from visualizer.window.ui import Ui
from visualizer.window.widgets import setter
from visualizer.workspace.mask_editor import AIR, BRUSH_TOOLS, CELL, SOLID


def terrain_tools(ui: Ui) -> None:
    """The brush, cleaning, and saving the changed image."""
    terrain = ui.workspace.terrain
    ui.segments(terrain.tool, BRUSH_TOOLS, terrain.choose)
    tip = "Its radius, in pixels"
    ui.slider("Brush", terrain.radius, Range(0.5, 64), terrain.set_radius, tip, 1, True, " px")
    size, tip = terrain.speck_pixels, "Clean takes specks and holes of fewer pixels than this"
    ui.slider("Specks", size, Range(2, 200), terrain.set_speck_pixels, tip, 0, True)
    common.undo_buttons(ui)
    ui.wide_button("Clean specks", terrain.clean, tip)
    tip = "With its art, under a name that you choose"
    ui.wide_button("Save as PNG", partial(save_work, ui, ask=True), tip)


def mask_sections(ui: Ui) -> Iterator[Section]:
    image, names = ui.workspace.session.image, ("Solid is", "Threshold", "Outside", "Invert")
    matters = image.warning and image.path
    yield Section("What is solid", partial(_solid_rule, ui), names, matters=matters)
    yield Section("Edit the terrain", partial(terrain_tools, ui), ("Brush", "Dig"))
    yield from common.last_sections(ui, image.mask.notes)


def _solid_rule(ui: Ui) -> None:
    workspace = ui.workspace
    image, options = workspace.session.image, workspace.masking.options
    if image.warning:
        ui.note(f"{icons.ICON_FA_TRIANGLE_EXCLAMATION} {image.warning}", ui.theme.warning)
    rule = image.rule if options.solid.kind == "auto" else options.solid
    change = workspace.masking.change

    def set_threshold(value: float) -> None:
        change(solid=SolidRule.parse(f"{rule.kind}:{number(value, 0)}"))

    preferences = workspace.preferences
    ui.segments(preferences.view, VIEWS, setter(preferences, "view"))
    kinds = {k: tip for k, tip in RULE_KINDS.items() if k != "index" or image.picture.has_palette}
    ui.picker("Solid is", options.solid.kind, kinds, workspace.masking.choose_rule)
    if rule.kind in THRESHOLD_KINDS:
        tip = f"Solid is {RULE_KINDS[rule.kind]}"
        ui.slider("Threshold", rule.values[0], limits.THRESHOLD, set_threshold, tip, 0)
    else:
        ui.label("Rule")
        if rule.kind != "index":
            ui.swatch(rgb(rule.values[0]))
            imgui.same_line()
            imgui.set_next_item_width(-1)
        ui.field("#Rule", str(rule), lambda typed: change(solid=SolidRule.parse(typed)))
    tip = "What a test outside the image finds"
    ui.picker("Outside", options.outside, OUTSIDES, lambda to: change(outside=to), tip)
    ui.switch("Invert", options.invert, lambda on: change(invert=on), "Swap solid and free")
    _eyedroppers(ui)
    why = f", because {image.choice.reason}" if image.choice.reason else ""
    size = f"{image.mask.width}×{image.mask.height}"
    share = image.solid_pixels / image.mask.solid.size
    ui.note(f"Using {image.rule}{why}. {size}, {share:.1%} solid.")
    if ui.fold("Use part of the image"):
        _sprite_sheet(ui)


def _sprite_sheet(ui: Ui) -> None:
    workspace, masking = ui.workspace, ui.workspace.masking
    crop = masking.options.crop

    def set_crop(typed: str) -> None:
        masking.change(crop=parse_box("the crop", typed) if typed.strip() else None)

    def crop_to_view() -> None:
        masking.crop_to(workspace.canvas.camera(workspace.mode).visible)

    ui.pair_field("Grid", masking.grid, masking.set_grid, "The width and height of a cell")
    common.cell_buttons(ui, "cell", masking.next_cell, 32)
    ui.wide_button("Pick a cell", masking.start_picking_a_cell, lit=masking.picking == CELL)
    shown = pair(crop)[1:-1] if crop else ""
    ui.field("Crop", shown, set_crop, "Left, top, width and height", "the whole image")
    ui.button("Crop to the view", crop_to_view, "Keep only what the canvas shows")
    imgui.same_line(spacing=3)
    ui.wide_button("Uncrop", partial(set_crop, ""), enabled=crop is not None)


def _eyedroppers(ui: Ui) -> None:
    masking, width = ui.workspace.masking, (imgui.get_content_region_avail().x - 3) // 2
    imgui.push_style_var_x(imgui.StyleVar_.frame_padding, 1)
    for kind in (SOLID, AIR):
        name, armed = f"This is {kind}", masking.picking == kind
        arm = partial(setattr, masking, "picking", None if armed else kind)
        tip, face = f"Then click a colour that is {kind}", f"{icons.ICON_FA_EYE_DROPPER} {name}"
        ui.button(name, arm, tip, face, armed, width)
        imgui.same_line(spacing=3)
    imgui.new_line()
    imgui.pop_style_var()
