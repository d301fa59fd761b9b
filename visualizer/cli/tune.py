"""The `tune` command."""

from typing import Any

import click

from visualizer.audit.tuning import USUAL_SLACK_PX, tune_mask
from visualizer.cli import options
from visualizer.cli.options import number_in, one_of, option
from visualizer.cli.output import progress_line, show
from visualizer.core import limits
from visualizer.normals.methods import BUILT_IN


@click.command()
@click.argument("image")
@option(
    "--max-tests",
    number_in(limits.TEST_BUDGET),
    "The most tests that a probe may make, on average.",
)
@option(
    "--slack",
    number_in(limits.SLACK, "PX"),
    "How far off the outline the contact may be, on either side (default 2).",
    default=USUAL_SLACK_PX,
)
@option("--method", one_of("method", BUILT_IN), f"Tune only this one: {', '.join(BUILT_IN)}.")
@options.mask_options
@options.json_option
def command(image: str, as_json: bool, **flags: Any) -> None:
    """Recommend a method, a radius and a step for an image."""
    mask = options.read_mask(image, options.reading(flags))
    asked = {name: flags[name] for name in ("max_tests", "slack", "method")}
    with progress_line("Trying settings") as progress:
        tuning = tune_mask(mask, **asked, progress=progress)
    show(tuning, as_json)
