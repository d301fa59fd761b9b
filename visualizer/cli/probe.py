"""The `probe` command."""

from typing import Any

import click

from visualizer.cli import figure, options, probe_options
from visualizer.cli.output import show
from visualizer.core.geometry import Vec
from visualizer.formats.points import Point, read_points
from visualizer.normals.probing import probe


@click.command()
@click.argument("image")
@click.option("--at", type=options.pair_of(), multiple=True, help="A point; may be repeated.")
@click.option("--points", metavar="CSV", help="A file of x,y[,previous], header optional.")
@probe_options.placement
@probe_options.method
@options.mask_options
@figure.option
@options.json_option
def command(
    image: str,
    at: tuple[Vec, ...],
    points: str | None,
    previous: float | None,
    figure_file: str | None,
    as_json: bool,
    **probing: Any,
) -> None:
    """Estimate the surface normal at points of an image."""
    if not at and points is None:
        raise click.UsageError("Give a point with --at X,Y, or a file of them with --points.")
    wanted = [Point(point, None) for point in at] + ([] if points is None else read_points(points))
    mask, reading = options.read_mask(image, probing)
    asked = [
        options.given({"at": point, "previous": previous if own is None else own, **probing})
        for point, own in wanted
    ]
    figure.save_image_figure(figure_file, image, *(reading | fields for fields in asked))
    for fields in asked:
        show(probe(mask, **fields), as_json)
