"""The `logger` command."""

from pathlib import Path

import click

from visualizer.cli.options import one_of, text_option
from visualizer.cli.output import tell_written
from visualizer.platformer.traces.loggers import LOGGERS


@click.command(epilog=f"LANGUAGE is one of {', '.join(LOGGERS)}.")
@click.argument("language", type=one_of("language", LOGGERS), metavar="LANGUAGE")
@text_option("--out", "FILE", "The file to write. By default, its usual name here.")
def command(language: str, out: str | None) -> None:
    """Write the file that lets your game log a trace of its collision code."""
    logger = LOGGERS[language]
    file = out or logger.file_name
    tell_written(file, logger.save(Path(file)))
