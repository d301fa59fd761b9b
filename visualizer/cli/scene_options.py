"""The flags of every command that runs a scene."""

from visualizer.cli.options import Parsed, one_of, option, together
from visualizer.core.errors import InputError
from visualizer.scenes.model.rules import RULE_SETS, RuleValue, check_rule


def _parse_override(text: str) -> tuple[str, RuleValue]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"write it as RULE=VALUE, like light_touch=3, not '{text}'")
    return check_rule(name, value.strip())


rules = together(
    option(
        "--rules",
        one_of("rule set", RULE_SETS),
        f"In place of the scene's own: {', '.join(RULE_SETS)}.",
    ),
    option(
        "--set",
        Parsed("RULE=VALUE", _parse_override),
        "Change one switch or number of the rule set; may be repeated.",
        "overrides",
        multiple=True,
    ),
)
