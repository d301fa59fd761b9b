"""The kinds of fault. Breakpoints, the hunt and `run` all learn of a kind from its line here."""

from dataclasses import dataclass

from visualizer.core.phrases import Phrase
from visualizer.referee.fault import Fault
from visualizer.solids.sides import Side
from visualizer.solids.solid import Solid

FAULT_KINDS: dict[str, "Kind"] = {}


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
    "floating", "A body stands on nothing", "Test the slope's own triangle, and not its cell."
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
ERROR = Kind(
    "error",
    "Your code fails, or puts a body at something that is no place",
    "Make the function cope with this input.",
)
