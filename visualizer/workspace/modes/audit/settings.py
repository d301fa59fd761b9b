"""The settings of audit mode."""

from dataclasses import dataclass

from visualizer.core import limits
from visualizer.figures.mask.audit import COLOURINGS
from visualizer.formats.settings import a_number, a_word, setting


@dataclass(frozen=True)
class AuditSettings:
    colour_by: str = setting("deviation", a_word(COLOURINGS))
    max_tests: float | None = setting(None, a_number(limits.TEST_BUDGET))
    """In a view, a budget asks for the tuning charts."""
