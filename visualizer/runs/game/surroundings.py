"""The things near a game's player, as the referee's solids."""

from collections.abc import Sequence

from visualizer.core.geometry import Box
from visualizer.core.text import pair
from visualizer.runs.game.evidence import Role
from visualizer.runs.game.frames import Thing, name_of
from visualizer.runs.game.roles import GameRoles
from visualizer.runs.logged.scenery import LEDGE
from visualizer.solids.solid import FewSolids, Owner, Solid


class Surroundings(FewSolids):
    def __init__(self, things: Sequence[Thing], roles: GameRoles) -> None:
        self.things, self._roles, solids = things, roles, []
        for index, (sort, box, movement) in enumerate(things):
            role = roles.of(sort)
            is_firm = role != "prop" and not sort.is_ragged
            tile = LEDGE if role == "one-way" else None
            solids.append(Solid(box, Owner("logged", index), tile, (0, 0), movement, is_firm))
        super().__init__(solids)

    def name_of(self, solid: Solid) -> str:
        return f"the {name_of(self.things[solid.owner.index].sort)} at {pair(solid.box.origin)}"

    def role_of(self, solid: Solid) -> Role:
        return self._roles.of(self.things[solid.owner.index].sort)

    def is_moving_at(self, box: Box) -> bool:
        touching = self.near(box.grown(2)) if self.fastest else ()
        return any(any(solid.movement) for solid in touching if solid.is_firm)
