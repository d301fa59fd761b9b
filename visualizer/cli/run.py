"""The `run` command."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from visualizer.cli import figure, options, scene_options
from visualizer.cli.output import Result, for_each_file, mention, show, tell
from visualizer.core.files import refuse_to_overwrite
from visualizer.formats.scene_files import is_trace_file, read_scene
from visualizer.formats.scene_writer import check_scene_name, write_scene
from visualizer.formats.trace import read_trace
from visualizer.formats.trace_scene import scene_at
from visualizer.formats.traced_tick import TracedTick
from visualizer.scenes.model.scene import Scene, with_rules
from visualizer.scenes.pipeline.running import run_scene
from visualizer.workspace.modes.scene.settings import SceneSettings
from visualizer.workspace.modes.trace.settings import TraceSettings
from visualizer.workspace.view import Moment, View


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
    save: str | None,
    figure_file: str | None,
    as_json: bool,
    **flags: Any,
) -> int:
    """Run scenes, levels or traces, and print what happens to each body in each tick."""
    if save is not None:
        if len(scenes) > 1:
            raise click.UsageError("--save takes one file at a time.")
        check_scene_name(Path(save))
        refuse_to_overwrite(save, scenes)
    reading, views = options.reading(flags), list[View]()

    def prepared(scene: Scene) -> Scene:
        scene = with_rules(scene, reading.rules, dict(reading.overrides))
        if save is not None:
            write_scene(scene, Path(save))
            tell(f"Wrote {save}")
        return scene

    def run_trace(file: str) -> None:
        trace = read_trace(file)
        options.warn_of_idle(reading, "trace" if save is None else "scene", file)
        if save is not None:
            prepared(scene_at(trace, 0))
        mention(file, trace.notes)
        numbers = trace.ticks[:ticks]
        for index in range(len(numbers)):
            show(_Line(file, TracedTick.of(trace, index), "" if index else "trace"), as_json)
        views.append(View(Path(file), TraceSettings(), moment=_span(numbers[0], numbers[-1])))

    def run_level(file: str) -> None:
        scene = prepared(read_scene(file, reading.level))
        options.warn_of_idle(reading, "scene", file)
        mention(file, scene.notes)
        for tick in run_scene(scene, ticks):
            show(_Line(file, tick, scene.rule_set if tick.tick == 1 else ""), as_json)
        views.append(View(Path(file), SceneSettings(), reading, moment=_span(1, ticks)))

    status = for_each_file(scenes, lambda f: (run_trace if is_trace_file(f) else run_level)(f))
    figure.save(figure_file, *views)
    return status


def _span(first: int, last: int) -> Moment:
    return Moment(ticks=(first, last)) if last > first else Moment(tick=first)
