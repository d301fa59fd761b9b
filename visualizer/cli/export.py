"""The `export` command."""

from pathlib import Path
from typing import Any

import click

from visualizer.audit.vectors import checks_from
from visualizer.cli import options, probe_options
from visualizer.cli.options import one_of, option
from visualizer.cli.output import tell_written
from visualizer.core.conventions import CONVENTIONS
from visualizer.core.files import refuse_to_overwrite
from visualizer.normals.export.source import LANGUAGES, export_source, save_source


@click.command()
@option("--language", one_of("language", LANGUAGES), f"{', '.join(LANGUAGES)}.", required=True)
@click.option("--out", metavar="FILE", required=True, help="The file to write.")
@probe_options.built_in
@option(
    "--convention",
    one_of("convention", CONVENTIONS),
    f"Adds a wrapper for an engine's angles: {', '.join(CONVENTIONS)}.",
    default="gamemaker",
)
@click.option(
    "--test-vectors", "image", metavar="IMAGE", help="Add a self-test made from this mask."
)
@options.mask_options
def command(language: str, out: str, convention: str, image: str | None, **flags: Any) -> None:
    """Write a normal and a bounce as code for your game, by linear, gallop or refined."""
    reading, settings = options.reading(flags), probe_options.search(flags)
    mask = None if image is None else options.read_mask(image, reading)
    if image is None:
        options.warn_of_idle(reading, "", "an export with no --test-vectors")
    refuse_to_overwrite(out, [image] if image else [])
    source = export_source(
        language, settings, convention, checks_from(mask, settings) if mask else (), out
    )
    tell_written(out, save_source(source, language, Path(out)))
