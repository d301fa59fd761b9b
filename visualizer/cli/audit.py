"""The `audit` command."""

from typing import Any

import click

from visualizer.cli import figure, options, probe_options
from visualizer.cli.image import open_and_draw
from visualizer.cli.options import choice_option
from visualizer.cli.output import progress_line, show
from visualizer.terrain.audit.auditing import trace_and_audit
from visualizer.terrain.audit.trouble import CAUSES
from visualizer.workspace.settings import AuditSettings


@click.command()
@click.argument("image")
@probe_options.method
@choice_option("--cause", CAUSES, "List only the trouble spots with this cause")
@options.mask_options
@figure.option
@options.json_option
def command(image: str, as_json: bool, **flags: Any) -> None:
    """Probe the whole outline, and say where the normals go wrong."""
    mask, _, search = open_and_draw(image, AuditSettings, flags)
    with progress_line("Auditing") as progress:
        audit = trace_and_audit(mask, search, progress)
    show(audit.only(flags["cause"]), as_json)
