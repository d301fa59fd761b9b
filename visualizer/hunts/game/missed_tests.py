"""The test that should have kept the player out of a solid, and did not.

The line that takes it in is only its step. So we follow a frame in which such a solid does stop
it, see which line does that, and ask why that line has not run.
"""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from visualizer.core.text import phrase
from visualizer.hunts.game.frames import Thing, name_of
from visualizer.hunts.game.tolerances import SAME_PX
from visualizer.referee.flow import Flow
from visualizer.referee.move import Axis, Move
from visualizer.referee.roots import Root
from visualizer.referee.solids import OPPOSITE, OUTWARD, SIDES, Side, escapes
from visualizer.referee.twins import headers_of
from visualizer.usercode.game.protocol import GameReply, Route
from visualizer.usercode.game.script import Game

_LOOPS = ("for", "while")


class _Stopper(NamedTuple):
    """The line that stops the player where the game is sound."""

    file: str
    line: int
    step_line: int = 0
    """That it keeps from running, if it is a test that looks ahead, and not a push."""


class MissedTests:
    def __init__(
        self,
        game: Game,
        stops: Mapping[tuple[Side, str], Route],
        follow: Callable[[Route], Flow | None],
    ) -> None:
        """`stops` end as the player is stopped, by its side and by the holder of the solid."""
        self._game, self._stops, self._follow = game, stops, follow

    def root_of(self, reply: GameReply, move: Move, thing: Thing) -> Root | None:
        """`reply` is of the frame in which it went in."""
        was, now = escapes(move.start, thing.box), escapes(move.end, thing.box)
        ways = [side for side in SIDES if move.moved.dot(OUTWARD[side]) > 0]
        if not ways:
            return None
        side = min(ways, key=lambda each: (was.of(each) > SAME_PX, now.of(each)))
        axis = int(side in SIDES[2:])
        sides = dict.fromkeys((side, OPPOSITE[side], *SIDES))
        for each in sides:
            stopper = self._stopper(each, thing.kind.holder)
            is_along = each in (side, OPPOSITE[side])
            if stopper and (root := self._why_not(stopper, reply, axis, thing, is_along)):
                return root._replace(is_missed=True)
        return None

    def _stopper(self, side: Side, holder: str) -> _Stopper | None:
        route = self._stops.get((side, holder))
        if (flow := self._follow(route) if route else None) is None:
            return None
        axis = int(side in SIDES[2:])
        way, track = OUTWARD[side][axis], {*map(id, flow.track(axis, math.inf))}
        shares = flow.shares({flow.ends[axis] or 0: 1}, with_replaced=True)
        for index in sorted(index for index in shares if index >= flow.first):
            write = flow.writes[index]
            by = 0 if write.old is None else (write.value - write.old) * shares[index]
            if by * way < 0 and (write.is_conditional or id(write) in track):
                return _Stopper(write.file, write.line)
        for test in reversed(flow.tests):
            for skip in (each for each in test.skipped if each.slot in shares):
                if skip.now is not None and (skip.value - skip.now) * way > 0:
                    return _Stopper(test.file, test.line, skip.line)
        return None

    def _why_not(
        self, stopper: _Stopper, reply: GameReply, axis: Axis, thing: Thing, is_along: bool
    ) -> Root | None:
        """`is_along` is whether it was seen to stop the player along the same axis."""
        file, line, step_line = stopper
        ran = {each.number for each in reply.lines if each.file == file}
        solid = phrase("the {name} at {at}", name=name_of(thing.kind), at=thing.box.origin)
        if step_line:
            deed = phrase("holds it back elsewhere, but lets it go into {solid}", solid=solid)
            return Root(file, line, deed) if step_line in ran and is_along else None
        other_axis = reply.flow.track(1 - axis, math.inf) if reply.flow else ()
        if line in ran and all((each.file, each.line) != (file, line) for each in other_axis):
            return Root(file, line, phrase("runs, but leaves it in {solid}", solid=solid))
        lines = self._game.lines_in(file)
        headers = [number for number in headers_of(file, lines, line) if number in ran]
        if not (headers and is_along):
            return None
        loops = [number for number in headers if lines[number - 1].split()[0] in _LOOPS]
        if loops and _is_passed_over(reply, thing):
            deed = phrase("has other solids tested, but never {solid}", solid=solid)
            return Root(file, loops[0], deed, "untested-solid")
        words = "does not lead to line {push}, which pushes it out of other solids"
        return Root(file, headers[0], phrase(words, push=line))


def _is_passed_over(reply: GameReply, thing: Thing) -> bool:
    """Whether the game tests rectangles of its kind, and none of its tests has hit this one."""
    box, tests = thing.box.moved(reply.scroll), reply.tests
    return bool(tests) and not any(test.is_hit and box in test[:2] for test in tests)
