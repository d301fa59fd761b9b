"""The `walk` command."""

import itertools
from pathlib import Path
from typing import Any

import click

from visualizer.cli import figure, options, probe_options
from visualizer.cli.options import flag, number_in, option, pair_of
from visualizer.cli.output import show
from visualizer.core import limits
from visualizer.terrain.motion.walker import follow
from visualizer.workspace.settings import WalkSettings
from visualizer.workspace.view import View


@click.command()
@click.argument("image")
@option("--from", pair_of(), "Start on the surface nearest to this.", required=True)
@option(
    "--speed",
    number_in(limits.WALK_SPEED, "S"),
    "Pixels a tick. Positive goes right on a floor; negative, the other way.",
    required=True,
)
@flag("--steer", "Move by the normal, as a game would, not on rails.")
@options.ticks_option
@probe_options.method
@options.mask_options
@figure.option
@options.json_option
def command(image: str, ticks: int, figure_file: str | None, as_json: bool, **flags: Any) -> None:
    """Follow the outline, and print the normal at each tick."""
    reading, search = options.reading(flags), probe_options.search(flags)
    mask = options.read_mask(image, reading)
    settings = options.given(WalkSettings, flags | {"duration": ticks})
    figure.save(figure_file, View(Path(image), settings, reading, search))
    walking = follow(mask, settings.start, settings.speed, search, settings.steer)
    for tick in itertools.islice(walking, ticks):
        if not show(tick, as_json):
            break
