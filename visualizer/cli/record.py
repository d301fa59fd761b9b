"""The `record` command."""

import json
from typing import Any

import click

from visualizer.cli import options
from visualizer.cli.options import flag, text_option
from visualizer.cli.output import DIFFERENT, progress_line, say, tell, warn
from visualizer.tutorials.recording import Remark, record, record_lessons


@click.command()
@click.argument("storyboard", required=False)
@flag("--lessons", "Build all the bundled lessons as a site, in --out.")
@text_option(
    "--out",
    "DIR",
    "Where the figures go (default: beside the storyboard). A lesson also takes FILE.html.",
)
@flag("--check", "Write nothing; name each stale figure and exit 1.")
@text_option("--markdown", "FILE.md", "Also write a page of the figures.")
@text_option("--move", "FILE:FUNCTION", "Let the figures run this code.", multiple=True)
@options.json_option
def command(
    storyboard: str | None, lessons: bool, out: str | None, check: bool, as_json: bool, **more: Any
) -> int:
    """Build the figures of a storyboard, or a lesson as a web page."""
    if lessons == (storyboard is not None) or (lessons and (out is None or more["markdown"])):
        raise click.UsageError("Give a STORYBOARD or a lesson, or else --lessons --out DIR.")
    with progress_line("Checking" if check else "Recording") as progress:
        if storyboard is None:
            paths = record_lessons(out or "", check, progress, warn)
        else:
            paths = record(storyboard, out, check=check, progress=progress, warn=_pass_on, **more)
    state = "stale" if check else "written"
    for path in paths:
        say(json.dumps({"file": str(path), "status": state}) if as_json else f"{state}: {path}")
    if check and not paths:
        tell("Every figure is up to date.")
    return DIFFERENT if check and paths else 0


def _pass_on(words: str) -> None:
    (tell if isinstance(words, Remark) else warn)(words)
