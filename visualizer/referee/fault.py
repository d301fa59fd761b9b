"""A fault: what the referee saw, and what was then found to have caused it."""

from typing import Any

import msgspec
from msgspec import Struct

from visualizer.core.phrases import Phrase
from visualizer.solids.sides import Side
from visualizer.solids.solid import Solid


class Cause(Struct, frozen=True):
    phase: str = ""
    why: Phrase | None = None
    step: int | None = None
    """Among the steps of its tick, where those are at hand."""
    file: str | None = None
    line: int | None = None
    """Of the user's code."""


class Fault(Struct, frozen=True):
    """The referee knows only geometry. Whoever asked it then adds the body and the cause."""

    kind: str
    is_serious: bool
    what: Phrase
    """To follow the body's name."""
    size: float = 0
    """In pixels, to tell the worst tick of a fault that lasts."""
    solid: Solid | None = None
    side: Side | None = None
    """Of the body: the one that was stopped, or that led the way."""
    body: str = ""
    cause: Cause = Cause()

    @property
    def severity(self) -> str:
        return "serious" if self.is_serious else "minor"

    @property
    def explanation(self) -> str:
        why = f": {self.cause.why}" if self.cause.why else ""
        return f"{self.body} {self.what}{why}."

    @property
    def reason(self) -> str:
        """The same for two faults that came about in one way."""
        return (self.cause.why or self.what).template

    def blamed(self, body: str, cause: Cause) -> "Fault":
        return msgspec.structs.replace(self, body=body, cause=cause)

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "severity": self.severity,
            "phase": self.cause.phase,
            "explanation": self.explanation,
        } | ({"line": self.cause.line} if self.cause.line else {})
