"""The `run` command."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from visualizer.cli import figure, options, scene_options
from visualizer.cli.output import Result, for_each_file, mention, show, tell
from visualizer.core.files import refuse_to_overwrite
from visualizer.formats.scene_files import is_trace_file, load_scene
from visualizer.formats.scene_writer import check_scene_name, write_scene
from visualizer.formats.trace import Trace, read_trace
from visualizer.formats.trace_scene import scene_at
from visualizer.formats.traced_tick import TracedTick
from visualizer.scenes.model.rules import RuleValue
from visualizer.scenes.model.scene import Scene, with_rules
from visualizer.scenes.pipeline.running import run_scene


@dataclass(frozen=True)
class _Line:
    scene: str
    tick: Result
    heading: str

    def to_dict(self) -> dict[str, Any]:
        return {"scene": self.scene, **self.tick.to_dict()}

    def __str__(self) -> str:
        return f"{self.scene} ({self.heading})\n{self.tick}" if self.heading else str(self.tick)


@click.command()
@click.argument("scenes", metavar="SCENE...", nargs=-1, required=True)
@options.ticks_option
@scene_options.rules
@options.level_options
@click.option("--save", metavar="SCENE.toml", help="Also save the level or trace as a scene.")
@figure.option
@options.json_option
def command(
    scenes: tuple[str, ...],
    ticks: int,
    rules: str | None,
    overrides: tuple[tuple[str, RuleValue], ...],
    save: str | None,
    figure_file: str | None,
    as_json: bool,
    **level: Any,
) -> int:
    """Run scenes, levels or traces, and print what happens to each body in each tick."""
    if save is not None:
        if len(scenes) > 1:
            raise click.UsageError("--save takes one file at a time.")
        check_scene_name(Path(save))
        refuse_to_overwrite(save, scenes)
    views = []

    def prepared(scene: Scene) -> Scene:
        scene = with_rules(scene, rules, dict(overrides))
        if save is not None:
            write_scene(scene, Path(save))
            tell(f"Wrote {save}")
        return scene

    def run(file: str) -> None:
        if is_trace_file(file):
            trace = read_trace(file)
            if save is not None:
                prepared(scene_at(trace, 0))
            views.append(_print_trace(file, trace, ticks, as_json))
            return
        scene = prepared(load_scene(file, **level))
        mention(file, scene.notes)
        for tick in run_scene(scene, ticks):
            show(_Line(file, tick, scene.rule_set if tick.tick == 1 else ""), as_json)
        view = {"scene": Path(file), "rules": rules, "overrides": dict(overrides), **level}
        views.append(options.given(view | _when(1, ticks)))

    status = for_each_file(scenes, run)
    if figure_file is not None and views:
        figure.save_figure(figure_file, views)
    return status


def _print_trace(file: str, trace: Trace, most: int, as_json: bool) -> dict[str, Any]:
    """Returns the view of what was printed."""
    mention(file, trace.notes)
    ticks = trace.ticks[:most]
    for index in range(len(ticks)):
        show(_Line(file, TracedTick.of(trace, index), "" if index else "trace"), as_json)
    return {"trace": Path(file), **_when(ticks[0], ticks[-1])}


def _when(first: int, last: int) -> dict[str, Any]:
    return {"ticks": (first, last)} if last > first else {"tick": first}
