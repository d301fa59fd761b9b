"""The settings of the Scene and Trace tabs."""

from dataclasses import dataclass

from visualizer.core import limits
from visualizer.core.limits import Range
from visualizer.core.settings import a_flag, a_text, a_whole, a_word, setting
from visualizer.scenes.model.rules import RULE_SETS


@dataclass(frozen=True)
class RunSettings:
    body: str | None = setting(None, a_text)
    """The one that is followed. A view that names none follows a player."""
    ghost: str | None = setting(None, a_word(RULE_SETS))


@dataclass(frozen=True)
class SceneSettings(RunSettings):
    all_steps: bool = setting(False, a_flag)
    hunt: int = setting(0, a_whole(Range(0, limits.HUNT_MOVES.high)))
    """In a view, how many moves to hunt with before it is shown."""


@dataclass(frozen=True)
class TraceSettings(RunSettings):
    plot: str | None = setting(None, a_text)
    """A key of the game's state, or a box's `x` or `y`, as in `hero.y`."""
