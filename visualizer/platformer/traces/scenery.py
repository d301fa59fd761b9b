"""What never moves in a game's log: boxes, polygons, and an image or a level."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.platformer.pipeline.state import TickSolids, TickState
from visualizer.platformer.scenes.scene import Scene
from visualizer.platformer.scenes.world import first_world
from visualizer.platformer.traces.lines import Heading, Role
from visualizer.referee.solids import SOLID, ListedSolids, Owner, Solid, Tile

_NARROWEST_PX = 1.0
_Edge = tuple[float, float]
"""Its height at the left and at the right of a strip."""
LEDGE = Tile(solid=True, one_way="top")


def pieces_of(points: Sequence[Vec]) -> Iterator[tuple[Box, Tile]]:
    """It is cut into upright strips at its corners."""
    edges = [sorted(edge) for edge in itertools.pairwise([*points, points[0]])]
    for left, right in itertools.pairwise(sorted({point.x for point in points})):
        crossing = [
            (_height(start, end, left), _height(start, end, right))
            for start, end in edges
            if start.x <= left and right <= end.x
        ]
        crossing.sort(key=sum)
        for top, bottom in zip(crossing[::2], crossing[1::2], strict=False):
            yield from _strip(left, right, top, bottom)


def _height(start: Vec, end: Vec, x: float) -> float:
    return start.y + (end.y - start.y) * (x - start.x) / (end.x - start.x)


def _strip(left: float, right: float, top: _Edge, bottom: _Edge) -> Iterator[tuple[Box, Tile]]:
    def between(high: float, low: float) -> Box:
        return Box(left, high, right - left, low - high)

    if max(top) <= min(bottom):
        above = Tile(True, "bottom-right" if top[1] < top[0] else "bottom-left")
        below = Tile(True, "top-right" if bottom[1] > bottom[0] else "top-left")
        pieces = (
            (between(*sorted(top)), above),
            (between(max(top), min(bottom)), SOLID),
            (between(*sorted(bottom)), below),
        )
        yield from (piece for piece in pieces if piece[0].height > 1e-9)
    elif right - left > _NARROWEST_PX:
        # The two faces of a thin, slanting bar do not fit in one strip.
        middle, high, low = (left + right) / 2, sum(top) / 2, sum(bottom) / 2
        yield from _strip(left, middle, (top[0], high), (bottom[0], low))
        yield from _strip(middle, right, (high, top[1]), (low, bottom[1]))
    else:
        yield between(sum(top) / 2, sum(bottom) / 2), SOLID


@dataclass(frozen=True)
class Scenery:
    heading: Heading
    boxes: Mapping[str, Box] = field(default_factory=dict)
    polygons: Mapping[str, tuple[Vec, ...]] = field(default_factory=dict)
    terrain: Scene | None = None
    """It has only solids that stand still."""
    inset: Vec = ZERO
    roles: Mapping[str, Role] = field(default_factory=dict)
    """Those that are known, in place of what the heading lists."""

    def role_of(self, name: str) -> Role:
        role = self.roles.get(name) or self.heading.listed_role(name)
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
    def bounds(self) -> Box | None:
        boxes = [*self.known_boxes, *([self.terrain.bounds] if self.terrain else ())]
        return Box.covering(boxes) if boxes else None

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
