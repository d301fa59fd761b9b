"""Walk mode's panels."""

from collections.abc import Iterator
from functools import partial

from visualizer.core.limits import Range
from visualizer.terrain.normals.methods import METHODS
from visualizer.window.panels.mask import mask_sections
from visualizer.window.panels.search import method_section, probe_result
from visualizer.window.panels.tuning import search_section, tuning_section
from visualizer.window.sections import Section
from visualizer.window.ui import Ui
from visualizer.workspace.modes.walk import WalkMode


def sections(ui: Ui, mode: WalkMode) -> Iterator[Section]:
    yield search_section(ui)
    yield Section("This tick", partial(_result, ui, mode), look="result")
    if ui.workspace.audit.tuning:
        yield tuning_section(ui)
    yield method_section(ui, mode)
    names = ("Start", "Speed", "Ticks", "Steer by the normal", "Against")
    yield Section("More settings", partial(_more, ui, mode), names)
    yield from mask_sections(ui)


def _more(ui: Ui, mode: WalkMode) -> None:
    tip = "It starts on the surface nearest to this"
    ui.pair_field("Start", mode.settings.start, mode.place, tip)
    tip = "Pixels a tick. Positive goes right on a floor, and negative the other way."
    ui.slider("Speed", mode.settings.speed, Range(-8, 8), mode.setter("speed"), tip, 1)
    tip, longest = "The most that it walks. It also stops after one lap.", Range(10, 20_000)
    ui.slider("Ticks", mode.duration, longest, mode.setter("duration"), tip, 0, True)
    tip = "Move by the normal, as a game would, so that a bad one can lose the surface"
    ui.switch("Steer by the normal", mode.settings.steer, mode.setter("steer"), tip)
    tip = "A second method, for the charts"
    ui.optional_picker("Against", mode.settings.compare, list(METHODS), mode.setter("compare"), tip)


def _result(ui: Ui, mode: WalkMode) -> None:
    if mode.story is None:
        ui.note(mode.tick_sentence())
        return
    probe_result(ui, mode, mode.story)
