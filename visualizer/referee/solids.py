"""Solids: their sides and shapes, and the one question asked of many: which are near a box?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.referee.spatial_hash import SpatialHash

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
WAY_IN = {side: WAY_OUT[OPPOSITE[side]] for side in SIDES}
"""The way that a box goes when this side of it leads."""
# The engine's 32-bit numbers tie where ours would differ by a rounding error.
TIE = 1e-6
CORNERS = ("bottom-left", "top-right", "bottom-right", "top-left")


ONE_WAY_FACES = ("top", "bottom", "left", "right", "slope")
# The part of a cell that the diagonal crosses, in shares of the cell.
PARTS = {
    "whole": Box(0, 0, 1, 1),
    "lower": Box(0, 0.5, 1, 0.5),
    "upper": Box(0, 0, 1, 0.5),
    "left": Box(0, 0, 0.5, 1),
    "right": Box(0.5, 0, 0.5, 1),
}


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


@dataclass(frozen=True)
class Tile:
    solid: bool = False
    slope: str | None = None
    """The solid corner."""
    part: str = "whole"
    one_way: str | None = None
    attributes: tuple[str, ...] = ()


SOLID = Tile(solid=True)


class Slope(NamedTuple):
    """A slope tile at its place in the world."""

    cell: Box
    part: Box
    is_right: bool
    is_bottom: bool

    @property
    def surface(self) -> tuple[Vec, Vec]:
        top_left, top_right, bottom_right, bottom_left = self.part.corners
        rises = self.is_right == self.is_bottom
        return (bottom_left, top_right) if rises else (top_left, bottom_right)

    @property
    def normal(self) -> Vec:
        width, height = self.part.size
        return Vec(-height if self.is_right else height, -width if self.is_bottom else width).unit()

    def corner_of(self, box: Box) -> Vec:
        """The one corner of a box that this slope tests: the one named like its solid corner."""
        x = box.right if self.is_right else box.left
        return Vec(x, box.bottom if self.is_bottom else box.top)

    def depth(self, point: Vec) -> float:
        """How far a point is behind the surface line; negative on the open side."""
        return (self.part.centre - point).dot(self.normal)

    @property
    def region(self) -> list[Vec]:
        """All of the cell that lies behind the surface, as a convex polygon."""
        behind = [corner for corner in self.cell.corners if self.depth(corner) > 1e-9]
        points = [*self.surface, *behind]
        middle = sum(points, ZERO) * (1 / len(points))
        return sorted(points, key=lambda point: -(point - middle).degrees)


def slope_of(tile: Tile, cell: Box) -> Slope:
    share, corner = PARTS[tile.part], tile.slope or ""
    left, top = cell.left + share.left * cell.width, cell.top + share.top * cell.height
    part = Box(left, top, share.width * cell.width, share.height * cell.height)
    return Slope(cell, part, corner.endswith("right"), corner.startswith("bottom"))


class Owner(Struct, frozen=True):
    """What a solid belongs to, by its place in a scene's list or a log's."""

    kind: Literal["object", "tilemap", "mask", "scenery", "logged"]
    index: int


class Solid(Struct, frozen=True):
    """A cell of a tilemap, a run of a mask's pixels, or a body that others cannot enter."""

    box: Box
    """Where it ends the tick."""
    owner: Owner
    tile: Tile | None = None
    cell: tuple[int, int] = (0, 0)
    movement: Vec = ZERO
    is_firm: bool = True
    """False for what may stop a body but need not, such as another body in a game's log."""

    @property
    def one_way(self) -> str | None:
        """The only face that blocks."""
        return self.tile.one_way if self.tile else None

    @property
    def slope(self) -> Slope | None:
        return slope_of(self.tile, self.box) if self.tile and self.tile.slope else None

    @property
    def swept(self) -> Box:
        """All that it covers in the tick."""
        return self.box.union(self.box.moved(-self.movement))

    @property
    def is_wall(self) -> bool:
        """Whether a body may never be inside it."""
        return self.is_firm and not (self.tile and self.tile.one_way)

    @property
    def is_sloping(self) -> bool:
        return self.owner.kind == "mask" or bool(self.tile and self.tile.slope)

    @property
    def feature(self) -> str:
        """What it is, if it is not a plain block at rest."""
        signs = {
            "one-way": self.one_way,
            "slope": self.slope,
            "pixels": self.owner.kind == "mask",
            "moving": any(self.movement),
        }
        return next((name for name, holds in signs.items() if holds), "")

    def depth(self, box: Box) -> float:
        """The shortest move that would free a box from it; not positive when the box is free."""
        if self.tile is None or self.tile.slope is None:
            (left, top, width, height), (x, y, across, down) = box, self.box
            return min(x + across - left, left + width - x, y + down - top, top + height - y)
        slope = slope_of(self.tile, self.box)
        behind_surface = slope.depth(slope.corner_of(box))
        if behind_surface <= 0:
            return behind_surface
        return min(behind_surface, *escapes(box, Box.enclosing(slope.region)))


class Solids(Protocol):
    """Those of one tick, as one body meets them."""

    @property
    def fastest(self) -> float:
        """No solid moves further than this in the tick, along either axis."""

    def near(self, box: Box) -> list[Solid]:
        """Those that a box enters at any time in the tick, and perhaps some that it does not."""

    def name_of(self, solid: Solid) -> str: ...


class ListedSolids:
    """Solids that are given one by one, each with its name, in front of any others."""

    def __init__(self, named: Iterable[tuple[str, Solid]], others: Solids | None = None) -> None:
        listed = list(named)
        self._names = {solid.owner: name for name, solid in listed}
        self._solids, self._others = [solid for _, solid in listed], others
        self._grid = SpatialHash([solid.swept for solid in self._solids], range(len(listed)))
        moves = [abs(part) for solid in self._solids if solid.is_firm for part in solid.movement]
        self.fastest: float = max([*moves, others.fastest if others else 0.0])
        self.body = ""
        """The name of the one that is moving, which is not in its own way."""

    def near(self, box: Box) -> list[Solid]:
        touched = (self._solids[index] for index in self._grid.touching(box))
        own = [solid for solid in touched if self._names[solid.owner] != self.body]
        return self._others.near(box) + own if self._others else own

    def name_of(self, solid: Solid) -> str:
        if self._others and solid.owner not in self._names:
            return self._others.name_of(solid)
        return self._names[solid.owner]


class FewSolids:
    """So few that to look at each is quicker than any index. They have no names."""

    def __init__(self, solids: Sequence[Solid]) -> None:
        self._edges, self.fastest = [], 0.0
        for solid in solids:
            left, top, width, height = solid.box
            if solid.movement is not ZERO:
                left, top, width, height = solid.swept
                if solid.is_firm:
                    self.fastest = max(self.fastest, *map(abs, solid.movement))
            self._edges.append((left, top, left + width, top + height, solid))

    def near(self, box: Box) -> list[Solid]:
        left, top, right, bottom = box[0], box[1], box[0] + box[2], box[1] + box[3]
        return [
            s
            for x, y, end, foot, s in self._edges
            if x < right and left < end and y < bottom and top < foot
        ]

    def name_of(self, solid: Solid) -> str:
        return ""
