"""What the referee is shown, and what it says."""

from typing import Protocol

from msgspec import Struct

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.scenes.model.sides import SIDES, Side
from visualizer.scenes.model.world import Obstacle

Axis = int
AXES = (Vec(1, 0), Vec(0, 1))


class Solid(Struct, frozen=True):
    obstacle: Obstacle
    """Where it ends the tick."""
    movement: Vec = ZERO
    is_firm: bool = True
    """False for what may stop a body but need not, such as another body in a game's log."""

    @property
    def one_way(self) -> str | None:
        return self.obstacle.tile.one_way if self.obstacle.tile else None

    @property
    def is_wall(self) -> bool:
        return self.is_firm and not self.one_way

    @property
    def is_sloping(self) -> bool:
        tile = self.obstacle.tile
        return self.obstacle.owner.kind == "mask" or bool(tile and tile.slope)


class Surroundings(Protocol):
    fastest: float
    """No solid moves further than this in the tick, along either axis."""

    def solids_in(self, box: Box) -> list[Solid]:
        """Those that a box enters at any time in the tick, and perhaps some that are near."""

    def name_of(self, obstacle: Obstacle) -> str: ...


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


class Finding(Struct, frozen=True):
    kind: str
    is_serious: bool
    words: str
    """To follow the body's name."""
    size: float = 0
    obstacle: Obstacle | None = None
    side: Side | None = None
    """Of the body: the one that was stopped, or that led the way."""


def side_towards(axis: Axis, way: float) -> Side:
    return SIDES[2 * axis + (way > 0)]


def core_of(box: Box) -> Box:
    """Less a rim. Sound code grazes corners and nudges round them, but only with the rim."""
    return box.grown(-min(box[2], box[3]) / 4)
