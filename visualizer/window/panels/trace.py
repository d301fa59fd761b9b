"""Trace mode's panels."""

import json
from functools import partial
from pathlib import Path

from visualizer.core.saving import kept_words
from visualizer.core.text import pair
from visualizer.figures.scene.trace import Logged, LoggedDepiction
from visualizer.formats.traces.loggers import LOGGERS, Logger
from visualizer.referee.groups import by_cause
from visualizer.runs.game.run import GameRun
from visualizer.runs.logged.lines import state_in
from visualizer.runs.verdict import Verdict
from visualizer.window import widgets
from visualizer.window.commands import ask_where_to_save
from visualizer.window.panels import common
from visualizer.window.panels.faults import breakpoint_switches, ghost_picker, span_list
from visualizer.window.panels.game import find_facts, game_controls, game_finds
from visualizer.window.panels.level import file_notes
from visualizer.window.panels.source import source_view
from visualizer.window.ui import Ui
from visualizer.workspace.modes.trace.mode import TraceMode
from visualizer.workspace.modes.trace.plot import values_in

_MOST_KEYS = 200


def settings(ui: Ui, mode: TraceMode) -> None:
    if isinstance(mode.run, GameRun):
        _game_settings(ui, mode, mode.run)
        return
    widgets.heading(ui, "Trace")
    widgets.text(mode.trace.heading.title or mode.title())
    run = mode.run
    verdict = Verdict(run.cast(run.ticks[0], run.length), len(run.ticks), by_cause(run.faults))
    words, is_void = str(verdict), verdict.cast.doubts and not verdict.serious
    widgets.note(ui, words[0].upper() + words[1:], ui.theme.warning if is_void else None)
    widgets.note(ui, "Click a box to follow it.")
    ghost_picker(ui, mode)
    keys, tip = (
        dict.fromkeys([*values_in(mode.playhead.frame.steps)][:_MOST_KEYS], ""),
        "Chart a logged value over time",
    )
    widgets.optional_picker(ui, "Plot", mode.settings.plot, keys, mode.setter("plot"), tip)
    tip = "Run this tick's boxes through our pipeline, to see what it does with them"
    widgets.wide_button(ui, "Open this tick as a scene", ui.workspace.crossings.trace_as_scene, tip)
    breakpoint_switches(ui, mode)
    widgets.heading(ui, "Your own game")
    widgets.note(ui, "If it is on pygame, just open its script.")
    widgets.note(
        ui, "Otherwise, call a logger after each phase of your collision code, and open its file."
    )
    widgets.note(ui, "It is followed while the game runs.")
    for logger in LOGGERS.values():
        save = partial(_save_logger, ui, logger)
        ask = partial(ask_where_to_save, ui, "Save the logger", logger.file_name, save)
        widgets.wide_button(ui, f"Save the {logger.title} logger", ask)
    file_notes(ui, mode.notes())
    common.overlay_switches(ui)


def _game_settings(ui: Ui, mode: TraceMode, run: GameRun) -> None:
    if mode.desk:
        game_controls(ui, mode.desk)
    else:
        widgets.heading(ui, "A find")
        widgets.text(f"In {run.heading.title}")
        widgets.note(ui, "This is a recording. Open the game's script to hunt it or play it.")
    if run.recording:
        find_facts(ui, run.recording)
    file_notes(ui, mode.notes())
    common.overlay_switches(ui)


def _save_logger(ui: Ui, logger: Logger, path: Path) -> None:
    copy = logger.save(path)
    ui.workspace.notices.post(f"Saved {path}.{kept_words(copy)}")


def results(ui: Ui, mode: TraceMode) -> None:
    if mode.desk:
        game_finds(ui, mode.desk)
    else:
        span_list(ui, mode)
    depiction = mode.depiction
    if isinstance(depiction, LoggedDepiction) and (source := depiction.source):
        widgets.heading(ui, "Your code")
        source_view(ui, source, around=4)
    if isinstance(mode.run, GameRun):
        if mode.playhead.tick_number and widgets.fold(ui, "Steps", opened=True):
            common.step_list(ui)
        return
    alerts = mode.run.events
    entries = [(alert.tick, alert.detail) for alert in alerts]
    common.tick_list(ui, "Alerts", entries, lambda i: mode.playhead.go_to_event(alerts[i]), most=4)
    logged = Logged.of(mode.lines_so_far)
    boxes = sorted(logged.boxes.items(), key=lambda named: named[0] != mode.settings.body)
    facts = [(name, f"{pair(box.origin, 3)}, size {pair(box.size)}") for name, box in boxes]
    facts += [(name, pair(point, 3)) for name, point in logged.points.items()]
    facts += [(name, pair(vector[2:], 3)) for name, vector in logged.vectors.items()]
    if widgets.fold(ui, "Logged so far", opened=True):
        # Three rows at least, so that the list below holds still as facts come.
        rows = [f"{name}: {fact}" for name, fact in facts] + [""] * (3 - len(facts))
        names = [name for name, _ in facts] + [""] * 3
        widgets.rows(
            ui,
            "Logged",
            len(rows),
            -1,
            rows.__getitem__,
            lambda i: mode.select(names[i] if names[i] in logged.boxes else None),
            8,
        )
    if (state := state_in(mode.lines_so_far)) and widgets.fold(ui, "State", opened=True):
        keys = list(state)
        lines = [f"{key}: {json.dumps(state[key], ensure_ascii=False)[:80]}" for key in keys]
        widgets.rows(
            ui, "Keys", len(keys), -1, lines.__getitem__, lambda i: mode.change(plot=keys[i]), 6
        )
    if widgets.fold(ui, "Steps", opened=True):
        common.step_list(ui)
