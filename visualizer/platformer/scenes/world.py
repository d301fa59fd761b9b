"""The state of a scene between ticks, and what a tick reports."""

from collections.abc import Mapping

from msgspec import Struct

from visualizer.core.geometry import Box, Vec
from visualizer.platformer.scenes.scene import Scene
from visualizer.referee.faults import Fault
from visualizer.referee.move import Watch
from visualizer.referee.solids import Owner, Side
from visualizer.usercode.protocol import Failure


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
    memory: str = ""
    """What the user's function keeps for it, as its agent wrote that down."""


class World(Struct, frozen=True):
    tick: int
    states: tuple[State, ...]
    rides: tuple[tuple[Owner, int], ...] = ()
    """Who stood on whom in the last tick, as (ground, rider)."""
    watches: Mapping[int, Watch] = {}
    failure: Failure | None = None
    """Why the run has ended, such as an error in the user's function. Nothing moves after it."""


def first_world(scene: Scene) -> World:
    states = (State(body.box, body.velocity, memory=body.state) for body in scene.bodies)
    return World(0, tuple(states))


class Hit(Struct, frozen=True):
    sides: tuple[Side, ...]
    crush: bool = False
    normal: Vec | None = None
    """Of a slope that took part."""


class Contact(Struct, frozen=True):
    other: int
    side: Side


class BodyReport(Struct):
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
