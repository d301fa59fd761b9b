"""Constraints: how far each edge of a moving box may go, and which obstacle says so."""

from typing import Literal

from msgspec import Struct

from visualizer.core.geometry import Vec
from visualizer.normals.probing import Probe
from visualizer.scenes.model.world import Hit
from visualizer.solids.shapes import Slope
from visualizer.solids.sides import (
    OUTWARD,
    SIDES,
    Escapes,
    Side,
)
from visualizer.solids.solid import Solid

Kind = Literal[
    "light",
    "hit",
    "slope",
    "slope-as-block",
    "above-slope",
    "deferred",
    "one-way",
    "aborted",
    "pixels",
    "steep",
]


class Demand(Struct, frozen=True):
    """The result of testing a box against one obstacle."""

    kind: Kind
    constraints: dict[Side, float] = {}
    """The furthest that edges of the box may go."""
    flags: tuple[Side, ...] = ()
    escapes: Escapes | None = None
    slope: Slope | None = None
    probe: Probe | None = None
    """What found the normal of a mask."""


class Constraint(Struct, frozen=True):
    at: float
    solid: Solid
    is_light: bool


Constraints = dict[Side, Constraint]


class ConstraintSet:
    """The tightest constraint on each side so far, and every side that was really hit."""

    def __init__(self) -> None:
        self.tightest: Constraints = {}
        self.flags: set[Side] = set()
        self.normal: Vec | None = None

    def add(self, verdict: Demand, solid: Solid) -> None:
        for side, at in verdict.constraints.items():
            old = self.tightest.get(side)
            tighter_by = (old.at - at) * sum(OUTWARD[side]) if old else 1
            # Of two equal constraints, the real hit is the one worth showing.
            if tighter_by > 0 or (tighter_by == 0 and old and old.is_light and verdict.flags):
                self.tightest[side] = Constraint(at, solid, verdict.kind == "light")
        self.flags.update(verdict.flags)
        if verdict.kind == "slope" and verdict.slope:
            self.normal = verdict.slope.normal
        elif verdict.probe and {"top", "bottom"}.intersection(verdict.flags):
            self.normal = verdict.probe.normal

    def room(self, low: Side, high: Side) -> float:
        if low in self.tightest and high in self.tightest:
            return self.tightest[high].at - self.tightest[low].at
        return float("inf")

    def hit(self, among: tuple[Side, ...] = SIDES) -> Hit | None:
        sides = tuple(side for side in among if side in self.flags)
        return Hit(sides, normal=self.normal) if sides else None
