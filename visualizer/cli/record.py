"""The `record` command."""

import json

import click

from visualizer.cli import options
from visualizer.cli.output import DIFFERENT, progress_line, tell, warn
from visualizer.tutorials.recording import record


@click.command()
@click.argument("storyboard")
@click.option("--out", metavar="DIR", help="Where the figures go (default: beside the storyboard).")
@click.option("--check", is_flag=True, help="Write nothing; name each stale figure and exit 1.")
@click.option("--markdown", metavar="FILE.md", help="Also write a page of the figures.")
@options.json_option
def command(
    storyboard: str, out: str | None, check: bool, markdown: str | None, as_json: bool
) -> int:
    """Build the figures of a storyboard."""
    with progress_line("Checking" if check else "Recording") as progress:
        paths = record(
            storyboard, out, check=check, markdown=markdown, progress=progress, warn=warn
        )
    state = "stale" if check else "written"
    for path in paths:
        print(json.dumps({"file": str(path), "status": state}) if as_json else f"{state}: {path}")
    if check and not paths:
        tell("Every figure is up to date.")
    return DIFFERENT if check and paths else 0
