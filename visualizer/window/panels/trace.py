"""Trace mode's panels."""

import json
from functools import partial
from pathlib import Path

from visualizer.core.files import write_whole
from visualizer.core.samples import default_trace
from visualizer.core.text import count, pair
from visualizer.scenes.referee.kinds import FAULT_KINDS
from visualizer.window import widgets
from visualizer.window.commands import ask_where_to_save
from visualizer.window.panels import common
from visualizer.window.panels.faults import ghost_picker, span_list
from visualizer.window.panels.level import file_notes
from visualizer.window.ui import Ui
from visualizer.workspace.modes.trace.mode import TraceMode
from visualizer.workspace.modes.trace.run import TraceRun

_MOST_KEYS = 200
_LOGGERS = {"Python": "trace_logger.py", "Lua": "trace_logger.lua"}


def settings(ui: Ui, mode: TraceMode) -> None:
    widgets.heading(ui, "Trace")
    widgets.text(mode.run.trace.title or mode.title())
    widgets.note(ui, f"{count(len(mode.run.trace.ticks), 'tick')}. Click a box to follow it.")
    ghost_picker(ui, mode, mode.go_to_parting)
    keys, tip = dict.fromkeys(mode.plottable[:_MOST_KEYS], ""), "Chart a logged value over time"
    widgets.optional_picker(ui, "Plot", mode.settings.plot, keys, mode.setter("plot"), tip)
    tip = "Run this tick's boxes through our pipeline, to see what it does with them"
    widgets.wide_button(ui, "Open this tick as a scene", ui.workspace.trace_as_scene, tip)
    _breakpoints(ui, mode.run)
    widgets.heading(ui, "Your own game")
    widgets.note(ui, "Call a logger after each phase of your collision code, and open its file.")
    widgets.note(ui, "It is followed while the game runs.")
    for language, name in _LOGGERS.items():
        save = partial(_save_logger, ui, name)
        ask = partial(ask_where_to_save, ui, "Save the logger", name, save)
        widgets.wide_button(ui, f"Save the {language} logger", ask)
    file_notes(ui, mode.run.trace.notes)
    common.overlay_switches(ui)


def _breakpoints(ui: Ui, run: TraceRun) -> None:
    def toggle(kind: str, on: bool) -> None:
        run.breakpoints ^= {kind}

    if widgets.fold(ui, "Breakpoints"):
        common.switch_grid(ui, FAULT_KINDS, run.breakpoints, toggle)
        stop = partial(setattr, run, "stops_at_minor")
        widgets.switch(ui, "Minor faults too", run.stops_at_minor, stop)
        tip = "A line that the game flagged, or a box that moved further than its own size unasked"
        stop = partial(setattr, run, "stops_at_alerts")
        widgets.switch(ui, "Stop at alerts", run.stops_at_alerts, stop, tip)


def _save_logger(ui: Ui, name: str, path: Path) -> None:
    write_whole(path, default_trace().with_name(name).read_bytes())
    ui.workspace.notices.post(f"Saved {path}")


def results(ui: Ui, mode: TraceMode) -> None:
    span_list(ui, mode.run.trace.faults, mode.run.go_to_fault)
    entries = [(alert.tick, alert.words) for alert in mode.run.trace.alerts]
    common.tick_list(ui, "Alerts", entries, mode.run.go_to_alert, most=4)
    logged = mode.logged
    boxes = sorted(logged.boxes.items(), key=lambda named: named[0] != mode.settings.body)
    facts = [(name, f"{pair(box.origin, 3)}, size {pair(box.size)}") for name, box in boxes]
    facts += [(name, pair(point, 3)) for name, point in logged.points.items()]
    facts += [(name, pair(vector[2:], 3)) for name, vector in logged.vectors.items()]
    if widgets.fold(ui, "Logged so far", opened=True):
        # Three rows at least, so that the list below holds still as facts come.
        rows = [f"{name}: {fact}" for name, fact in facts] + [""] * (3 - len(facts))
        names = [name for name, _ in facts] + [""] * 3
        widgets.rows(
            ui, "Logged", len(rows), -1, rows.__getitem__, lambda i: mode.select(names[i]), 8
        )
    if (state := mode.state) and widgets.fold(ui, "State", opened=True):
        keys = list(state)
        lines = [f"{key}: {json.dumps(state[key], ensure_ascii=False)[:80]}" for key in keys]
        widgets.rows(
            ui, "Keys", len(keys), -1, lines.__getitem__, lambda i: mode.change(plot=keys[i]), 6
        )
    if widgets.fold(ui, "Steps", opened=True):
        common.step_list(ui)
