"""The shapes of solids: a block, one of the 20 slopes, and the face that a one-way solid has."""

from dataclasses import dataclass
from typing import NamedTuple

from visualizer.core.geometry import ZERO, Box, Vec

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
        return Vec(
            box.right if self.is_right else box.left, box.bottom if self.is_bottom else box.top
        )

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
    part = Box(
        cell.left + share.left * cell.width,
        cell.top + share.top * cell.height,
        share.width * cell.width,
        share.height * cell.height,
    )
    return Slope(cell, part, corner.endswith("right"), corner.startswith("bottom"))
