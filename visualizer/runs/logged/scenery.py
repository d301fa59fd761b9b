"""What never moves in a game's log: boxes, polygons, and an image or a level."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.runs.logged.heading import Heading, Role
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.tick_state import TickSolids, TickState
from visualizer.scenes.model.world import first_world
from visualizer.solids.polygons import pieces_of
from visualizer.solids.shapes import Tile
from visualizer.solids.solid import ListedSolids, Owner, Solid

LEDGE = Tile(solid=True, one_way="top")


@dataclass(frozen=True)
class Scenery:
    heading: Heading
    boxes: Mapping[str, Box] = field(default_factory=dict)
    polygons: Mapping[str, tuple[Vec, ...]] = field(default_factory=dict)
    terrain: Scene | None = None
    """It has only solids that stand still."""
    inset: Vec = ZERO

    def role_of(self, name: str) -> Role:
        role = self.heading.listed_role(name)
        return role if role and role != "body" else "solid"

    @cached_property
    def pieces(self) -> list[tuple[str, Solid]]:
        shapes = enumerate(self._shapes())
        return [(name, Solid(box, Owner("scenery", i), tile)) for i, (name, box, tile) in shapes]

    def _shapes(self) -> Iterator[tuple[str, Box, Tile | None]]:
        for name, box in self.boxes.items():
            if (role := self.role_of(name)) != "none":
                yield name, box, LEDGE if role == "one-way" else None
        for name, points in self.polygons.items():
            role = self.role_of(name)
            for box, tile in pieces_of(points) if role != "none" else ():
                if role != "one-way":
                    yield name, box, tile
                elif (tile.slope or "").startswith("bottom"):
                    yield name, box, Tile(True, tile.slope, one_way="slope")
                elif not tile.slope and box.top == min(point.y for point in points):
                    yield name, box, LEDGE

    @cached_property
    def solids(self) -> ListedSolids:
        if self.terrain is None:
            return ListedSolids(self.pieces)
        tick = TickState(self.terrain, first_world(self.terrain), 0, None)
        return ListedSolids(self.pieces, TickSolids(tick, tick.obstacle_grid(tick.starts)))

    @cached_property
    def count(self) -> int:
        own = len({name for name, _ in self.pieces})
        return own + (self.terrain.solid_count if self.terrain else 0)

    @cached_property
    def outlines(self) -> dict[str, Box]:
        return {**self.boxes, **{name: Box.enclosing(p) for name, p in self.polygons.items()}}

    @cached_property
    def known_boxes(self) -> frozenset[Box]:
        return frozenset(solid.box for _, solid in self.pieces)
