"""The `bounce` command."""

from typing import Any

import click

from visualizer.cli import figure, options, probe_options
from visualizer.cli.output import show, tell
from visualizer.core import limits
from visualizer.core.geometry import Vec
from visualizer.motion.ball import MOTIONS
from visualizer.motion.flight import bounce


@click.command()
@click.argument("image")
@click.option("--from", "start", type=options.pair_of(), required=True, help="The ball's centre.")
@click.option(
    "--velocity",
    type=options.pair_of("DX,DY", limits.BALL_VELOCITY),
    required=True,
    help="Pixels a tick.",
)
@click.option(
    "--ball", type=options.number_in(limits.BALL_RADIUS, "R"), required=True, help="Its radius."
)
@options.ticks_option
@click.option("--gravity", type=options.number_in(limits.GRAVITY, "G"), help="Default 0.")
@click.option("--restitution", type=options.number_in(limits.RESTITUTION, "E"), help="Default 1.")
@click.option("--friction", type=options.number_in(limits.FRICTION, "F"), help="Default 0.")
@click.option(
    "--motion", type=options.one_of("motion", MOTIONS), help="swept (default) or discrete."
)
@probe_options.method
@options.mask_options
@figure.option
@options.json_option
def command(
    image: str, start: Vec, ticks: int, figure_file: str | None, as_json: bool, **flags: Any
) -> None:
    """Fly a ball, and print where it is after each tick."""
    mask, reading = options.read_mask(image, flags)
    flight = options.given(flags)
    figure.save_image_figure(
        figure_file, image, {"from": start, "duration": ticks, **reading, **flight}
    )
    was_outside = False
    for tick in bounce(mask, start, ticks=ticks, **flight):
        show(tick, as_json)
        if tick.status == "outside" and not was_outside:
            tell(f"The ball is outside the image from tick {tick.tick}.")
        was_outside = tick.status == "outside"
