"""The settings that say what is solid."""

from dataclasses import replace
from functools import partial
from typing import Any

from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core import limits
from visualizer.core.text import number
from visualizer.figures.mask_layer import VIEWS
from visualizer.figures.theme import rgb
from visualizer.masks.mask import OUTSIDES
from visualizer.masks.rules import RULE_KINDS, THRESHOLD_KINDS, SolidRule
from visualizer.window import widgets
from visualizer.window.ui import Ui


def mask_settings(ui: Ui, opened: bool = True) -> None:
    workspace = ui.workspace
    image, options = workspace.shared.image, workspace.mask_options
    if widgets.fold(ui, "What is solid" if opened else "The mask", opened):
        rule = image.rule if options.solid.kind == "auto" else options.solid

        def change(**changes: Any) -> None:
            workspace.set_mask_options(replace(options, **changes))

        def set_threshold(value: float) -> None:
            change(solid=SolidRule.parse(f"{rule.kind}:{number(value, 0)}"))

        preferences = workspace.preferences
        widgets.segments(ui, preferences.view, VIEWS, partial(setattr, preferences, "view"))
        kinds = {
            k: tip for k, tip in RULE_KINDS.items() if k != "index" or image.picture.has_palette
        }
        widgets.picker(ui, "Solid is", options.solid.kind, kinds, workspace.choose_rule)
        if rule.kind in THRESHOLD_KINDS:
            tip = f"Solid is {RULE_KINDS[rule.kind]}"
            widgets.slider(ui, "Threshold", rule.values[0], limits.THRESHOLD, set_threshold, tip, 0)
        else:
            widgets.label(ui, "Rule")
            if rule.kind != "index":
                widgets.swatch(rgb(rule.values[0]))
                imgui.same_line()
                imgui.set_next_item_width(-1)
            widgets.field(
                ui, "#Rule", str(rule), lambda typed: change(solid=SolidRule.parse(typed))
            )
        tip = "What a test outside the image finds"
        widgets.picker(ui, "Outside", options.outside, OUTSIDES, lambda to: change(outside=to), tip)
        widgets.switch(
            ui, "Invert", options.invert, lambda on: change(invert=on), "Swap solid and free"
        )
        imgui.same_line(imgui.get_cursor_start_pos().x + widgets.LABEL_WIDTH + 8)
        _eyedropper(ui, rule.kind if rule.kind in ("colour", "index") else "key")
        why = f", because {image.reason}" if image.reason else ""
        size = f"{image.mask.width}×{image.mask.height}"
        widgets.note(ui, f"Using {image.rule}{why}. {size}, {image.solid_share:.1%} solid.")
    if image.warning:
        widgets.note(ui, f"{icons.ICON_FA_TRIANGLE_EXCLAMATION} {image.warning}", ui.theme.warning)


def _eyedropper(ui: Ui, kind: str) -> None:
    armed = ui.workspace.eyedropper is not None
    widgets.button(
        ui,
        "Eyedropper",
        partial(setattr, ui.workspace, "eyedropper", None if armed else kind),
        "Click the background's colour" if kind == "key" else "Click a colour that is solid",
        f"{icons.ICON_FA_EYE_DROPPER}  Eyedropper",
        lit=armed,
        width=-1,
    )
