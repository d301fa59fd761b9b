"""The settings of scene mode."""

from dataclasses import dataclass

from visualizer.core import limits
from visualizer.core.limits import Range
from visualizer.formats.settings import a_flag, a_text, a_whole, a_word, setting
from visualizer.scenes.model.rules import RULE_SETS


@dataclass(frozen=True)
class SceneSettings:
    body: str | None = setting(None, a_text)
    """The selected one. A view that names none follows a player."""
    all_steps: bool = setting(False, a_flag)
    hunt: int = setting(0, a_whole(Range(0, limits.HUNT_MOVES.high)))
    """In a view, how many moves to hunt with before it is shown."""
    ghost: str | None = setting(None, a_word(RULE_SETS))
