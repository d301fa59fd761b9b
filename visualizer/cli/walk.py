"""The `walk` command."""

import itertools
from typing import Any

import click

from visualizer.cli import options
from visualizer.cli.image import image_options, open_and_draw
from visualizer.cli.options import flag, number_in, option, pair_of
from visualizer.cli.output import show
from visualizer.core import limits
from visualizer.terrain.motion.walker import follow
from visualizer.workspace.settings import WalkSettings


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
@image_options
def command(image: str, ticks: int, as_json: bool, **flags: Any) -> None:
    """Follow the outline, and print the normal at each tick."""
    mask, settings, search = open_and_draw(image, WalkSettings, flags | {"duration": ticks})
    walking = follow(mask, flags["from"], settings.speed, search, settings.steer)
    for tick in itertools.islice(walking, ticks):
        if not show(tick, as_json):
            break
