"""A fault, its cause, and the kinds of fault.

Breakpoints, the hunt and `run` all learn of a kind from its line here.
"""

from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import Struct

from visualizer.core.text import Phrase, count
from visualizer.referee.solids import Side, Solid
from visualizer.referee.twins import Twins

FAULT_KINDS: dict[str, "Kind"] = {}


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
    """What it did, as one of `line_blame.Deed`. A long step "leaps", and a push of a body that
    was already inside "ejects". A root "begins" the fault, only "leads" to it, or "slips"."""
    twins: Twins = Twins()
    condition: Phrase | None = None
    """What was unusual in the tick, such as a long frame."""
    root: "Cause | None" = None
    """The line to mend, if that is another. Of a root: a line between the two."""
    tick: int | None = None
    """That in which its line ran, if that is not the fault's own or it is a root."""
    mistake: str = ""
    """The classic one that its line makes, by name."""
    mirror: int | None = None
    """The line that makes the same one on the other axis."""

    @property
    def own_why(self) -> object:
        """Without what has been added about its root."""
        return self.why.facts.get("why", self.why) if self.why else None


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
    unit: str = "tick"
    """What its run calls a tick on screen. A whole game says "frame"."""

    @property
    def severity(self) -> str:
        return "serious" if self.is_serious else "minor"

    @property
    def explanation(self) -> str:
        why = f": {self.cause.why}" if self.cause.why else ""
        condition = f" {self.cause.condition}." if self.cause.condition else ""
        return f"{self.body} {self.what}{why}.{condition}"

    @property
    def line_to_mend(self) -> Cause | None:
        """None where the line that did it only takes a step, or is handed a body in a wall."""
        cause = self.cause
        is_at_fault = self.kind == ERROR.name or cause.deed not in ("", "moves", "ejects")
        return cause.root or (cause if cause.line and is_at_fault else None)

    @property
    def is_traced(self) -> bool:
        """Whether more speaks for that line than that it decided the fault."""
        cause = self.line_to_mend
        return bool(cause and (cause.mistake or cause.deed in ("begins", "slips")))

    @property
    def reason(self) -> str:
        """The same for two faults that came about in one way."""
        return (self.cause.why or self.what).template

    def blamed(self, body: str, cause: Cause) -> "Fault":
        return msgspec.structs.replace(self, body=body, cause=cause)

    def to_dict(self) -> dict[str, Any]:
        root, mended = self.cause.root, self.line_to_mend
        return {
            "kind": self.kind,
            "severity": self.severity,
            "phase": self.cause.phase,
            "explanation": self.explanation,
            "file": self.cause.file,
            "line": self.cause.line,
            "root": root and {key: getattr(root, key) for key in ("file", "line", "code", "tick")},
            "mistake": (mended.mistake if mended else "") or None,
        }


@dataclass(frozen=True)
class Kind:
    name: str
    summary: str
    cure: str
    serious_from_px: float = 0
    """A player would not notice a smaller one."""

    def __post_init__(self) -> None:
        FAULT_KINDS[self.name] = self

    def fault(
        self,
        what: Phrase,
        size: float = 0,
        solid: Solid | None = None,
        side: Side | None = None,
        is_excused: bool = False,
    ) -> Fault:
        """One that is excused is minor whatever its size, as sound code may do the same."""
        is_serious = size >= self.serious_from_px and not is_excused
        return Fault(self.name, is_serious, what, size, solid, side)


CRUSH = Kind(
    "crush",
    "A body is crushed",
    "Crush only when there is no clear place nearby, as the rule set repaired does.",
)
SNAG = Kind(
    "snag",
    "A body is stopped by a face that no one can see",
    "Deal with each axis on its own, so that a floor never stops a sideways step.",
)
TUNNEL = Kind(
    "tunnel",
    "A body passes through a solid",
    "Test all of the area that the box sweeps, or split the step into parts that are shorter "
    "than the body.",
)
INSIDE = Kind(
    "inside",
    "A body ends a tick inside a solid",
    "Push it out to the solid's edge on each axis in turn, and test every solid, by whole "
    "rectangles and not by corners.",
)
JITTER = Kind(
    "jitter",
    "A body shakes to and fro",
    "Push it out to just touching, with no margin.",
    serious_from_px=0.5,
)
FLOATING = Kind(
    "floating",
    "A body stands where there is no surface",
    "Put it back on the surface as it lands. On a slope, test the triangle, and not its cell.",
)
TELEPORT = Kind(
    "teleport",
    "A body ends far from anywhere that its step could have put it",
    "Check that the body is pushed back to the edge that it came from. That needs one axis at a "
    "time, and touching must not count as overlapping.",
)
GAP = Kind(
    "gap",
    "A body is stopped short of the solid that stopped it",
    "Put the body against the solid's edge, and do not just cancel its step.",
    serious_from_px=2,
)
BIAS = Kind(
    "bias",
    "A body moves further one way than the other on the same wish",
    "Keep the position in floats, as pygame.FRect does, and round only to draw.",
)
STUCK = Kind(
    "stuck",
    "A body stays against or in a solid that it should slide along or leave",
    "Let a solid take away only the part of a step that goes into it. Turn a body round only if "
    "it is moving towards what it has hit.",
)
LEFT_BEHIND = Kind(
    "left-behind",
    "A body is not carried by the platform that it stands on",
    "Add the platform's move to the body's, for as long as the body stands on it.",
)
ESCAPE = Kind(
    "escape",
    "A body gets out of a level that is closed",
    "Test every wall after every move, whatever made that move.",
)
ERROR = Kind(
    "error",
    "Your code fails, or puts a body at something that is no place",
    "Make the function cope with this input.",
)


def tally(serious: int, total: int, noun: str) -> str:
    """Such as "2 serious finds and 1 minor"."""
    words = count(serious, f"serious {noun}")
    return f"{words} and {total - serious:,} minor" if total > serious else words
