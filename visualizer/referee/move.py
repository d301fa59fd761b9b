"""What the referee is shown, and what it remembers from one tick to the next."""

from collections.abc import Sequence

from msgspec import Struct

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.referee.faults import Cause
from visualizer.referee.solids import SIDES, Side

Axis = int
AXES = (Vec(1, 0), Vec(0, 1))
NOTICED_SHARE = 1 / 12
"""Of a body. A smaller gap is lost in the clear margin of its picture."""


class Move(Struct, frozen=True):
    """One body in one tick."""

    start: Box
    end: Box
    wish: Vec | None
    """None where a log does not say."""
    pushed: Vec = ZERO
    """By other bodies, after it met the solids."""
    crushed: bool | None = None
    """None for code that has no way to say so."""
    is_logged: bool = False
    """A game does more than collide: it may place a body, or log its wish a frame late."""
    inset: Vec = ZERO
    """How far the game means the box to overlap solids, on each axis."""
    tried: Sequence[Box] = ()
    """Where it was on the way, if a log says."""
    is_by_collision: bool = False
    """Whether the phase that moved it last is one that pushes bodies out of solids."""

    @property
    def moved(self) -> Vec:
        """Apart from any push."""
        start, end, pushed = self.start, self.end, self.pushed
        return Vec(end[0] - start[0] - pushed[0], end[1] - start[1] - pushed[1])


class Pace(Struct, frozen=True):
    """A free move along one axis that was not quite as wished, and how many ticks in a row."""

    axis: int
    wished: float
    moved: float
    ticks: int = 1


class Climb(Struct, frozen=True):
    """How a body has been seen to walk up slopes."""

    gradient: float
    """The steepest, as rise over run."""
    brisk_ticks: int
    """In how many of its last climbs in a row it lost no speed."""


class Watch(Struct):
    """What the referee remembers of one body. Only `judge` changes one, as it makes it."""

    moved: Vec | None = None
    """In the last tick, unless it leapt."""
    wished: Vec | None = None
    shaken: Vec = ZERO
    """The last move that could be seen."""
    shaking: int = 0
    inside_ticks: int = 0
    is_squeezed: bool = False
    is_sinking: bool = False
    """Whether it has come a little way through the blocking face of a one-way solid."""
    held: Vec = ZERO
    """All that it has lost, for no reason, since it last moved."""
    paces: tuple[Pace, ...] = ()
    entered_from: Box | None = None
    """Where it last was clear, while it is inside a solid."""
    climb: Climb | None = None
    entry: Cause | None = None
    """What put it inside, if whoever asks the referee has noted that here."""
    sunk_ticks: int = 0
    slip: float = 0
    """How far the platform under it has gone without it."""
    turns: int = 0
    """How many in a row it has made inside one thing."""


def is_slight(misfit: float, body: Box) -> bool:
    return misfit < NOTICED_SHARE * min(body.size) - 1e-9


def side_towards(axis: Axis, way: float) -> Side:
    return SIDES[2 * axis + (way > 0)]


def core_of(box: Box) -> Box:
    """Less a rim. Sound code grazes corners and nudges round them, but only with the rim."""
    return box.grown(-min(box[2], box[3]) / 4)


def inset_by(box: Box, inset: Vec) -> Box:
    across, down = min(inset[0], box[2] / 3), min(inset[1], box[3] / 3)
    return Box(box[0] + across, box[1] + down, box[2] - 2 * across, box[3] - 2 * down)
