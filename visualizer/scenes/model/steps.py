"""The facts that a tick records as it runs."""

from typing import Literal

from msgspec import Struct

from visualizer.core.geometry import Box, Vec
from visualizer.guests.failures import Failure
from visualizer.guests.source import SourceLine
from visualizer.scenes.model.constraints import Constraints, Demand
from visualizer.scenes.model.world import Hit
from visualizer.solids.sides import Side
from visualizer.solids.solid import Solid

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
    verdict: Demand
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
    side: Side
    overlap: float
    push: Vec
    other_push: Vec
    other_box: Box


_SolidStep = Tested | Adjusted | Carried | Reported | RoomChecked | Repaired | Ran | Returned
Step = Milestone | Wished | _SolidStep | Felt | Touched | Paired


def source_of(step: Step) -> SourceLine | None:
    """The line of the user's that it is at."""
    return step.source if isinstance(step, Ran | Returned) else None
