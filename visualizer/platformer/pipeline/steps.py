"""The facts that a tick records as it runs, and the constraints that they speak of."""

from typing import Literal

from msgspec import Struct

from visualizer.core.geometry import Box, Vec
from visualizer.platformer.scenes.world import Hit
from visualizer.referee.solids import OUTWARD, SIDES, Escapes, Side, Slope, Solid
from visualizer.terrain.normals.probing import Probe
from visualizer.usercode.protocol import Failure, SourceLine

DemandKind = Literal[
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
Phase = Literal[
    "start",
    "destinations",
    "vertical",
    "horizontal",
    "crush",
    "push-out",
    "repair",
    "move",
    "attributes",
    "touchables",
    "pairs",
    "commit",
]
How = Literal["free", "moved", "centred", "squeezed"]


class Demand(Struct, frozen=True):
    """The result of testing a box against one obstacle."""

    kind: DemandKind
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
    """The tightest constraint on each side so far in a phase, and every side that was hit."""

    def __init__(self, phase: Phase) -> None:
        self.phase, self.is_second_round = phase, False
        self.tightest: Constraints = {}
        self.flags: set[Side] = set()
        self.normal: Vec | None = None

    def add(self, demand: Demand, solid: Solid) -> None:
        for side, at in demand.constraints.items():
            old = self.tightest.get(side)
            tighter_by = (old.at - at) * sum(OUTWARD[side]) if old else 1
            # Of two equal constraints, the real hit is the one worth showing.
            if tighter_by > 0 or (tighter_by == 0 and old and old.is_light and demand.flags):
                self.tightest[side] = Constraint(at, solid, demand.kind == "light")
        self.flags.update(demand.flags)
        if demand.kind == "slope" and demand.slope:
            self.normal = demand.slope.normal
        elif demand.probe and {"top", "bottom"}.intersection(demand.flags):
            self.normal = demand.probe.normal

    def room(self, low: Side, high: Side) -> float:
        if low in self.tightest and high in self.tightest:
            return self.tightest[high].at - self.tightest[low].at
        return float("inf")

    def hit(self, among: tuple[Side, ...] = SIDES) -> Hit | None:
        sides = tuple(side for side in among if side in self.flags)
        return Hit(sides, normal=self.normal) if sides else None


class Milestone(Struct, frozen=True):
    """A phase as a whole: the start, the commit, or one that found nothing to do."""

    phase: Phase


class BodyStep(Struct, frozen=True):
    phase: Phase
    body: int
    box: Box
    """The body's destination once this step is done."""


class Wished(BodyStep, frozen=True):
    wanted: Vec
    carried: Vec
    wish: Vec
    """Their sum, after the speed cap."""


class Tested(BodyStep, frozen=True):
    tested: Box
    solid: Solid
    demand: Demand
    constraints: Constraints
    is_second_round: bool


class Adjusted(BodyStep, frozen=True):
    before: Box
    constraints: Constraints
    how: How


class Carried(BodyStep, frozen=True):
    by: Vec


class Reported(BodyStep, frozen=True):
    hit: Hit
    constraints: Constraints


class RoomChecked(BodyStep, frozen=True):
    constraints: Constraints
    low: Side
    """The side, top or left, from which the room is measured."""
    room: float
    hit: Hit | None
    pressure: float | None


class Repaired(BodyStep, frozen=True):
    before: Box
    reach: float
    is_crushed: bool
    went_on: bool = False


class Ran(BodyStep, frozen=True):
    """A line of the user's function, just before it runs."""

    source: SourceLine
    rectangles: tuple[tuple[str, Box], ...]
    """Those that its variables hold, other than the body."""


class Returned(BodyStep, frozen=True):
    source: SourceLine | None
    sides: tuple[Side, ...]
    failure: Failure | None = None


class Felt(BodyStep, frozen=True):
    cells: tuple[tuple[Solid, tuple[str, ...]], ...]


class Touched(BodyStep, frozen=True):
    other: int
    side: Side


class Paired(BodyStep, frozen=True):
    other: int
    overlap: float
    push: Vec
    other_push: Vec
    other_box: Box


_SolidStep = Tested | Adjusted | Carried | Reported | RoomChecked | Repaired | Ran | Returned
TickStep = Milestone | Wished | _SolidStep | Felt | Touched | Paired


def source_of(step: TickStep) -> SourceLine | None:
    """The line of the user's that it is at."""
    return step.source if isinstance(step, Ran | Returned) else None
