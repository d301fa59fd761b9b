"""The flags of every command that runs a scene."""

from dataclasses import replace
from pathlib import Path

from visualizer.cli.options import Parsed, choice_option, option, text_option, together
from visualizer.cli.output import command_line, warn
from visualizer.core.errors import InputError, blame, ignored
from visualizer.platformer.options import OpenOptions
from visualizer.platformer.scenes.rules import RULE_SETS, RuleValue, check_rule
from visualizer.platformer.scenes.scene import Scene, with_rules
from visualizer.usercode.function import split_spec
from visualizer.usercode.moving import load_move


def _parse_override(text: str) -> tuple[str, RuleValue]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"write it as RULE=VALUE, like light_touch=3, not '{text}'")
    return check_rule(name, value.strip())


rules = together(
    choice_option("--rules", RULE_SETS, "In place of the scene's own", "rule set"),
    option(
        "--set",
        Parsed("RULE=VALUE", _parse_override),
        "Change one switch or number of the rule set; may be repeated.",
        "overrides",
        multiple=True,
    ),
)

move = text_option(
    "--move",
    "FILE:FUNCTION",
    "Your own move(box, step, solids), in Python, Lua or JavaScript. This runs the file.",
)


def prepared(scene: Scene, reading: OpenOptions) -> Scene:
    """Under the rules, or the function, that the flags ask for."""
    if reading.move and reading.rules:
        warn(ignored("--rules", "the passes, which --move replaces"))
    with blame("--move"):
        own = load_move(reading.move) if reading.move else None
    return replace(with_rules(scene, reading.rules, dict(reading.overrides)), move=own)


def replay_command(find: Path, spec: str) -> str:
    """With the function's file named from here, if it is below here."""
    file, name = split_spec(spec, "") if spec else ("", "")
    path = Path(file).relative_to(Path.cwd()) if Path(file).is_relative_to(Path.cwd()) else file
    return command_line("run", find, *(["--move", f"{path}:{name}"] if spec else []), "--faults")
