"""Running one experiment: from the end of a route, a few more frames with some edits."""

import itertools
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.hunts.game.frames import Controls, GameFrame, Thing, frames_in
from visualizer.hunts.game.level import on_the_lattice
from visualizer.hunts.game.tolerances import SAME_PX, WHOLE_CELL_SHARE, reach_of
from visualizer.referee.solids import Side
from visualizer.usercode.game.process import GameProcess
from visualizer.usercode.game.protocol import (
    IDLE,
    Edit,
    GameReply,
    Input,
    Route,
    TakeAway,
    Watched,
)

_WHOLE_LEVEL_PX, _EXPERIMENTS_IN_A_HANG = 100_000, 200
PROBE_FRAMES = 14
"""Long enough for a player that gathers speed to have moved."""
T = TypeVar("T")
R = TypeVar("R")


def edited(route: Sequence[Input], *edits: Edit) -> Route:
    """With those before its first frame."""
    return route[0].after(*edits), *route[1:]


def gain(start: Box, end: Box, way: Vec) -> float:
    """How much further that way the second box is."""
    return (end.origin - start.origin).dot(way)


def parting(one: Sequence[Box], other: Sequence[Box]) -> int | None:
    """The first frame in which two paths differ."""
    apart = ((a.origin - b.origin).length for a, b in zip(one, other, strict=False))
    return next((index for index, length in enumerate(apart) if length >= SAME_PX), None)


def path_in(reply: GameReply) -> list[Box]:
    """For as long as there is a player."""
    return [*filter(None, itertools.takewhile(bool, (frame.player for frame in reply.frames)))]


def _moved_off(edit: Edit) -> Edit:
    """With the members' rectangles to be moved far off, if they were to be removed."""
    if not isinstance(edit, TakeAway) or not edit.source.box.startswith("each"):
        return edit
    is_removed = edit.source.removal == "remove"
    return replace(edit, source=replace(edit.source, removal="move")) if is_removed else edit


def _without_removals(route: Sequence[Input]) -> Route:
    return tuple(held._replace(edits=tuple(map(_moved_off, held.edits))) for held in route)


class Lab:
    def __init__(self, process: GameProcess, spare: GameProcess | None = None) -> None:
        self._process, self.spare, self._own = process, spare, threading.local()
        self.watched, self.controls = Watched("None"), Controls({})
        self.experiments, self.lattice = 0, ZERO
        self._may_remove = True
        """False for a game that hangs as it tries to make up for what has gone from its lists."""
        self.passed: set[object] = set()
        """The trials in which the player was not held, whichever list the thing was taken from."""
        self.stops: dict[tuple[Side, str], tuple[Route, Route]] = {}
        """By side and holder: a route up to a stop at a solid, and the same without that."""

    @property
    def process(self) -> GameProcess:
        return getattr(self._own, "process", self._process)

    def each(self, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """Every other one is done in the spare process, at the same time."""
        if (spare := self.spare) is None:
            return [*map(work, items)]
        self.spare = None
        try:
            with ThreadPoolExecutor(1, "", setattr, (self._own, "process", spare)) as thread:
                odd = thread.map(work, items[1::2])
                even = iter([*map(work, items[::2])])
                return [next(odd if index % 2 else even) for index in range(len(items))]
        finally:
            self.spare = spare

    def check_the_spare(self, start: Route) -> None:
        """Runs in two processes can be compared only if the game is the same in both."""
        if self.spare:
            one, other = self.each(lambda _: self.scan(start, (IDLE,)).state, range(2))
            self.spare = self.spare if one == other else None

    def watch(self, **changes: Any) -> None:
        self.watched = replace(self.watched, **changes)

    def run(self, start: Route, then: Sequence[Input], **asked: Any) -> GameReply:
        self.experiments += 1
        played = tuple(then) if self._may_remove else _without_removals(then)
        usual, self.process.watched = self.process.watched, self.watched
        try:
            reply = self.process.play(start + played, len(start), True, is_rough=True, **asked)
        finally:
            self.process.watched = usual
        self.experiments += _EXPERIMENTS_IN_A_HANG * reply.has_hung
        if reply.has_hung and played != _without_removals(then):
            self._may_remove = False
            return self.run(start, then, **asked)
        return reply

    def frames(self, start: Route, then: Sequence[Input], **asked: Any) -> list[GameFrame]:
        """For as long as there is a player."""
        frames = frames_in(self.run(start, then, **asked), then)
        return list(itertools.takewhile(lambda frame: frame.player, frames))

    def path(self, start: Route, then: Sequence[Input]) -> list[Box]:
        return path_in(self.run(start, then))

    def scan(
        self, start: Route, then: Sequence[Input] = (), first: Sequence[str] = (), most: int = 8
    ) -> GameReply:
        self.run(start, then)
        return self.process.scan(first, most)

    def everything(self, start: Route, then: Route = ()) -> tuple[Box | None, Sequence[Thing]]:
        """The player and the whole level, after those frames."""
        found = self.frames(start + then, (IDLE,) * 2, is_exact=True, reach=_WHOLE_LEVEL_PX)
        if len(found) < 2:
            return None, ()
        # Their movement shows only in the second frame, so each is taken back by that.
        things = (t._replace(box=t.box.moved(t.movement * -2)) for t in found[1].near)
        return found[0].player, list(things)

    def in_step(self, body: Box, known: Box) -> Box:
        """A game of whole cells may test only for equal places, so its player is put on a cell."""
        return on_the_lattice(body, known, self.lattice) if self.moves_by_cells(body) else body

    def moves_by_cells(self, body: Box) -> bool:
        return min(self.lattice) >= WHOLE_CELL_SHARE * reach_of(body)

    def clearing(self, area: Box, spared: Thing | None = None) -> list[Edit]:
        """What takes away all the solids there."""
        kept = {spared.kind.holder: Box.around(spared.box.centre, SAME_PX)} if spared else {}
        return [TakeAway(source, area, kept.get(source.holder)) for source in self.watched.solids]
