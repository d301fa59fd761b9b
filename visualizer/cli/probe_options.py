"""The flags of every command that estimates a normal."""

from dataclasses import replace

from visualizer.cli.options import Parsed, choice_option, flag, number_in, option, pair_of, together
from visualizer.cli.output import warn
from visualizer.core import limits
from visualizer.core.conventions import CONVENTIONS
from visualizer.core.errors import blame, choose, ignored
from visualizer.core.settings import Fields
from visualizer.core.text import parse_number
from visualizer.terrain.normals.methods import BUILT_IN, CUSTOM
from visualizer.terrain.normals.own_function import use_function
from visualizer.terrain.normals.probing import SearchSettings
from visualizer.usercode.function import names_a_function


def _parse_method(text: str) -> str:
    return text if names_a_function(text) else choose("method", text, BUILT_IN)


def function_of(flags: Fields) -> tuple[str, str] | None:
    """The user's FILE.py:FUNCTION, and the convention of its angles."""
    if names_a_function(flags["method"] or ""):
        return flags["method"], flags.get("convention") or "gamemaker"
    return None


def search(flags: Fields, usual: SearchSettings | None = None) -> SearchSettings:
    typed = {name: flags[name] for name in vars(SearchSettings()) if flags[name] is not None}
    if function := function_of(flags):
        with blame("--method"):
            use_function(*function)
        typed["method"] = CUSTOM
    settings = replace(usual or SearchSettings(), **typed)
    idle = [name for name in settings.idle if name in typed]
    for name in [*idle, "convention"] if flags.get("convention") and not function else idle:
        warn(ignored(f"--{name}", f"the method {settings.method}"))
    return settings


RADIUS, STEP = number_in(limits.RADIUS, "PIXELS"), number_in(limits.STEP, "DEG")
TOLERANCE = number_in(limits.TOLERANCE, "DEG")
built_in = together(
    option(
        "--method",
        Parsed("NAME", _parse_method),
        f"{', '.join(BUILT_IN)} (default linear), or your own FILE.py:FUNCTION.",
    ),
    option("--radius", RADIUS, f"Of the circle: {limits.RADIUS} (default 8)."),
    option("--step", STEP, f"Between a detector's tests: {limits.STEP} (default 4)."),
    option("--tolerance", TOLERANCE, "Where binary search stops (default 1)."),
)
method = together(
    built_in,
    choice_option(
        "--convention", CONVENTIONS, "The angles that your own function takes and returns"
    ),
)
placement = together(
    flag("--snap", "Move each point to the nearest outline first."),
    option(
        "--previous",
        Parsed("DEG", lambda text: limits.finite("it", parse_number(text))),
        "The previous normal. Without it, the probe finds its own start.",
    ),
    option("--incoming", pair_of("DX,DY"), "A velocity to reflect."),
)
