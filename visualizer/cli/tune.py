"""The `tune` command."""

from typing import Any

import click

from visualizer.audit.reference import reference_of
from visualizer.audit.tuning import Tuning, try_settings
from visualizer.cli import options
from visualizer.cli.options import number_in, option
from visualizer.cli.output import progress_line, show
from visualizer.core import limits


@click.command()
@click.argument("image")
@option(
    "--max-tests",
    number_in(limits.TEST_BUDGET),
    "The most tests that a probe may make, on average.",
)
@options.mask_options
@options.json_option
def command(image: str, max_tests: float | None, as_json: bool, **flags: Any) -> None:
    """Recommend a method, a radius and a step for an image."""
    mask = options.read_mask(image, options.reading(flags))
    with progress_line("Trying settings") as progress:
        trials = try_settings(reference_of(mask), progress)
    show(Tuning(trials, max_tests), as_json)
