"""The solids of one logged tick, as the referee sees them."""

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.formats.traces.heading import Heading, Role
from visualizer.scenes.model.grid import Grid
from visualizer.scenes.model.tiles import Tile
from visualizer.scenes.model.world import Obstacle, Owner
from visualizer.scenes.referee.move import Solid

_TILES = {"one-way": Tile(solid=True, one_way="top")}
# A solid that seems to move more than this many times its own size was put somewhere else.
_FURTHEST_MOVE = 2


class Scenery:
    def __init__(self, heading: Heading) -> None:
        roles = {name: heading.role_of(name, is_scenery=True) for name in heading.scenery}
        self.names = [name for name, role in roles.items() if role != "none"]
        self.solids = [
            Solid(Obstacle(heading.scenery[name], Owner("tilemap", i), _TILES.get(roles[name])))
            for i, name in enumerate(self.names)
        ]
        boxes = [solid.obstacle.box for solid in self.solids]
        self.boxes, self.grid = frozenset(boxes), Grid(boxes, range(len(boxes)))


class LoggedSurroundings:
    def __init__(self, scenery: Scenery, boxes: list[tuple[str, Role, Box, Vec]]) -> None:
        """`boxes` are where each logged one ends the tick, and how it moved."""
        self._scenery, self.body = scenery, ""
        self._names = [name for name, *_ in boxes]
        self._solids, swept = [], []
        for index, (_, role, box, moved) in enumerate(boxes):
            moved = moved if moved.length <= _FURTHEST_MOVE * max(box.size) else ZERO
            obstacle = Obstacle(box, Owner("object", index), _TILES.get(role))
            self._solids.append(Solid(obstacle, moved, role in ("solid", "one-way")))
            swept.append(box.union(box.moved(-moved)))
        self._grid = Grid(swept, range(len(swept)))
        firm = (solid.movement for solid in self._solids if solid.is_firm)
        self.fastest = max((abs(part) for moved in firm for part in moved), default=0.0)

    def solids_in(self, box: Box) -> list[Solid]:
        others = (i for i in self._grid.touching(box) if self._names[i] != self.body)
        fixed = self._scenery.grid.touching(box)
        return [*(self._scenery.solids[i] for i in fixed), *(self._solids[i] for i in others)]

    def name_of(self, obstacle: Obstacle) -> str:
        names = self._names if obstacle.owner.kind == "object" else self._scenery.names
        return names[obstacle.owner.index]
