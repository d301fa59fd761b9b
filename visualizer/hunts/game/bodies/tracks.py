"""Where each body went in some frames, and what stood in its way."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.frames import Thing, class_of
from visualizer.hunts.game.kinds import Kinds
from visualizer.hunts.game.level import beside
from visualizer.referee.solids import OPPOSITE, SIDES
from visualizer.referee.spatial_hash import SpatialHash
from visualizer.usercode.game.protocol import BodySource, GameReply, Input, Route, SolidKind

BAT, EDGE = SolidKind("the bat", ()), SolidKind("the screen's edge", ())
_Key = int | Thing
"""What tells one obstacle from the others: a serial number if it may move, or else itself."""


class Census(NamedTuple):
    """What a game has beside its player and its solids."""

    sources: tuple[BodySource, ...] = ()
    bodies: frozenset[tuple[str, str]] = frozenset()
    """The holder and the class of those that are judged. The rest may be in their way."""
    screen: Vec = Vec(0, 0)
    has_a_bat: bool = False
    """Whether the player is one. The bodies are then its balls."""
    triggers: tuple[Input, ...] = ()
    """What fires a body, or serves one."""
    movers: tuple[str, ...] = ()
    """All that was seen to move, whether or not it can be tracked."""
    start: Route = ()
    """After the opening: what sets the ball going."""
    told: str = ""
    """The bodies that the user has named, if any. No others are then judged."""

    def is_a_body(self, kind: SolidKind) -> bool:
        return (kind.holder, str(kind.values[0])) in self.bodies

    def name_of(self, kind: SolidKind) -> str:
        is_lone = any(source.is_lone and source.holder == kind.holder for source in self.sources)
        if is_lone or not kind.values:
            return kind.holder
        noun = class_of(kind) or ("body" if self.is_a_body(kind) else "solid")
        return f"the {noun} in {kind.holder}"


class BodyTrack(NamedTuple):
    first: int
    """The index of its first frame."""
    things: list[Thing]
    is_destroyed: bool = False
    """Whether it is gone in the frame after its last."""

    def box_in(self, index: int) -> Box | None:
        age = index - self.first
        return self.things[age].box if 0 <= age < len(self.things) else None

    def step(self, age: int) -> Vec:
        """By its middle, as its box may turn or grow."""
        x, y, width, height = self.things[age - 1].box
        left, top, across, down = self.things[age].box
        return Vec(left - x + (across - width) / 2, top - y + (down - height) / 2)


class _Walls:
    def __init__(self, things: Sequence[Thing]) -> None:
        self.things, self.members = things, {*things}
        self.index = SpatialHash([thing.box for thing in things], range(len(things)))


class Tracks:
    """Of the frames of one reply, for as long as there is a player."""

    def __init__(self, reply: GameReply, census: Census, kinds: Kinds) -> None:
        self.are_balls = census.has_a_bat
        screen, self.all = Box(0, 0, *census.screen), list[BodyTrack]()
        edges = [Thing(EDGE, beside(screen, OPPOSITE[side], screen)) for side in SIDES]
        self._walls, self._others = list[_Walls](), list[dict[int, Thing]]()
        walls, bodies, others = _Walls(edges), dict[int, Thing](), dict[int, Thing]()
        begun: dict[int, BodyTrack] = {}
        for index, (frame, raw) in enumerate(zip(reply.frames, reply.bodies, strict=False)):
            if frame.player is None:
                break
            if raw.walls is not None:
                things = (Thing(reply.kinds[kind], Box(*box)) for kind, *box in raw.walls)
                walls = _Walls([*kinds.blocks_among(things), *edges])
            for serial, kind, x, y, width, height in raw.changed:
                thing = Thing(reply.kinds[int(kind)], Box(x, y, width, height))
                (bodies if census.is_a_body(thing.kind) else others)[serial] = thing
            for serial in raw.gone:
                others.pop(serial, None)
                if bodies.pop(serial, None):
                    self.all.append(begun.pop(serial)._replace(is_destroyed=True))
            for serial, thing in bodies.items():
                begun.setdefault(serial, BodyTrack(index, [])).things.append(thing)
            self._walls.append(walls)
            self._others.append({**others, -1: Thing(BAT, frame.player)} if self.are_balls else {})
        self.all += begun.values()

    def near(self, index: int, area: Box) -> Iterator[tuple[_Key, Thing]]:
        walls = self._walls[index]
        yield from ((walls.things[at],) * 2 for at in walls.index.touching(area))
        yield from (each for each in self._others[index].items() if area.touches(each[1].box))

    def obstacle(self, index: int, key: _Key) -> Thing | None:
        """None once it has gone."""
        if isinstance(key, int):
            return self._others[index].get(key)
        return key if key in self._walls[index].members else None
