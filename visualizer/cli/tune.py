"""The `tune` command."""

from typing import Any

import click

from visualizer.cli import options
from visualizer.cli.options import choice_option, number_in, one_of, option
from visualizer.cli.output import progress_line, show
from visualizer.cli.probe_options import RADIUS, STEP
from visualizer.core import limits
from visualizer.terrain.audit.auditing import trace_and_audit
from visualizer.terrain.audit.tuning import USUAL_SLACK_PX, Tuning, try_settings
from visualizer.terrain.normals.methods import BUILT_IN
from visualizer.terrain.normals.probing import SearchSettings


@click.command()
@click.argument("image")
@option(
    "--max-tests",
    number_in(limits.TEST_BUDGET),
    "The most pixel tests that a probe may make, on average.",
)
@option(
    "--slack",
    number_in(limits.SLACK, "PX"),
    "How far inside or outside the outline your game's contact point may be (default 2).",
    default=USUAL_SLACK_PX,
)
@choice_option("--method", BUILT_IN, "Try only this method")
@option(
    "--current-method",
    one_of("method", BUILT_IN),
    "The method that you use now, to compare with (default linear).",
)
@option("--current-radius", RADIUS, "The radius that you use now (default 8).")
@option(
    "--current-step", STEP, "The angle between a detector's tests that you use now (default 4)."
)
@options.mask_options
@options.json_option
def command(image: str, as_json: bool, **flags: Any) -> None:
    """Recommend a method, a radius and an angle between tests for an image."""
    mask = options.read_mask(image, options.reading(flags))
    typed = {name: flags[f"current_{name}"] for name in ("method", "radius", "step")}
    current = options.given(SearchSettings, typed)
    with progress_line("Auditing the current settings") as progress:
        audit = trace_and_audit(mask, current, progress)
    with progress_line("Trying settings") as progress:
        trials = try_settings(audit.reference, progress, flags["slack"], flags["method"])
    tuning = Tuning(trials, flags["max_tests"], flags["slack"], audit.headline)
    with progress_line("Auditing the recommendation") as progress:
        tuning = tuning.with_picks_audited(audit.reference, progress)
    show(tuning, as_json)
