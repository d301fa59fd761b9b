"""The settings of trace mode."""

from dataclasses import dataclass

from visualizer.formats.settings import a_text, a_word, setting
from visualizer.scenes.model.rules import RULE_SETS


@dataclass(frozen=True)
class TraceSettings:
    body: str | None = setting(None, a_text)
    """The box that is followed."""
    ghost: str | None = setting(None, a_word(RULE_SETS))
    plot: str | None = setting(None, a_text)
    """A key of the game's state, or a box's `x` or `y`, as in `hero.y`."""
