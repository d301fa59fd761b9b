"""The sections for the user's own game: its script, a find in it, or its log."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from visualizer.core.samples import is_sample
from visualizer.core.text import capitalised, pair
from visualizer.figures.platformer.trace import LoggedItems
from visualizer.hunts.game.run import GameRun
from visualizer.platformer.runs.run import Verdict
from visualizer.platformer.traces.lines import state_in
from visualizer.platformer.traces.loggers import LOGGERS, Logger
from visualizer.window.commands import ask_for_a_game
from visualizer.window.panels import common
from visualizer.window.panels.faults import breakpoint_switches, ghost_picker, span_list
from visualizer.window.panels.hunt import find_facts, game_controls, game_finds, player_and_solids
from visualizer.window.sections import Section
from visualizer.window.ui import Ui
from visualizer.workspace.modes.trace import TraceMode, values_in

_MOST_KEYS = 200


def sections(ui: Ui, mode: TraceMode) -> Iterator[Section]:
    yield Section("", partial(_opener, ui, mode), ("Open my game",), "plain")
    run = mode.run
    yield from _of_a_game(ui, mode, run) if isinstance(run, GameRun) else _of_a_log(ui, mode)
    yield Section("My game is not on pygame", partial(_loggers, ui))
    yield from common.last_sections(ui, mode.notes())


def _opener(ui: Ui, mode: TraceMode) -> None:
    tip = "The script of a pygame game, such as main.py, or the log of any other"
    is_next = is_sample(mode.file.path) and mode.hunter is None
    ui.wide_button("Open my game", partial(ask_for_a_game, ui), tip, lit=is_next)


def _of_a_game(ui: Ui, mode: TraceMode, run: GameRun) -> Iterator[Section]:
    hunter, tick = mode.hunter, mode.playhead.tick_number
    if hunter:
        yield Section("", partial(game_controls, ui, hunter, tick), ("Hunt", "Play"), "plain")
        yield Section("", partial(game_finds, ui, hunter), look="result")
    else:
        words = f"This is a recording of {run.heading.title}. Open that to hunt it or play it."
        yield Section("", partial(ui.note, words), look="plain")
    if run.find:
        yield Section("", partial(find_facts, ui, run, bool(hunter)), look="result")
    if tick and mode.playhead.steps.last and not run.after:
        yield Section(f"Frame {tick}", partial(common.step_list, ui), look="result")
    if hunter:
        is_news = (hunter.understanding or hunter.glimpse) and not hunter.finds
        matters = hunter.doubt or (is_news and hunter.conclusions)
        yield Section("Player and solids", partial(player_and_solids, ui, hunter), matters=matters)


def _of_a_log(ui: Ui, mode: TraceMode) -> Iterator[Section]:
    yield Section("", partial(_verdict, ui, mode), look="result")
    yield Section(f"Tick {mode.playhead.tick_number}", partial(common.step_list, ui), look="result")
    logged, compare = partial(_logged, ui, mode), partial(_compare, ui, mode)
    yield Section("What is logged", logged, ("Plot",), matters=mode.settings.plot)
    names = ("Ghost", "Open this tick as a scene")
    yield Section("Compare with other rules", compare, names, matters=mode.settings.ghost)
    yield Section("Breakpoints", partial(breakpoint_switches, ui, mode))


def _verdict(ui: Ui, mode: TraceMode) -> None:
    run, alerts = mode.run, mode.run.events
    ui.heading("A sample log" if is_sample(mode.file.path) else "Log")
    ui.text(mode.trace.heading.title or mode.title())
    verdict = Verdict(run.coverage(run.ticks[0], run.length), len(run.ticks), mode.playhead.causes)
    words, is_void = str(verdict), verdict.coverage.doubts and not verdict.serious
    ui.note(capitalised(words), ui.theme.warning if is_void else None)
    span_list(ui, mode)
    entries = [(alert.tick, alert.detail) for alert in alerts]
    common.tick_list(ui, "Alerts", entries, lambda i: mode.playhead.go_to_event(alerts[i]), most=4)


def _compare(ui: Ui, mode: TraceMode) -> None:
    ghost_picker(ui, mode)
    tip = "See what the built-in rules do with this tick's boxes"
    ui.wide_button("Open this tick as a scene", ui.workspace.trace_as_scene, tip)


def _logged(ui: Ui, mode: TraceMode) -> None:
    logged, state = LoggedItems.of(mode.lines_so_far), state_in(mode.lines_so_far)
    boxes = sorted(logged.boxes.items(), key=lambda named: named[0] != mode.settings.body)
    facts = [(name, f"{pair(box.origin, 3)}, size {pair(box.size)}") for name, box in boxes]
    facts += [(name, pair(point, 3)) for name, point in logged.points.items()]
    facts += [(name, pair(vector[2:], 3)) for name, vector in logged.vectors.items()]
    facts += [(key, json.dumps(to, ensure_ascii=False)[:80]) for key, to in state.items()]

    def choose(index: int) -> None:
        if (name := facts[index][0]) in logged.boxes:
            mode.select(name)
        elif name in state:
            mode.change(plot=name)

    keys = [*values_in(mode.playhead.tick.steps)][:_MOST_KEYS]
    tip = "Chart a logged value over time"
    ui.optional_picker("Plot", mode.settings.plot, keys, mode.setter("plot"), tip)
    ui.rows("Logged", len(facts), -1, lambda i: ": ".join(facts[i]), choose)


def _loggers(ui: Ui) -> None:
    ui.note(
        "Copy a logger into your game, and open the log that it writes. "
        "The log is followed while the game runs."
    )
    for logger in LOGGERS.values():
        save = partial(_save_logger, ui, logger)
        ask = partial(ui.ask_where_to_save, "Save the logger", logger.file_name, save)
        ui.wide_button(f"Save the {logger.title} logger", ask)


def _save_logger(ui: Ui, logger: Logger, path: Path) -> None:
    ui.workspace.notices.saved(path, logger.save(path))
