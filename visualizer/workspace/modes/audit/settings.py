"""The settings of audit mode."""

from dataclasses import dataclass

from visualizer.audit.trials import USUAL_SLACK_PX
from visualizer.audit.trouble import CAUSES
from visualizer.core import limits
from visualizer.core.settings import a_number, a_word, setting
from visualizer.figures.mask.audit import COLOURINGS


@dataclass(frozen=True)
class AuditSettings:
    colour_by: str = setting("deviation", a_word(COLOURINGS))
    cause: str | None = setting(None, a_word(CAUSES))
    slack: float = setting(USUAL_SLACK_PX, a_number(limits.SLACK))
    max_tests: float | None = setting(None, a_number(limits.TEST_BUDGET))
    """In a view, a budget asks for the tuning charts."""
