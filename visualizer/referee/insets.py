"""Telling an overlap that a game keeps everywhere, and so means, from one that is a fault."""

from collections import defaultdict
from collections.abc import Iterable

from visualizer.core.geometry import Box, Vec
from visualizer.solids.sides import OUTWARD, SIDES, Side, escapes
from visualizer.solids.solid import Solid

DEEPEST_SHARE = 0.25
"""Of a body's size. No inset is deeper."""


class Rests:
    """How deep one body has been when a solid held it, on each of its sides."""

    def __init__(self) -> None:
        self._depths = defaultdict[Side, set[float]](set)

    def add(self, side: Side, depth: float) -> None:
        if len(self._depths[side]) < 2:
            self._depths[side].add(round(depth, 1))

    def watch(self, box: Box, moved: Vec, wish: Vec | None, near: Iterable[Solid]) -> None:
        for solid in (each for each in near if each.is_wall and not each.is_sloping):
            ways = escapes(box, solid.box)
            side = ways.shortest()
            axis, outward = SIDES.index(side) // 2, OUTWARD[side]
            is_held = moved[axis] == 0 and (wish is None or wish.dot(outward) >= 0)
            is_faced = min(ways[2:] if axis == 0 else ways[:2]) > DEEPEST_SHARE * box[3 - axis]
            if is_held and is_faced and 0 <= ways.of(side) <= DEEPEST_SHARE * box[2 + axis]:
                self.add(side, ways.of(side))

    @property
    def inset(self) -> Vec:
        """One side alone is no evidence, as that is also how a slip of a pixel looks."""
        kept = {side: min(d) for side, d in self._depths.items() if len(d) == 1}

        def on(sides: tuple[Side, ...]) -> float:
            depths = set[float]().union(*(self._depths.get(side, ()) for side in sides))
            is_kept = len(depths) == 1 and list(kept.values()).count(min(depths)) > 1
            return min(depths) if is_kept else 0

        return Vec(on(SIDES[:2]), on(SIDES[2:]))
