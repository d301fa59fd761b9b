"""The `walk` command."""

from typing import Any

import click

from visualizer.cli import figure, options, probe_options
from visualizer.cli.output import show
from visualizer.core import limits
from visualizer.core.geometry import Vec
from visualizer.motion.walker import walk


@click.command()
@click.argument("image")
@click.option(
    "--from",
    "start",
    type=options.pair_of(),
    required=True,
    help="Start on the surface nearest to this.",
)
@click.option(
    "--speed",
    type=options.number_in(limits.WALK_SPEED, "S"),
    required=True,
    help="Pixels a tick. Positive goes right on a floor; negative, the other way.",
)
@options.ticks_option
@probe_options.method
@options.mask_options
@figure.option
@options.json_option
def command(
    image: str, start: Vec, ticks: int, figure_file: str | None, as_json: bool, **flags: Any
) -> None:
    """Follow the outline, and print the normal at each tick."""
    mask, reading = options.read_mask(image, flags)
    walking = options.given(flags)
    figure.save_image_figure(
        figure_file, image, {"from": start, "duration": ticks, **reading, **walking}
    )
    for tick in walk(mask, start, ticks=ticks, **walking):
        show(tick, as_json)
