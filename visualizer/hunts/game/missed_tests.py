"""The test that should have kept the player out of a solid, and did not.

The line that takes it in is only its step. So we follow a frame in which such a solid does stop
it, see which line does that, and ask why that line has not done so here.
"""

import math
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box
from visualizer.core.text import Phrase, phrase
from visualizer.hunts.game.frames import Thing, name_of
from visualizer.referee.flow import Flow, Write
from visualizer.referee.move import AXES, Move, side_towards
from visualizer.referee.roots import Root
from visualizer.referee.solids import OPPOSITE, OUTWARD, SIDES, Side
from visualizer.referee.twins import headers_of
from visualizer.usercode.game.process import GameProcess
from visualizer.usercode.game.protocol import GameReply, Route
from visualizer.usercode.game.script import Game

_LOOPS, _TESTS = ("for", "while"), ("if", "elif", "else:")


class WayIn(NamedTuple):
    """The frame in which the player went into a thing."""

    reply: GameReply
    move: Move
    thing: Thing
    side: Side
    step: Write | None
    until: int | None = None
    """The first of its lines that comes too late, as the other axis has then been dealt with."""

    def ran(self, file: str, first: int = 0) -> set[int]:
        return {each.number for each in self.reply.lines[first : self.until] if each.file == file}

    @property
    def box_on_screen(self) -> Box:
        return self.thing.box.moved(self.reply.scroll)

    @property
    def tested_pairs(self) -> set[tuple[Box, Box]]:
        """Each in both orders."""
        return {pair for t in self.reply.tests for pair in ((t.one, t.other), (t.other, t.one))}

    @property
    def solid(self) -> Phrase:
        return phrase("the {name} at {at}", name=name_of(self.thing.kind), at=self.thing.box.origin)


class _SoundStop(NamedTuple):
    flow: Flow | None
    with_it: Counter[str]
    without_it: Counter[str]
    """How often each line runs in that frame, with the solid and without."""


