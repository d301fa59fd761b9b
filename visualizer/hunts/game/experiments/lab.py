"""Running one experiment: from the end of a route, a few more frames with some edits."""

import itertools
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box
from visualizer.hunts.game.frames import Controls, GameFrame, Thing, frames_in
from visualizer.hunts.game.level import on_the_lattice
from visualizer.hunts.game.tolerances import SAME_PX, WHOLE_CELL_SHARE, reach_of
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

_WHOLE_LEVEL_PX = 100_000
PROBE_FRAMES = 14
"""Long enough for a player that gathers speed to have moved."""


def edited(route: Sequence[Input], *edits: Edit) -> Route:
    """With those before its first frame."""
    return route[0].after(*edits), *route[1:]


def parting(one: Sequence[Box], other: Sequence[Box]) -> int | None:
    """The first frame in which two paths differ."""
    apart = ((a.origin - b.origin).length for a, b in zip(one, other, strict=False))
    return next((index for index, length in enumerate(apart) if length >= SAME_PX), None)


class Lab:
    def __init__(self, process: GameProcess) -> None:
        self.process, self.watched, self.controls = process, Watched("None"), Controls({})
        self.experiments, self.lattice = 0, ZERO
        self.passed: set[object] = set()
        """The trials in which the player was not held, whichever list the thing was taken from."""

    def watch(self, **changes: Any) -> None:
        self.watched = replace(self.watched, **changes)

    def run(self, start: Route, then: Sequence[Input], **asked: Any) -> GameReply:
        self.experiments += 1
        usual, self.process.watched = self.process.watched, self.watched
        try:
            return self.process.play((*start, *then), len(start), True, is_rough=True, **asked)
        finally:
            self.process.watched = usual

    def frames(self, start: Route, then: Sequence[Input], **asked: Any) -> list[GameFrame]:
        """For as long as there is a player."""
        frames = frames_in(self.run(start, then, **asked), then)
        return list(itertools.takewhile(lambda frame: frame.player, frames))

    def path(self, start: Route, then: Sequence[Input]) -> list[Box]:
        return [frame.player for frame in self.frames(start, then) if frame.player]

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
        is_by_cells = min(self.lattice) >= WHOLE_CELL_SHARE * reach_of(body)
        return on_the_lattice(body, known, self.lattice) if is_by_cells else body

    def clearing(self, area: Box, spared: Thing | None = None) -> list[Edit]:
        """What takes away all the solids there."""
        kept = {spared.kind.holder: Box.around(spared.box.centre, SAME_PX)} if spared else {}
        return [TakeAway(source, area, kept.get(source.holder)) for source in self.watched.solids]
