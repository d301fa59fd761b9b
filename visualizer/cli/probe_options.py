"""The flags of every command that estimates a normal."""

from dataclasses import replace

import click

from visualizer.cli.options import Parsed, number_in, option, pair_of, together
from visualizer.cli.output import warn
from visualizer.core import limits
from visualizer.core.errors import choose, ignored
from visualizer.core.text import parse_number
from visualizer.formats.settings import Fields
from visualizer.normals.custom import names_a_function, use_function
from visualizer.normals.methods import BUILT_IN, CUSTOM
from visualizer.normals.probing import SearchSettings

FUNCTION = "function"
"""Where the context keeps a typed FILE.py:FUNCTION."""


def _parse_method(text: str) -> str:
    if not names_a_function(text):
        return choose("method", text, BUILT_IN)
    use_function(text)
    click.get_current_context().meta[FUNCTION] = text
    return CUSTOM


def search(flags: Fields, usual: SearchSettings | None = None) -> SearchSettings:
    typed = {name: flags[name] for name in vars(SearchSettings()) if flags[name] is not None}
    settings = replace(usual or SearchSettings(), **typed)
    for name in typed.keys() & settings.idle:
        warn(ignored(f"--{name}", f"the method {settings.method}"))
    return settings


method = together(
    option(
        "--method",
        Parsed("NAME", _parse_method),
        f"{', '.join(BUILT_IN)} (default linear), or your own FILE.py:FUNCTION.",
    ),
    option(
        "--radius",
        number_in(limits.RADIUS, "PIXELS"),
        f"Of the circle: {limits.RADIUS} (default 8).",
    ),
    option(
        "--step",
        number_in(limits.STEP, "DEG"),
        f"Between a detector's tests: {limits.STEP} (default 4).",
    ),
    option(
        "--tolerance", number_in(limits.TOLERANCE, "DEG"), "Where binary search stops (default 1)."
    ),
)

placement = together(
    click.option("--snap", is_flag=True, help="Move each point to the nearest outline first."),
    option(
        "--previous",
        Parsed("DEG", lambda text: limits.finite("it", parse_number(text))),
        "The previous normal. Without it, the probe finds its own start.",
    ),
    option("--incoming", pair_of("DX,DY"), "A velocity to reflect."),
)
