"""The `record` command."""

import json

import click

from visualizer.cli import options
from visualizer.cli.output import DIFFERENT, progress_line, say, tell, warn
from visualizer.tutorials.recording import record, record_lessons


@click.command()
@click.argument("storyboard", required=False)
@click.option("--lessons", is_flag=True, help="Build all the bundled lessons as a site, in --out.")
@click.option(
    "--out",
    metavar="DIR",
    help="Where the figures go (default: beside the storyboard). A lesson also takes FILE.html.",
)
@click.option("--check", is_flag=True, help="Write nothing; name each stale figure and exit 1.")
@click.option("--markdown", metavar="FILE.md", help="Also write a page of the figures.")
@click.option(
    "--move", multiple=True, metavar="FILE:FUNCTION", help="Let the figures run this code."
)
@options.json_option
def command(
    storyboard: str | None,
    lessons: bool,
    out: str | None,
    check: bool,
    markdown: str | None,
    move: tuple[str, ...],
    as_json: bool,
) -> int:
    """Build the figures of a storyboard, or a lesson as a web page."""
    if lessons == (storyboard is not None) or (lessons and (out is None or markdown)):
        raise click.UsageError("Give a STORYBOARD or a lesson, or else --lessons --out DIR.")
    with progress_line("Checking" if check else "Recording") as progress:
        if storyboard is None:
            paths = record_lessons(out or "", check, progress, warn)
        else:
            paths = record(
                storyboard,
                out,
                check=check,
                markdown=markdown,
                move=move,
                progress=progress,
                warn=warn,
            )
    state = "stale" if check else "written"
    for path in paths:
        say(json.dumps({"file": str(path), "status": state}) if as_json else f"{state}: {path}")
    if check and not paths:
        tell("Every figure is up to date.")
    return DIFFERENT if check and paths else 0
