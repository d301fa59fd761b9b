"""Walk mode's panels."""

from visualizer.core.limits import Range
from visualizer.normals.methods import METHODS
from visualizer.window import widgets
from visualizer.window.panels import common
from visualizer.window.panels.mask import mask_settings
from visualizer.window.panels.probe import probe_result
from visualizer.window.ui import Ui
from visualizer.workspace.modes.walk.mode import WalkMode


def settings(ui: Ui, mode: WalkMode) -> None:
    widgets.heading(ui, "Walker")
    widgets.pair_field(
        ui, "Start", mode.settings.start, mode.place, "It starts on the surface nearest to this"
    )
    tip = "Pixels a tick. Positive goes right on a floor, and negative the other way."
    widgets.slider(ui, "Speed", mode.settings.speed, Range(-8, 8), mode.setter("speed"), tip, 1)
    widgets.heading(ui, "Search")
    common.method_settings(ui)
    tip = "A second method, for the charts"
    others, compare = dict.fromkeys(METHODS, ""), mode.setter("compare")
    widgets.optional_picker(ui, "Against", mode.settings.compare, others, compare, tip)
    mask_settings(ui, opened=False)
    common.overlay_switches(ui)


def results(ui: Ui, mode: WalkMode) -> None:
    widgets.heading(ui, "This tick")
    if mode.probe is None:
        widgets.note(ui, mode.tick_sentence())
        return
    probe_result(ui, mode.probe)
    if not mode.playhead.ticks.playing:
        common.pseudo_code(ui)
        common.step_list(ui)
