"""A fault: what the referee saw, and what was then found to have caused it."""

from typing import Any

import msgspec
from msgspec import Struct

from visualizer.core.phrases import Phrase
from visualizer.referee.twins import Twins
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
    code: str = ""
    """That line's text."""
    deed: str = ""
    """What it did, as one of `line_blame.Deed`."""
    twins: Twins = Twins()
    condition: Phrase | None = None
    """What was unusual in the tick, such as a long frame."""
    root: "Cause | None" = None
    """An earlier line that led to this one."""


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
    is_respawn: bool = False
    """Whether the game seems to have put the body there on purpose."""

    @property
    def severity(self) -> str:
        return "serious" if self.is_serious else "minor"

    @property
    def explanation(self) -> str:
        why = f": {self.cause.why}" if self.cause.why else ""
        condition = f" {self.cause.condition}." if self.cause.condition else ""
        return f"{self.body} {self.what}{why}.{condition}"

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
            "file": self.cause.file,
            "line": self.cause.line,
        }
