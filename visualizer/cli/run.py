"""The `run` command."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from visualizer.cli import figure, options, scene_options
from visualizer.cli.output import for_each_file, show
from visualizer.formats.scene_files import load_scene
from visualizer.scenes.rules import RuleValue
from visualizer.scenes.tick import Tick, run_scene


@dataclass(frozen=True)
class _Line:
    scene: str
    tick: Tick

    def to_dict(self) -> dict[str, Any]:
        return {"scene": self.scene, **self.tick.to_dict()}

    def __str__(self) -> str:
        heading = f"{self.scene} ({self.tick.scene.rule_set})\n" if self.tick.tick == 1 else ""
        return f"{heading}{self.tick}"


@click.command()
@click.argument("scenes", metavar="SCENE...", nargs=-1, required=True)
@options.ticks_option
@scene_options.rules
@figure.option
@options.json_option
def command(
    scenes: tuple[str, ...],
    ticks: int,
    rules: str | None,
    overrides: tuple[tuple[str, RuleValue], ...],
    figure_file: str | None,
    as_json: bool,
) -> int:
    """Run scenes, and print what happens to each body in each tick."""

    views = []
    when = {"ticks": (1, ticks)} if ticks > 1 else {"tick": 1}

    def run(file: str) -> None:
        for tick in run_scene(load_scene(file), ticks, rules=rules, overrides=dict(overrides)):
            show(_Line(file, tick), as_json)
        views.append(
            options.given(
                {"scene": Path(file), "rules": rules, "overrides": dict(overrides), **when}
            )
        )

    status = for_each_file(scenes, run)
    if figure_file is not None and views:
        figure.save_figure(figure_file, views)
    return status
