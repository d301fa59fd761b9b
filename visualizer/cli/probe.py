"""The `probe` command."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from visualizer.cli import figure, options, probe_options
from visualizer.cli.image import image_options
from visualizer.cli.options import option, pair_of, text_option
from visualizer.cli.output import show, warn
from visualizer.core.geometry import Vec
from visualizer.terrain.normals.points import ProbePoint, read_points
from visualizer.terrain.normals.probing import probe
from visualizer.workspace.settings import ProbeSettings
from visualizer.workspace.view import View


@click.command()
@click.argument("image")
@option("--at", pair_of(), "A point; may be repeated.", multiple=True)
@text_option("--points", "CSV", "A file of x,y[,previous], header optional.")
@options.sprite_options
@probe_options.placement
@image_options
def command(
    image: str, at: tuple[Vec, ...], points: str | None, as_json: bool, **flags: Any
) -> None:
    """Estimate the surface normal at points of an image."""
    if not at and points is None:
        raise click.UsageError("Give a point with --at X,Y, or a file of them with --points.")
    wanted = [ProbePoint(point, None) for point in at]
    wanted += [] if points is None else read_points(points, warn)
    reading, search = options.reading(flags), probe_options.search(flags)
    mask = options.read_mask(image, reading)
    common = options.given(ProbeSettings, flags)
    asked = [
        replace(common, at=point, previous=common.previous if own is None else own)
        for point, own in wanted
    ]
    figure.save(flags["figure_file"], *(View(Path(image), one, reading, search) for one in asked))
    for one in asked:
        placing = {"previous": one.previous, "incoming": one.incoming, "snap": one.snap}
        show(probe(mask, one.at, **vars(search), **placing, shape=one.sprite), as_json)
