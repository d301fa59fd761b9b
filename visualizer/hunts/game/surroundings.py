"""The things near a game's player, as the referee's solids, each in the shape that was learned."""

import math
from collections.abc import Iterator, Sequence

from visualizer.core.geometry import Box
from visualizer.core.text import pair
from visualizer.hunts.game.frames import Thing, name_of, pixels_of
from visualizer.hunts.game.kinds import Conduct, Kinds
from visualizer.platformer.scenes.ground import runs_of
from visualizer.platformer.traces.scenery import LEDGE
from visualizer.referee.solids import SOLID, FewSolids, Owner, Solid, Tile


class Surroundings(FewSolids):
    def __init__(self, things: Sequence[Thing], kinds: Kinds) -> None:
        self.things, self._kinds, solids = things, kinds, list[Solid]()
        self._masks, self._slopes = list[int](), list[Box]()
        for index, thing in enumerate(things):
            conduct = kinds.conduct_of(thing.kind)
            if thing.mask is None:
                solids += _parts_of(thing, conduct, Owner("logged", index))
            elif conduct.role == "solid":
                self._masks.append(index)
            if conduct.is_ragged or conduct.is_sloping:
                self._slopes.append(thing.box)
        super().__init__(solids)

    def near(self, box: Box) -> list[Solid]:
        found = super().near(box)
        for index in self._masks:
            owner = Owner("mask", index)
            found += (Solid(run, owner, SOLID) for run in runs_in(self.things[index], box))
        return found

    def name_of(self, solid: Solid) -> str:
        return f"the {name_of(self.things[solid.owner.index].kind)} at {pair(solid.box.origin)}"

    def conduct_of(self, solid: Solid) -> Conduct:
        return self._kinds.conduct_of(self.things[solid.owner.index].kind)

    def is_moving_at(self, box: Box) -> bool:
        touching = self.near(box.grown(2)) if self.fastest else ()
        return any(any(solid.movement) for solid in touching if solid.is_firm)

    def is_sloping_at(self, box: Box) -> bool:
        return any(map(box.touches, self._slopes))

    @property
    def has_masks(self) -> bool:
        return bool(self._masks)


def runs_in(thing: Thing, area: Box) -> Iterator[Box]:
    """Of a thing that is a mask."""
    if thing.mask and (part := area.overlap(thing.box)):
        left, top = (part.origin - thing.box.origin).pixel
        right, bottom = map(math.ceil, part.end - thing.box.origin)
        pixels = pixels_of(thing.mask)[top:bottom, left:right]
        yield from runs_of(pixels, thing.box.left + left, thing.box.top + top)


def _parts_of(thing: Thing, conduct: Conduct, owner: Owner) -> Iterator[Solid]:
    """A slope is a triangle on a block."""
    box, tile = thing.box, LEDGE if conduct.role == "one-way" else None
    is_firm = conduct.role != "prop" and not conduct.is_ragged
    left, right = (box.top + share * box.height for share in conduct.surface or (0, 0))
    high, low = sorted((left, right))
    if high < low:
        corner = Tile(solid=True, slope="bottom-right" if right < left else "bottom-left")
        triangle = Box(box.left, high, box.width, low - high)
        yield Solid(triangle, owner, corner, (0, 0), thing.movement, is_firm and not tile)
    if low < box.bottom:
        block = Box(box.left, low, box.width, box.bottom - low) if conduct.surface else box
        yield Solid(block, owner, tile, (0, 0), thing.movement, is_firm)
