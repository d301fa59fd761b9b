"""Trace mode's panels."""

from functools import partial
from pathlib import Path

from visualizer.core.files import write_whole
from visualizer.core.samples import default_trace
from visualizer.core.text import count, pair
from visualizer.window import widgets
from visualizer.window.commands import usual_folder
from visualizer.window.panels import common
from visualizer.window.panels.level import file_notes
from visualizer.window.ui import FileRequest, Ui
from visualizer.workspace.modes.trace.mode import TraceMode

_LOGGERS = {"Python": "trace_logger.py", "Lua": "trace_logger.lua"}
_MOST_FACTS = 8


def settings(ui: Ui, mode: TraceMode) -> None:
    widgets.heading(ui, "Trace")
    widgets.text(mode.run.trace.title or mode.title())
    widgets.note(ui, f"{count(len(mode.run.trace.ticks), 'tick')}. Click a box to follow it.")
    tip = "An alert is a line that the game flagged, or a box that moved further than its own size"
    widgets.switch(
        ui,
        "Stop at alerts",
        mode.run.stops_at_alerts,
        partial(setattr, mode.run, "stops_at_alerts"),
        tip,
    )
    tip = "Run this tick's boxes through our pipeline, to see what it does with them"
    widgets.button(ui, "Open this tick as a scene", ui.workspace.trace_as_scene, tip, width=-1)
    widgets.heading(ui, "Your own game")
    widgets.note(ui, "Call a logger after each phase of your collision code, and open its file.")
    for language, name in _LOGGERS.items():
        request = FileRequest(
            "Save the logger",
            (f"*{Path(name).suffix}",),
            partial(_save_logger, ui, name),
            usual_folder(ui) / name,
            saving=True,
        )
        widgets.button(
            ui,
            f"Save the {language} logger",
            partial(setattr, ui, "file_request", request),
            width=-1,
        )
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
        widgets.rows(
            ui,
            "Logged",
            len(facts),
            -1,
            lambda i: "{}: {}".format(*facts[i]),
            lambda i: mode.select(facts[i][0]),
            18 * min(max(len(facts), 3), _MOST_FACTS),
        )
    common.step_list(ui)
