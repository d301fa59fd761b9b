"""One step in words."""

from typing import NamedTuple


class StepText(NamedTuple):
    line: str
    """The name of its line of pseudo-code."""
    brief: str
    """For a list of steps."""
    sentence: str
