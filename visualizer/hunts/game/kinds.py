"""What each kind of thing in a game does to its player, as experiments have shown."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.hunts.game.frames import Thing
from visualizer.hunts.game.tolerances import FLUSH_PX, PIXEL
from visualizer.referee.solids import SIDES, Side
from visualizer.usercode.game.protocol import SolidKind

GameRole = Literal["solid", "one-way", "prop"]
"""A prop does not hold the player back."""


class Conduct(NamedTuple):
    role: GameRole
    depths: Mapping[Side, float | None] = MappingProxyType({})
    """For each side of the player that was tried: how far in it was held, or None if it was not."""
    surface: tuple[float, float] | None = None
    """If that is not the top of its box: how far down it is at each end, in shares of the box."""
    is_ragged: bool = False
    """Whether its shape could not be learned, so that only a throw can be judged."""
    is_proven: bool = True
    """False for what the user calls solid, though taking it away changed nothing."""
    needs_the_middle: bool = False
    """Whether the player falls past it unless its middle is over it."""

    @property
    def is_sloping(self) -> bool:
        return self.surface is not None and self.surface[0] != self.surface[1]

    @property
    def is_a_block(self) -> bool:
        return self.role == "solid" and self.is_proven and not (self.surface or self.is_ragged)

    @property
    def is_a_wall(self) -> bool:
        """Whether the player is not meant to walk into it."""
        across = (self.depths.get(side) for side in SIDES[:2])
        return self.role == "solid" or any(depth is not None for depth in across)


def _class_of(kind: SolidKind) -> tuple[object, ...]:
    return kind.holder, *kind.values[:1]


class Kinds:
    def __init__(self) -> None:
        self.known: dict[SolidKind, Conduct] = {}
        self.met = defaultdict[SolidKind, set[Side]](set)
        """The sides of the player that each has been seen to stop in play."""
        self.inset = ZERO
        """How far the game means the player's box to go into solids, on each axis."""
        self.lattice = ZERO
        """All the player's places are multiples of this apart."""
        self.fence: Box | None = None
        """Round the first level, if its walls leave no way out."""

    def conduct_of(self, kind: SolidKind) -> Conduct:
        """One that has not been tried is like the others of its holder and class, if they agree."""
        if known := self.known.get(kind):
            return known
        others = list(self.known.items())
        kin = {conduct.role for other, conduct in others if _class_of(other) == _class_of(kind)}
        return Conduct(kin.pop() if len(kin) == 1 else "prop")

    def of(self, kind: SolidKind) -> GameRole:
        return self.conduct_of(kind).role

    def firm_among(self, things: Iterable[Thing]) -> list[Thing]:
        return [thing for thing in things if self.of(thing.kind) != "prop"]

    def blocks_among(self, things: Iterable[Thing]) -> list[Thing]:
        return [thing for thing in things if self.conduct_of(thing.kind).is_a_block]

    @property
    def solid(self) -> list[SolidKind]:
        return [kind for kind, conduct in list(self.known.items()) if conduct.role != "prop"]

    def learn_from_kin(self) -> None:
        """One that could be tried only from above, as the ground, is like others of its class."""
        shelves = {_class_of(kind) for kind, each in self.known.items() if each.role == "one-way"}
        for kind, conduct in self.known.items():
            if {*conduct.depths} == {"bottom"} and _class_of(kind) in shelves:
                self.known[kind] = conduct._replace(role="one-way")

    def learn_the_inset(self, body: Vec) -> None:
        """A box that goes equally far into every solid from both sides is larger than the body."""
        blocks = [c.depths for c in self.known.values() if c.role != "prop" and not c.is_ragged]
        depths = {s: [d for each in blocks if (d := each.get(s)) is not None] for s in SIDES}
        least, inset = {side: min(each) for side, each in depths.items() if each}, []
        for size, sides in zip(body, (SIDES[:2], SIDES[2:]), strict=True):
            held = [least[side] for side in sides if side in least]
            is_even = len(held) == 2 and max(held) <= size / 2 + PIXEL
            inset.append(max(0, min(held) if is_even else 0, *(d for d in held if d <= FLUSH_PX)))
        # Less than a pixel is only a fall that has not yet been rounded.
        self.inset = Vec(*(round(by, 1) if by >= PIXEL else 0 for by in inset))
        for kind, conduct in self.known.items():
            across = min(conduct.depths.get(side) or 0 for side in SIDES[:2])
            is_flat = conduct.surface and not conduct.is_sloping
            # A top that is lower than its box is a shape if other tops are not, or else a bug.
            if is_flat and least.get("bottom", 0) > FLUSH_PX:
                self.known[kind] = conduct._replace(surface=None)
            elif self.inset.x + FLUSH_PX < across < body.x - PIXEL and not conduct.surface:
                self.known[kind] = conduct._replace(is_ragged=True)  # It is narrower than its box.
