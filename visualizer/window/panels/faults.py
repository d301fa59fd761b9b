"""A run's faults and breakpoints, what would cure them, and the ghost."""

from functools import partial
from typing import Any

from imgui_bundle import imgui

from visualizer.core.geometry import Vec
from visualizer.platformer.runs.what_if import SWEEP_OFFSETS
from visualizer.platformer.scenes.rules import RULE_SETS, describe_changes
from visualizer.referee.faults import FAULT_KINDS
from visualizer.window.look import packed
from visualizer.window.panels import common
from visualizer.window.ui import Ui
from visualizer.window.widgets import setter
from visualizer.workspace.modes.run import RunMode
from visualizer.workspace.modes.scene.mode import SceneMode

_CELL = 7


def ghost_picker(ui: Ui, mode: RunMode[Any, Any]) -> None:
    options = {name: known.summary for name, known in RULE_SETS.items()}
    tip = "A dashed outline, which shows where other rules would have put the body"
    ui.optional_picker("Ghost", mode.settings.ghost, options, mode.setter("ghost"), tip)
    if mode.settings.ghost:
        ui.wide_button("Go to where they part", mode.go_to_divergence)
    if mode.settings.ghost and "beside" in mode.overlays:
        show, is_on = partial(ui.workspace.show_overlay, "beside"), bool(mode.pairing())
        ui.switch("Side by side", is_on, show, mode.overlays["beside"])


def breakpoint_switches(ui: Ui, mode: RunMode[Any, Any]) -> None:
    stops, faults = mode.playhead.breakpoints, {k.name: k.summary for k in FAULT_KINDS.values()}
    who = "any body" if stops.any_body else mode.settings.body or "any body"
    ui.note(f"Stop playing when this begins for {who}:")
    common.switch_grid(ui, {**faults, **mode.run.event_kinds}, stops.kinds, stops.set_kind)
    ui.switch("Minor faults too", stops.minor_too, setter(stops, "minor_too"))


def span_list(ui: Ui, mode: RunMode[Any, Any]) -> None:
    groups, choose = mode.playhead.causes, mode.playhead.go_to_fault

    def row(index: int) -> str:
        group, span = groups[index], groups[index].worst
        times = f", {len(group.spans)} times" if len(group.spans) > 1 else ""
        minor = "" if span.is_serious else " (minor)"
        return f"{span.when}: {span.body}, {span.first.kind}{minor}{times}"

    common.moment_list(ui, "Faults", [group.worst.tick for group in groups], row, choose, most=4)


def fault_list(ui: Ui, mode: SceneMode) -> None:
    what_if, scene = mode.what_if, mode.editor.setup
    what_if.forget_if_stale()
    if mode.playhead.ticks.playing and scene.has_player:
        return
    span_list(ui, mode)
    if mode.run.faults and scene.cure:
        tip = "The change that this sample's author suggests"
        face = f"Cure: {describe_changes(scene.cure)}"
        ui.wide_button("Cure", mode.editor.apply_cure, tip, face=face)
    if what_if.chosen and what_if.cures is None and not scene.move:
        tip = "Try each single change of rule, and nearby starts"
        ui.wide_button("What would remove it?", what_if.investigate, tip)
    if what_if.sweep:
        _sweep(ui, what_if.sweep)
    if (cures := what_if.cures) is not None:
        offer = "Each of these removes it. Click to apply:"
        ui.note(offer if cures else "No single change of rule removes it.")
        apply = mode.editor.set_rule
        ui.rows("Cures", len(cures), -1, lambda i: str(cures[i]), lambda i: apply(*cures[i][:2]), 4)


def _sweep(ui: Ui, sweep: dict[Vec, bool]) -> None:
    corner, side = Vec(*imgui.get_cursor_screen_pos()), _CELL * len(SWEEP_OFFSETS)
    for shift, happens in sweep.items():
        at = corner + Vec(*map(SWEEP_OFFSETS.index, shift)) * _CELL
        colour = packed(ui.theme.failure if happens else ui.theme.control)
        imgui.get_window_draw_list().add_rect_filled(at, at + Vec(_CELL - 1, _CELL - 1), colour)
    imgui.dummy((side, side))
    imgui.same_line()
    share = f"{sum(sweep.values())} of {len(sweep)}"
    ui.note(f"It happens from {share} starts, a quarter of a pixel apart.")
