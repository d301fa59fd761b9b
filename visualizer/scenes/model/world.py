"""The state of a scene between ticks, and what a tick reports."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.sides import Side
from visualizer.scenes.model.terrain import Terrain
from visualizer.scenes.model.tiles import Tile


class Pace(Struct, frozen=True):
    """A free move along one axis that was not quite as wished, and how many ticks in a row."""

    axis: int
    wished: float
    moved: float
    ticks: int = 1


class Watch(Struct, frozen=True):
    """What the referee remembers of one body."""

    moved: Vec | None = None
    """In the last tick, unless it leapt."""
    wished: Vec | None = None
    shaken: Vec = ZERO
    """The last move that could be seen."""
    shaking: int = 0
    inside_ticks: int = 0
    is_squeezed: bool = False
    is_sinking: bool = False
    """Whether it has come a little way through the blocking face of a one-way solid."""
    held: Vec = ZERO
    """All that it has lost, for no reason, since it last moved."""
    paces: tuple[Pace, ...] = ()


class State(Struct, frozen=True):
    """One body."""

    box: Box
    velocity: Vec
    grounded: bool = False
    gone: bool = False
    """Collected or stomped. It then acts as a disabled body."""
    footing: tuple[str, ...] = ()
    """The attributes felt in the last tick."""
    jump_held: bool = False
    grace: int = 0
    """Ticks left in which a player that ran off a ledge may still jump."""
    hurt: int = 0
    """Ticks left in which a hurt player is safe."""
    coins: int = 0
    won: bool = False
    crushed: int = 0
    """Ticks left for which a crushed player stays on show, out of play, before starting again."""


class Owner(Struct, frozen=True):
    """What an obstacle belongs to, by its place in one of the scene's three lists."""

    kind: Literal["object", "tilemap", "mask"]
    index: int


class World(Struct, frozen=True):
    tick: int
    states: tuple[State, ...]
    rides: tuple[tuple[Owner, int], ...] = ()
    """Who stood on whom in the last tick, as (ground, rider)."""
    watches: Mapping[int, Watch] = {}
    failure: str = ""
    """Why the run has ended, such as an error in the user's function. Nothing moves after it."""


def first_world(scene: Scene) -> World:
    return World(0, tuple(State(body.box, body.velocity) for body in scene.bodies))


class Obstacle(Struct, frozen=True):
    """A cell of a tilemap, pixels of a mask, or a body."""

    box: Box
    owner: Owner
    tile: Tile | None = None
    cell: tuple[int, int] = (0, 0)

    def terrain(self, scene: Scene) -> Terrain | None:
        return scene.terrains[self.owner.index] if self.owner.kind == "mask" else None

    def name(self, scene: Scene) -> str:
        if self.tile is None:
            return scene.bodies[self.owner.index].name
        if terrain := self.terrain(scene):
            image = f" of {terrain.path.name}" if len(scene.terrains) > 1 else ""
            return f"pixel ({self.cell[0]},{self.cell[1]}){image}"
        layer = f" of map {self.owner.index + 1}" if len(scene.tilemaps) > 1 else ""
        return f"{'slope' if self.tile.slope else 'tile'} ({self.cell[0]},{self.cell[1]}){layer}"


class Hit(Struct, frozen=True):
    sides: tuple[Side, ...]
    crush: bool = False
    normal: Vec | None = None
    """Of a slope that took part."""


class Contact(Struct, frozen=True):
    other: int
    side: Side


class Fault(Struct, frozen=True):
    kind: str
    phase: str
    explanation: str
    obstacle: Obstacle | None = None
    is_serious: bool = True
    size: float = 0
    """In pixels, to tell the worst tick of a fault that lasts."""
    side: Side | None = None
    line: int | None = None
    """Of the user's function."""

    @property
    def severity(self) -> str:
        return "serious" if self.is_serious else "minor"

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "severity": self.severity,
            "phase": self.phase,
            "explanation": self.explanation,
        } | ({"line": self.line} if self.line else {})


class Report(Struct):
    """What happened to one body in one tick."""

    hits: list[Hit] = []
    attributes: tuple[str, ...] = ()
    contacts: list[Contact] = []
    faults: list[Fault] = []
    events: list[str] = []

    @property
    def crushed(self) -> bool:
        return any(hit.crush for hit in self.hits)

    def forget_hits_on(self, side: Side) -> None:
        others = ((hit, tuple(each for each in hit.sides if each != side)) for hit in self.hits)
        self.hits = [Hit(sides, hit.crush, hit.normal) for hit, sides in others if sides]

    def was_hit(self, side: Side) -> bool:
        return any(side in hit.sides for hit in self.hits)
