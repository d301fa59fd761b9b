"""The `bounce` command."""

import itertools
from typing import Any

import click

from visualizer.cli import options
from visualizer.cli.image import image_options, open_and_draw
from visualizer.cli.options import number_in, one_of, option, pair_of
from visualizer.cli.output import show, tell
from visualizer.core import limits
from visualizer.terrain.motion.ball import MOTIONS
from visualizer.terrain.motion.flight import fly
from visualizer.workspace.settings import BallSettings


@click.command()
@click.argument("image")
@option("--from", pair_of(), "The ball's centre.", required=True)
@option("--velocity", pair_of("DX,DY", limits.BALL_VELOCITY), "Pixels a tick.", required=True)
@option("--ball", number_in(limits.BALL_RADIUS, "R"), "Its radius.")
@options.sprite_options
@options.ticks_option
@option("--gravity", number_in(limits.GRAVITY, "G"), "Default 0.")
@option("--restitution", number_in(limits.RESTITUTION, "E"), "Default 1.")
@option("--friction", number_in(limits.FRICTION, "F"), "Default 0.")
@option("--motion", one_of("motion", MOTIONS), "swept (default) or discrete.")
@image_options
def command(image: str, ticks: int, as_json: bool, **flags: Any) -> None:
    """Fly a ball or a sprite, and print where it is after each tick."""
    if (flags["ball"] is None) == (flags["shape"] is None):
        raise click.UsageError("Give either --ball R or --shape SPRITE.png.")
    mask, settings, search = open_and_draw(image, BallSettings, flags | {"duration": ticks})
    was_outside = False
    for tick in itertools.islice(fly(mask, settings.ball, search), ticks):
        if not show(tick, as_json):
            break
        if tick.status == "outside" and not was_outside:
            tell(f"The {settings.ball.noun} is outside the image from tick {tick.tick}.")
        was_outside = tick.status == "outside"
