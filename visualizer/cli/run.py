"""The `run` command."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import click

from visualizer.cli import figure, finds, game, options, output, scene_options
from visualizer.cli.finds import Acceptance
from visualizer.cli.options import flag, text_option, whole_option
from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import refuse_to_overwrite
from visualizer.hunts.game.choices import is_game_file
from visualizer.hunts.game.find_file import open_find
from visualizer.hunts.game.run import GameRun
from visualizer.platformer.files import is_find_file, is_trace_file, read_scene
from visualizer.platformer.options import OpenOptions
from visualizer.platformer.runs.run import AnyRun, Verdict
from visualizer.platformer.runs.simulated import SimulatedRun
from visualizer.platformer.scene_writer import check_scene_name, save_scene
from visualizer.platformer.scenes.scene import Scene
from visualizer.platformer.traces.reader import read_trace
from visualizer.platformer.traces.run import LoggedRun
from visualizer.referee.accepted import Known
from visualizer.referee.groups import FaultLog, by_cause, in_rows
from visualizer.usercode.function import Function
from visualizer.workspace.find_views import view_of_find
from visualizer.workspace.settings import SceneSettings, TraceSettings
from visualizer.workspace.view import Moment, View


@dataclass
class _Command:
    """One command's work, file by file."""

    reading: OpenOptions
    first: int | None
    count: int | None
    save: str | None
    figure_file: str | None
    only_faults: bool
    check: bool
    as_json: bool
    acceptance: Acceptance
    views: list[View] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    move: Function | None = None

    def __call__(self, file: str) -> None:
        run = self._open(file)
        output.mention(file, notes := list(run.notes))
        found_with = run.scene.found_with if isinstance(run, SimulatedRun) else ""
        if is_misread := found_with and not self.move:
            output.tell(f"Replay it with: {scene_options.replay_command(Path(file), found_with)}")
        with blame(file):
            shown, verdict = self._print(file, run)
        output.mention(file, (note for note in run.notes if note not in notes))
        if self.only_faults or self.check:
            output.tell(f"{file}: {verdict}")
        self.verdicts.append(verdict._replace(faults=()) if is_misread else verdict)
        self.views.append(self._view(Path(file), run, *shown))
        if self.save is not None:
            scene = run.scene_at(shown[0])
            if not isinstance(run, SimulatedRun):
                scene = scene_options.prepared(scene, self.reading)
            output.tell_written(self.save, save_scene(scene, Path(self.save)))
        if run.failure and not self.check:
            raise InputError(f"{file}: tick {shown[1]}: {run.failure}")
        if run.failure:
            output.tell(f"{file}: tick {shown[1]}: {run.failure}")

    def _open(self, file: str) -> AnyRun:
        is_trace = is_trace_file(file)
        source: LoggedRun | Scene
        if is_trace:
            source = open_find(file) if is_find_file(file) else read_trace(file, self.reading)
        else:
            source = read_scene(file, self.reading.level)
        options.warn_of_idle(self.reading, "trace" if is_trace and not self.save else "scene", file)
        if isinstance(source, LoggedRun):
            return source
        run = SimulatedRun(scene := scene_options.prepared(source, self.reading))
        if self.figure_file:
            with blame(file):
                last = (self.first or 1) + (self.count or run.length) - 1
                limits.check_figure_ticks(last, len(scene.bodies))
        self.move = scene.move
        return run

    def _print(self, file: str, run: AnyRun) -> tuple[tuple[int, int], Verdict]:
        """Returns its first and last ticks too."""
        log, total, first, last = FaultLog(), 0, 0, 0
        for total, tick in enumerate(run.play(self.first, self.count), 1):
            first, last = tick.tick if total == 1 else first, tick.tick
            for fault in tick.faults():
                log.add(tick.tick, fault)
            is_read = self.only_faults or self._show(file, tick, run.title if total == 1 else "")
            if not (is_read or self.check or self.figure_file):
                break
        groups = by_cause(log.spans)
        new = self.acceptance.new_among(
            groups, lambda g: Known(g.origin, g.is_serious, g.worst.first)
        )
        accepted, new = len(groups) - len(new), in_rows(new)
        for serial, group in enumerate(new if self.only_faults else ()):
            self._show(file, group, "" if serial else run.title)
        if self.acceptance.error:
            raise self.acceptance.error
        return (first, last), Verdict(run.coverage(first, last), total, new, accepted)

    def _show(self, file: str, result: output.Result, heading: str) -> bool:
        if self.as_json:
            return output.say(json.dumps({"scene": file, **result.to_dict()}))
        return output.say(f"{file} ({heading})\n{result}" if heading else str(result))

    def _view(self, path: Path, run: AnyRun, first: int, last: int) -> View:
        moment = Moment(ticks=(first, last)) if last > first else Moment(tick=first)
        if isinstance(run, GameRun) and run.find and self.first is None and self.count is None:
            return view_of_find(run, self.figure_file or "")
        if not isinstance(run, SimulatedRun):
            return View(path, TraceSettings(), self.reading, moment=moment)
        reading = replace(self.reading, move=self.move.spec if self.move else None)
        return View(path, SceneSettings(), reading, moment=moment)


@click.command()
@click.argument("scenes", metavar="SCENE...", nargs=-1, required=True)
@whole_option("--ticks", limits.TICKS, "How many ticks to run (default: the file's own length).")
@whole_option(
    "--from", limits.TRACE_TICK, "Print, save and draw from this tick on.", "first", metavar="TICK"
)
@scene_options.move
@scene_options.rules
@options.mask_options
@flag("--faults", "Print only the faults, one entry for each cause.")
@options.check_option
@text_option("--save", "SCENE.toml", "Also save the level or trace as a scene.")
@text_option("--replay", "FIND", "Play this find's keys on GAME.py as it is now.")
@game.flags
@finds.flags
@figure.option
@options.json_option
def command(
    scenes: tuple[str, ...], save: str | None, figure_file: str | None, as_json: bool, **flags: Any
) -> int:
    """Run scenes, levels or traces, and print what happens to each body in each tick."""
    if flags["replay"] or any(map(is_game_file, scenes)):
        if len(scenes) > 1 or not (flags["replay"] and is_game_file(scenes[0])):
            raise click.UsageError(
                "One GAME.py and --replay FIND go together. To find faults, use hunt GAME.py."
            )
        return game.replay(scenes[0], as_json, figure_file, flags)
    game.warn_of_idle(flags, scenes[0])
    if save is not None:
        if len(scenes) > 1:
            raise click.UsageError("--save takes one file at a time.")
        check_scene_name(Path(save))
        refuse_to_overwrite(save, scenes)
    reading = options.reading(flags)
    asked = flags["first"], flags["ticks"], save, figure_file, flags["faults"], flags["check"]
    work = _Command(reading, *asked, as_json, Acceptance(flags))
    status = output.for_each_file(scenes, work)
    figure.save(figure_file, *work.views, move=work.move)
    if status or not work.check or all(verdict.is_a_pass for verdict in work.verdicts):
        return status
    return output.DIFFERENT if any(each.serious for each in work.verdicts) else output.BAD_INPUT
