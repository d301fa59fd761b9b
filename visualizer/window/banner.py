"""A strip over the canvas that asks whether `auto` has solid and air the right way round."""

from functools import partial

from imgui_bundle import imgui

from visualizer.core.geometry import Box, Vec
from visualizer.window import widgets
from visualizer.window.look import packed
from visualizer.window.ui import Ui

_HEIGHT = 38


def doubt_banner(ui: Ui, canvas: Box) -> Box:
    """Returns what is left for the canvas."""
    workspace, masking = ui.workspace, ui.workspace.masking
    if workspace.mode.subject != "image" or not masking.is_in_doubt or canvas.height < 3 * _HEIGHT:
        return canvas
    strip, is_dark = canvas._replace(height=_HEIGHT), workspace.session.image.rule.kind == "dark"
    with widgets.region("Doubt", strip, widgets.NO_SCROLLING, Vec(12, 7)):
        tint = packed(ui.theme.warning.faded(0.16))
        imgui.get_background_draw_list().add_rect_filled(strip.origin, strip.end, tint)
        widgets.button(ui, "Invert it", partial(masking.change, invert=True), lit=True)
        imgui.same_line()
        widgets.button(ui, "It is right", partial(setattr, masking, "is_rule_accepted", True))
        imgui.same_line(spacing=10)
        guess = "dark is solid" if is_dark else "the border's colour is air"
        widgets.text(f"A guess: {guess}. It could be the opposite.", wrap=False)
    return Box(canvas.left, strip.bottom, canvas.width, canvas.height - _HEIGHT)
