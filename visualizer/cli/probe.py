"""The `probe` command."""

from typing import Any

import click

from visualizer.cli import options, probe_options
from visualizer.cli.output import show, tell
from visualizer.core.geometry import Vec
from visualizer.formats.points import Point, read_points
from visualizer.masks.mask import load_mask
from visualizer.normals.probing import probe


@click.command()
@click.argument("image")
@click.option("--at", type=options.pair_of(), multiple=True, help="A point; may be repeated.")
@click.option("--points", metavar="CSV", help="A file of x,y[,previous], header optional.")
@probe_options.placement
@probe_options.method
@options.mask_options
@options.json_option
def command(
    image: str,
    at: tuple[Vec, ...],
    points: str | None,
    previous: float | None,
    solid: str,
    invert: bool,
    outside: str,
    as_json: bool,
    **probing: Any,
) -> None:
    """Estimate the surface normal at points of an image."""
    if not at and points is None:
        raise click.UsageError("Give a point with --at X,Y, or a file of them with --points.")
    wanted = [Point(point, None) for point in at] + ([] if points is None else read_points(points))
    mask = load_mask(image, solid=solid, invert=invert, outside=outside)
    if warning := mask.warning():
        tell(f"Warning: {image}: {warning}")
    for point, own_previous in wanted:
        start = previous if own_previous is None else own_previous
        show(probe(mask, point, previous=start, **options.given(probing)), as_json)