@dataclass
class MissedTests:
    game: Game
    process: GameProcess
    """One that can follow values."""
    stops: Mapping[tuple[Side, str], tuple[Route, Route]]
    is_top_down: bool
    _seen: dict[Route, _SoundStop] = field(default_factory=dict)

    def root_of(self, way: WayIn) -> Root | None:
        if _is_between_the_tests(way):  # Either axis would do, so always take the same.
            way = way._replace(side=side_towards(1, way.move.moved.y))
        along, holder = (way.side, OPPOSITE[way.side]), way.thing.kind.holder
        # Under gravity, the floor's push runs whatever else is going wrong.
        others = SIDES if self.is_top_down else ()
        for side in (s for s in dict.fromkeys((*along, *others)) if (s, holder) in self.stops):
            stop = self._stop(*self.stops[side, holder])
            if response := _response_in(stop, side):
                root = self._why_not(way, *response, side)
            else:
                root = self._guard_of(way, stop) if side in along else None
            if root:
                return root._replace(via=way.step)
        return None

    def _stop(self, stopped: Route, gone: Route) -> _SoundStop:
        if stopped not in self._seen:
            since, play = max(len(stopped) - 2, 0), self.process.play
            self._seen[stopped] = _SoundStop(None, Counter(), Counter())
            with suppress(InputError):
                one, other = (Counter(play(r, since, covered=1).covered) for r in (stopped, gone))
                flow = play(stopped, since, followed=len(stopped) - since).flow
                self._seen[stopped] = _SoundStop(flow, one, other)
        return self._seen[stopped]

    def _guard_of(self, way: WayIn, stop: _SoundStop) -> Root | None:
        """A game that looks ahead stops the player by leaving its step out."""
        step = way.step
        if step is None or (stop.without_it - stop.with_it)[f"{step.file}:{step.line}"] == 0:
            return None
        guards = (at for at in self._headers(step) if stop.with_it[f"{step.file}:{at}"])
        deed = phrase("holds it back elsewhere, but lets it go into {solid}", solid=way.solid)
        return next((Root(step.file, at, deed, is_missed=True) for at in guards), None)

    def _why_not(self, way: WayIn, response: Write, is_a_push: bool, side: Side) -> Root | None:
        """That response was to a step towards `side`."""
        file, line, step, flow = response.file, response.line, way.step, way.reply.flow
        is_along, lines = side in (way.side, OPPOSITE[way.side]), self.game.lines_in(file)
        ran = way.ran(file, (step.step or 0) if step and is_a_push else 0)
        across = flow.track(int(way.side in SIDES[:2]), math.inf) if flow and is_along else ()
        is_for_another = any((each.file, each.line) == (file, line) for each in across)

        def missed(at: int, words: str, mistake: str = "") -> Root:
            deed = phrase(words, solid=way.solid, line=line)
            return Root(file, at, deed, mistake, is_missed=True)

        def kind_of(number: int) -> str:
            return lines[number - 1].split()[0]

        if is_a_push and line in ran and not is_for_another and kind_of(line) not in _TESTS:
            return missed(line, "runs, but leaves it in {solid}")
        headers = [number for number in self._headers(response) if number in ran]
        if not (headers and is_along):
            words = "moves it into {solid}, and no test follows in that frame"
            deed = phrase(words, solid=way.solid)
            is_untested = is_along and is_a_push and way.until is None
            return Root(step.file, step.line, deed) if step and is_untested else None
        if _is_between_the_tests(way):
            words = "tests each axis from where it began, and so misses the corner of {solid}"
            return missed(headers[0], words, "corner")
        if (loops := [at for at in headers if kind_of(at) in _LOOPS]) and _is_passed_over(way):
            return missed(loops[0], "has other solids tested, but never {solid}", "untested-solid")
        if side == way.side:
            words = "does not lead to line {line}, which stops it at other solids"
            return missed(headers[0], words)
        # The tests that are nearest to a push for the other way are right to pass it over.
        tests = [*takewhile(lambda at: kind_of(at) in _TESTS, headers)] or headers[:1]
        words = "leads to a push from the other side, in line {line}, but none here"
        return missed(tests[-1], words)

    def _headers(self, write: Write) -> list[int]:
        return [*headers_of(write.file, self.game.lines_in(write.file), write.line)]


def _response_in(stop: _SoundStop, side: Side) -> tuple[Write, bool] | None:
    """The first write that the solid causes and that takes a step back. True if it is a push."""
    if (flow := stop.flow) is None:
        return None
    axis, caused = int(side in SIDES[2:]), stop.with_it - stop.without_it
    track = {*map(id, flow.track(axis, math.inf))}
    shares = flow.shares({flow.ends[axis] or 0: 1}, with_replaced=True)
    for index in sorted(index for index in shares if index >= flow.first and index in flow.writes):
        write = flow.writes[index]
        by = 0 if write.old is None else (write.value - write.old) * shares[index]
        if by * OUTWARD[side][axis] < 0 and caused[f"{write.file}:{write.line}"]:
            return write, id(write) in track
    return None


def _is_passed_over(way: WayIn) -> bool:
    """Whether a box that reaches into the thing is tested against others, and never against it."""
    box, pairs = way.box_on_screen, way.tested_pairs
    probes = {own for own, other in pairs if own.size == way.move.end.size and own.overlap(box)}
    return bool(probes) and all((own, box) not in pairs for own in probes)


def _is_between_the_tests(way: WayIn) -> bool:
    """Whether the thing is tested, and neither step alone would have reached it."""
    start, solid, moved = way.move.start, way.thing.box, way.move.moved
    probes = [own for own, other in way.tested_pairs if other == way.box_on_screen]
    is_a_corner = not any(start.moved(AXES[axis] * moved[axis]).overlap(solid) for axis in (0, 1))
    return is_a_corner and bool(probes) and not any(map(way.box_on_screen.overlap, probes))
