"""The `audit` command."""

from typing import Any

import click

from visualizer.audit.auditing import run_audit
from visualizer.audit.reference import reference_of
from visualizer.cli import figure, options, probe_options
from visualizer.cli.output import progress_line, show
from visualizer.normals.probing import SearchSettings


@click.command()
@click.argument("image")
@probe_options.method
@options.mask_options
@figure.option
@options.json_option
def command(image: str, figure_file: str | None, as_json: bool, **flags: Any) -> None:
    """Probe the whole outline, and say where the normals go wrong."""
    mask, reading = options.read_mask(image, flags)
    settings = options.given(flags)
    figure.save_image_figure(figure_file, image, {"mode": "audit", **reading, **settings})
    with progress_line("Auditing") as progress:
        audit = run_audit(reference_of(mask), SearchSettings(**settings), progress)
    show(audit, as_json)
