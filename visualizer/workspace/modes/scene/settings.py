"""The settings of scene mode."""

from dataclasses import dataclass

from visualizer.formats.settings import a_flag, a_text, a_word, setting
from visualizer.scenes.model.rules import RULE_SETS


@dataclass(frozen=True)
class SceneSettings:
    body: str | None = setting(None, a_text)
    """The selected one. A view that names none follows a player."""
    all_steps: bool = setting(False, a_flag)
    ghost: str | None = setting(None, a_word(RULE_SETS))
