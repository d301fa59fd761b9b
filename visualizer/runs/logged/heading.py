"""What a game says once, about its whole log."""

import fnmatch
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from visualizer.runs.logged.lines import LogLine

Role = Literal["body", "solid", "one-way", "prop", "none"]
"""A prop may stop a body, but is not sure to, and is not judged itself."""


@dataclass(frozen=True)
class Heading:
    title: str = ""
    background: str = ""
    patterns: Mapping[Role, Sequence[str]] = field(default_factory=dict)
    """The first role that lists a name is its role."""
    is_per_second: bool = False
    ticks_per_second: float = 60

    def listed_role(self, name: str) -> Role | None:
        for role, patterns in self.patterns.items():
            if any(name == each or fnmatch.fnmatchcase(name, each) for each in patterns):
                return role
        return None

    def seconds_in(self, lines: Sequence[LogLine]) -> float:
        """What turns a logged velocity into pixels in the tick of these lines."""
        if not self.is_per_second:
            return 1
        seconds = (line.dt for line in lines if line.dt and 0 < line.dt <= 1)
        return next(seconds, 1 / self.ticks_per_second)
