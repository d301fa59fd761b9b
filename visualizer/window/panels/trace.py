"""Trace mode's panels."""

from functools import partial
from pathlib import Path

from visualizer.core.files import write_whole
from visualizer.core.samples import default_trace
from visualizer.core.text import count, pair
from visualizer.window import widgets
from visualizer.window.commands import ask_where_to_save
from visualizer.window.panels import common
from visualizer.window.panels.level import file_notes
from visualizer.window.ui import Ui
from visualizer.workspace.modes.trace.mode import TraceMode

_LOGGERS = {"Python": "trace_logger.py", "Lua": "trace_logger.lua"}


def settings(ui: Ui, mode: TraceMode) -> None:
    widgets.heading(ui, "Trace")
    widgets.text(mode.run.trace.title or mode.title())
    widgets.note(ui, f"{count(len(mode.run.trace.ticks), 'tick')}. Click a box to follow it.")
    tip = "An alert is a line that the game flagged, or a box that moved further than its own size"
    stop = partial(setattr, mode.run, "stops_at_alerts")
    widgets.switch(ui, "Stop at alerts", mode.run.stops_at_alerts, stop, tip)
    tip = "Run this tick's boxes through our pipeline, to see what it does with them"
    widgets.wide_button(ui, "Open this tick as a scene", ui.workspace.trace_as_scene, tip)
    widgets.heading(ui, "Your own game")
    widgets.note(ui, "Call a logger after each phase of your collision code, and open its file.")
    for language, name in _LOGGERS.items():
        save = partial(_save_logger, ui, name)
        ask = partial(ask_where_to_save, ui, "Save the logger", name, save)
        widgets.wide_button(ui, f"Save the {language} logger", ask)
    file_notes(ui, mode.run.trace.notes)
    common.overlay_switches(ui)


def _save_logger(ui: Ui, name: str, path: Path) -> None:
    write_whole(path, default_trace().with_name(name).read_bytes())
    ui.workspace.notices.post(f"Saved {path}")


def results(ui: Ui, mode: TraceMode) -> None:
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
    if widgets.fold(ui, "Steps", opened=True):
        common.step_list(ui)
