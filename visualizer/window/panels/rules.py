"""Every switch and number of the scene's rule set."""

from functools import partial

from imgui_bundle import imgui

from visualizer.core.limits import Range
from visualizer.core.text import number
from visualizer.scenes.model.rules import RULE_SPECS
from visualizer.window import widgets
from visualizer.window.look import SMALL_SIZE, in_font
from visualizer.window.ui import Ui

_CONTROL_WIDTH = 90


def rule_switches(ui: Ui) -> None:
    mode = ui.workspace.scene
    scene = mode.editor.run.history.scene
    with in_font(ui.fonts.regular, SMALL_SIZE):
        for name, (summary, allowed) in RULE_SPECS.items():
            value, apply = getattr(scene.rules, name), partial(mode.editor.set_rule, name)
            width = imgui.get_frame_height() if allowed is None else _CONTROL_WIDTH
            column = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - width
            imgui.align_text_to_frame_padding()
            widgets.text(
                name.replace("_", " "),
                ui.theme.warning if name in scene.overrides else None,
                wrap=False,
            )
            widgets.describe(ui, f"{name} label", summary)
            imgui.same_line(column)
            imgui.set_next_item_width(width)
            if allowed is None:
                widgets.switch(ui, f"##{name}", value, apply, summary)
            elif isinstance(allowed, Range):
                widgets.field(ui, f"#{name}", number(value, 6), apply, summary)
            else:
                widgets.picker(ui, f"#{name}", value, allowed, apply, summary)
    tip = f"Go back to plain {scene.rule_set}"
    reset = partial(mode.editor.change_scene, overrides={})
    widgets.wide_button(ui, "Reset rules", reset, tip, enabled=bool(scene.overrides))
