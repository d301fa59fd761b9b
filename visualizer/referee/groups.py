"""One entry for one cause, however many times it shows."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from visualizer.core.text import count
from visualizer.referee.fault import Cause, Fault
from visualizer.referee.spans import Span
from visualizer.referee.twins import Twins

SETTINGS = {
    "one-way": "on one-way platforms",
    "slope": "on slopes",
    "pixels": "on pixel terrain",
    "moving": "on moving solids",
    "long frame": "after a long frame",
}
_MOST_TICKS = 100
# Rounding is the same whatever the body is standing on.
_ANYWHERE = ("bias", "error")


class CodeLine(NamedTuple):
    """Of the user's code. It has no number, as edits move those."""

    file: str = ""
    code: str = ""
    twins: Twins = Twins()

    @staticmethod
    def of(cause: Cause) -> "CodeLine":
        return CodeLine(cause.file or "", cause.code or f"line {cause.line}", cause.twins)


class Origin(NamedTuple):
    """What tells one cause from another."""

    kind: str
    involves: str = ""
    """One of SETTINGS."""
    line: CodeLine = CodeLine()
    root: CodeLine | None = None
    """The earlier line that it begins with, which is the one to mend."""
    body: str = ""
    """With no line to go by: the body's name less its number, the phase, and how it came about."""
    phase: str = ""
    how: str = ""

    @staticmethod
    def of(fault: Fault, involves: str | None = None) -> "Origin":
        cause = fault.cause
        if involves is None:
            involves = "long frame" if cause.condition else fault.solid.sort if fault.solid else ""
        involves = "" if fault.kind in _ANYWHERE else involves
        if cause.file:
            root = CodeLine.of(cause.root) if cause.root else None
            return Origin(fault.kind, involves, CodeLine.of(cause), root)
        body = re.sub(r"[\W\d_]+$", "", fault.body) or fault.body
        return Origin(
            fault.kind, involves, body=body, phase=cause.phase, how=cause.deed or fault.reason
        )

    @property
    def title(self) -> str:
        return f"{self.kind} {SETTINGS[self.involves]}" if self.involves else self.kind


@dataclass
class FaultGroup:
    origin: Origin
    spans: list[Span]

    @property
    def worst(self) -> Span:
        """The first of those that are about as bad as any."""
        return max(self.spans, key=lambda span: (span.is_serious, round(span.worst.size)))

    @property
    def is_serious(self) -> bool:
        return self.worst.is_serious

    def to_dict(self) -> dict[str, Any]:
        """What `run --faults --json` prints."""
        ticks = [span.tick for span in self.spans[:_MOST_TICKS]]
        more = {"count": len(self.spans), "ticks": ticks, "involves": self.origin.involves or None}
        return self.worst.to_dict() | more

    def __str__(self) -> str:
        worst, spans = self.worst, self.spans
        words = f"{worst.when}: {self.origin.title} ({worst.worst.severity}). {worst.explanation}"
        if len(spans) == 1:
            return words
        bodies = len({span.body for span in spans})
        who = f", to {bodies} bodies" * (bodies > 1)
        when = f"from tick {spans[0].tick} to {max(span.last_tick for span in spans)}"
        return f"{words} It happens {count(len(spans), 'time')} {when}{who}, and this is the worst."


def by_cause(spans: Iterable[Span]) -> list[FaultGroup]:
    """In the order in which they first show."""
    groups: dict[Origin, FaultGroup] = {}
    for span in spans:
        origin = Origin.of(span.first)
        groups.setdefault(origin, FaultGroup(origin, [])).spans.append(span)
    return list(groups.values())
