"""The four sides of a box, and the distances by which one box could leave another."""

from typing import Literal, NamedTuple

from visualizer.core.geometry import Box, Vec

Side = Literal["left", "right", "top", "bottom"]
SIDES: tuple[Side, ...] = ("left", "right", "top", "bottom")
OPPOSITE: dict[Side, Side] = {"left": "right", "right": "left", "top": "bottom", "bottom": "top"}
OUTWARD: dict[Side, Vec] = {
    "left": Vec(-1, 0),
    "right": Vec(1, 0),
    "top": Vec(0, -1),
    "bottom": Vec(0, 1),
}

WAY_OUT: dict[Side, str] = {"left": "right", "right": "left", "top": "down", "bottom": "up"}
"""The way that a box backs off when this side of it is stopped."""
# The engine's 32-bit numbers tie where ours would differ by a rounding error.
TIE = 1e-6


def edge(box: Box, side: Side) -> float:
    value: float = getattr(box, side)
    return value


class Escapes(NamedTuple):
    """How far a mover must back off to be clear, named by its own side that would then touch."""

    left: float
    right: float
    top: float
    bottom: float

    def of(self, side: Side) -> float:
        value: float = getattr(self, side)
        return value

    def shortest(self) -> Side:
        """Ties go to horizontal, then to backing off rightwards or downwards."""
        left, right, top, bottom = self
        if min(top, bottom) < min(left, right) - TIE:
            return "bottom" if bottom < top - TIE else "top"
        return "right" if right < left - TIE else "left"


def escapes(mover: Box, solid: Box) -> Escapes:
    return Escapes(
        left=solid.right - mover.left,
        right=mover.right - solid.left,
        top=solid.bottom - mover.top,
        bottom=mover.bottom - solid.top,
    )
