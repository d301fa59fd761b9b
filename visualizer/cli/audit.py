"""The `audit` command."""

from pathlib import Path
from typing import Any

import click

from visualizer.cli import figure, options, probe_options
from visualizer.cli.options import one_of, option
from visualizer.cli.output import progress_line, show
from visualizer.terrain.audit.auditing import trace_and_audit
from visualizer.terrain.audit.trouble import CAUSES
from visualizer.workspace.settings import AuditSettings
from visualizer.workspace.view import View


@click.command()
@click.argument("image")
@probe_options.method
@option(
    "--cause",
    one_of("cause", CAUSES),
    f"List only the trouble spots with this cause: {', '.join(CAUSES)}.",
)
@options.mask_options
@figure.option
@options.json_option
def command(image: str, figure_file: str | None, as_json: bool, **flags: Any) -> None:
    """Probe the whole outline, and say where the normals go wrong."""
    reading, search = options.reading(flags), probe_options.search(flags)
    mask = options.read_mask(image, reading)
    settings = options.given(AuditSettings, flags)
    figure.save(figure_file, View(Path(image), settings, reading, search))
    with progress_line("Auditing") as progress:
        audit = trace_and_audit(mask, search, progress)
    show(audit.only(flags["cause"]), as_json)
