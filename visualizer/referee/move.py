"""What the referee is shown, and what it remembers from one tick to the next."""

from msgspec import Struct

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.solids.sides import SIDES, Side

Axis = int
AXES = (Vec(1, 0), Vec(0, 1))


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


class Watch(Struct, frozen=True):
    """What the referee remembers of one body."""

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


def side_towards(axis: Axis, way: float) -> Side:
    return SIDES[2 * axis + (way > 0)]


def core_of(box: Box) -> Box:
    """Less a rim. Sound code grazes corners and nudges round them, but only with the rim."""
    return box.grown(-min(box[2], box[3]) / 4)
