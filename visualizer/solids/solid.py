"""One solid, and the one question that is asked of many: which are near a box?"""

from collections.abc import Iterable, Sequence
from typing import Literal, Protocol

from msgspec import Struct

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.solids.grid import SpatialHash
from visualizer.solids.shapes import Slope, Tile, slope_of
from visualizer.solids.sides import escapes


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
    def is_wall(self) -> bool:
        """Whether a body may never be inside it."""
        return self.is_firm and not (self.tile and self.tile.one_way)

    @property
    def is_sloping(self) -> bool:
        return self.owner.kind == "mask" or bool(self.tile and self.tile.slope)

    @property
    def sort(self) -> str:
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
        swept = [solid.box.union(solid.box.moved(-solid.movement)) for solid in self._solids]
        self._grid = SpatialHash(swept, range(len(swept)))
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
                left, top, width, height = solid.box.union(solid.box.moved(-solid.movement))
                self.fastest = max(
                    self.fastest, *(abs(part) * solid.is_firm for part in solid.movement)
                )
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
