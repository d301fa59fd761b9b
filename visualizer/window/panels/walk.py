"""Walk mode's panels."""

from visualizer.core.limits import Range
from visualizer.normals.methods import METHODS
from visualizer.window import widgets
from visualizer.window.panels import common
from visualizer.window.panels.mask import mask_settings
from visualizer.window.panels.search import code_and_steps, probe_result
from visualizer.window.ui import Ui
from visualizer.workspace.modes.walk.mode import WalkMode


def settings(ui: Ui, mode: WalkMode) -> None:
    widgets.heading(ui, "Walker")
    widgets.pair_field(
        ui, "Start", mode.settings.start, mode.place, "It starts on the surface nearest to this"
    )
    tip = "Pixels a tick. Positive goes right on a floor, and negative the other way."
    widgets.slider(ui, "Speed", mode.settings.speed, Range(-8, 8), mode.setter("speed"), tip, 1)
    tip, longest = "The most that it walks. It also stops after one lap.", Range(10, 20_000)
    widgets.slider(ui, "Ticks", mode.duration, longest, mode.setter("duration"), tip, 0, True)
    tip = "Move by the normal, as a game would, so that a bad one can lose the surface"
    widgets.switch(ui, "Steer by the normal", mode.settings.steer, mode.setter("steer"), tip)
    widgets.heading(ui, "Search")
    common.method_settings(ui)
    tip = "A second method, for the charts"
    others, compare = dict.fromkeys(METHODS, ""), mode.setter("compare")
    widgets.optional_picker(ui, "Against", mode.settings.compare, others, compare, tip)
    mask_settings(ui, opened=False)
    common.overlay_switches(ui)


def results(ui: Ui, mode: WalkMode) -> None:
    widgets.heading(ui, "This tick")
    if mode.story is None:
        widgets.note(ui, mode.tick_sentence())
        return
    probe_result(ui, mode, mode.story, "reference" in ui.workspace.preferences.extras)
    if not mode.playhead.ticks.playing:
        code_and_steps(ui, mode)
