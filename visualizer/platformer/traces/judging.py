"""Putting each logged tick before the referee, and finding the phase behind each fault."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

import msgspec

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import phrase
from visualizer.platformer.traces.lines import Heading, Lines, Trajectory, trajectories_in
from visualizer.platformer.traces.roles import BoxRoles
from visualizer.platformer.traces.scenery import LEDGE, Scenery
from visualizer.platformer.traces.shortcut import Shortcut
from visualizer.referee.blame import FrameTimes, deciding_change, deed_of
from visualizer.referee.clearance import TOUCHING_PX
from visualizer.referee.enclosure import Flood, escape_of, is_at_large
from visualizer.referee.faults import ERROR, INSIDE, Cause, Fault
from visualizer.referee.judge import UNSEEN, judge
from visualizer.referee.move import AXES, Move, Watch
from visualizer.referee.overlaps import Rests, deepest
from visualizer.referee.solids import ListedSolids, Owner, Solid, Solids

# Under this share of a long wish, with nothing ahead, the wish was a speed per second.
_PER_SECOND_SHARE, _PER_SECOND_FROM_PX = 0.1, 10
# A solid that seems to move more than this many times its own size was put somewhere else.
_FURTHEST_MOVE = 2
_FIRST_IN_FULL, _ONE_IN_FULL_OF = 300, 97


class Memory(NamedTuple):
    """After one tick."""

    tick: int = -2
    boxes: Mapping[str, Box] = {}
    watches: Mapping[str, Watch] = {}
    speed_per_second: float | None = None
    """A wish that looked like one. From then on, wishes are not believed."""
    trusts_wishes: bool = False
    frames: FrameTimes = FrameTimes()


class LogJudge:
    """It also judges boxes that are not yet known for bodies, in case they prove to be."""

    def __init__(self, heading: Heading, source_lines: Callable[[str], Sequence[str]]) -> None:
        self._heading, self.roles, self._source_lines = heading, BoxRoles(heading), source_lines
        self._rests = defaultdict[str, Rests](Rests)
        self._shortcut: Shortcut | None = None
        self._ticks_seen = 0
        self._homes: dict[str, tuple[Scenery, Callable[[], Box | None]]] = {}
        """For each body: the fence, if any, round where it first was in the present scenery."""
        self._pushing_phases: set[str] = set()
        """Those that have been seen to put a body back out of a solid."""

    def insets(self) -> dict[str, Vec]:
        return {name: rests.inset for name, rests in self._rests.items() if any(rests.inset)}

    def counts(self, fault: Fault) -> bool:
        """By all that is known now, which may be more than was known in its tick."""
        rests = self._rests.get(fault.body)
        if fault.kind == INSIDE.name and rests and fault.size <= max(rests.inset) + 0.05:
            return False
        return self.roles.of(fault.body) == "body" and not fault.is_respawn

    def faults_in(
        self, lines: Lines, scenery: Scenery, memory: Memory
    ) -> tuple[list[Fault], Memory]:
        tick, follows = lines[0].tick, lines[0].tick == memory.tick + 1
        for line in lines:
            if line.dt:
                memory = memory._replace(frames=memory.frames.then(line.dt))
                break
        if not follows:
            memory = memory._replace(boxes={}, watches={})
        elif plain := self._passed_quickly(lines, scenery, memory):
            return [], Memory(tick, plain[0], plain[1], *memory[3:])
        everything = trajectories_in(lines, memory.boxes, self._heading)
        # A game may log the tile that it is testing.
        things = {name: way for name, way in everything.items() if _is_a_thing(way.end, scenery)}
        records = {name: self.roles.meet(name, tick) for name in things}
        around, faults, after = ListedSolids(self._solids(things), scenery.solids), [], {}
        inset = scenery.inset
        for name, trajectory in things.items():
            record, around.body = records[name], name
            if not record.may_be_a_body(trajectory):
                continue
            if record.is_hinted:
                self.roles.weigh(name, things, around)
            memory = _doubting(memory, trajectory, around)
            found, after[name] = self._judged(name, trajectory, lines, inset, around, memory)
            found += self._escapes(name, Move(trajectory.start, trajectory.end, None), scenery)
            for fault in map(record.weighed, found):
                faults.append(fault.blamed(name, self._cause_of(fault, trajectory, lines, memory)))
        boxes = {name: trajectory.end for name, trajectory in everything.items()}
        faults += self._lost_in(lines)
        return faults, memory._replace(tick=tick, boxes=boxes, watches=after)

    def _judged(
        self, name: str, way: Trajectory, lines: Lines, inset: Vec, around: Solids, memory: Memory
    ) -> tuple[list[Fault], Watch]:
        is_whole = name in memory.boxes or len(way.changes) > 1
        wish = way.wish if is_whole and memory.speed_per_second is None else None
        move = self._move_of(way, wish, lines, inset, around)
        self._rests[name].watch(move.end, way.moved, wish, around.near(move.end))
        found, watch = judge(move, memory.watches.get(name, UNSEEN), around)
        return found, watch if is_whole else msgspec.structs.replace(watch, moved=None)

    def _escapes(self, name: str, move: Move, scenery: Scenery) -> list[Fault]:
        find_fence = self._fence_finder(name, move.start, scenery)
        fence = scenery.bounds and is_at_large(move, scenery.bounds) and find_fence()
        return [escape_of(move, fence)] if fence else []

    def _fence_finder(self, name: str, start: Box, scenery: Scenery) -> Callable[[], Box | None]:
        if name not in self._homes or self._homes[name][0] is not scenery:
            self._homes[name] = scenery, cache(partial(_fence_round, start, scenery))
        return self._homes[name][1]

    def _passed_quickly(
        self, lines: Lines, scenery: Scenery, memory: Memory
    ) -> tuple[dict[str, Box], dict[str, Watch]] | None:
        """Some plain ticks are judged in full too, as they show how the game usually behaves."""
        self._ticks_seen += 1
        if self._ticks_seen < _FIRST_IN_FULL or self._ticks_seen % _ONE_IN_FULL_OF == 0:
            return None
        if self._shortcut is None or self._shortcut.scenery is not scenery:
            self._shortcut = Shortcut(scenery, self.roles.records)
        scale = self._heading.seconds_in(lines) if memory.trusts_wishes else None
        plain = self._shortcut.passes(lines, memory.boxes, memory.watches, scale)
        # A move through the empty space outside a closed level is plain, and is an escape.
        for name, end in plain[0].items() if plain else ():
            is_outside = scenery.bounds and not end.touches(scenery.bounds)
            if is_outside and self._fence_finder(name, memory.boxes[name], scenery)():
                return None
        return plain

    def _move_of(
        self, way: Trajectory, wish: Vec | None, lines: Lines, inset: Vec, around: Solids
    ) -> Move:
        moves = [change for change in way.changes if any(change.moved)]
        if len(moves) < 2:
            return Move(way.start, way.end, wish, ZERO, None, True, inset, (), False)
        was, last, phase = moves[-2].box, moves[-1], lines[moves[-1].step].phase
        is_by_collision = phase in self._pushing_phases
        if not is_by_collision and last.moved.length < min(was.size) / 2:
            before, after = (deepest(box, around.near(box))[0] for box in (was, last.box))
            if before > TOUCHING_PX >= after:
                self._pushing_phases.add(phase)
        tried = [change.box for change in moves]
        return Move(way.start, way.end, wish, ZERO, None, True, inset, tried, is_by_collision)

    def _cause_of(
        self, fault: Fault, trajectory: Trajectory, lines: Lines, memory: Memory
    ) -> Cause:
        change, deed = deciding_change(fault, trajectory.changes)
        line, why = lines[change.step], deed_of(fault, change, deed, _doer(lines, change.step))
        cause = Cause(line.phase, why, change.step, condition=memory.frames.long_one())
        if line.source is None:
            return cause
        file, number = line.source
        code = "".join(self._source_lines(file)[number - 1 : number]).strip()
        return msgspec.structs.replace(cause, file=file, line=number, code=code or line.phase)

    def _solids(self, trajectories: Mapping[str, Trajectory]) -> Iterator[tuple[str, Solid]]:
        if len(trajectories) < 2:
            return
        for index, (name, trajectory) in enumerate(trajectories.items()):
            if (role := self.roles.of(name)) != "none":
                box, moved = trajectory.end, trajectory.moved
                moved = moved if moved.length <= _FURTHEST_MOVE * max(box.size) else ZERO
                tile, is_firm = LEDGE if role == "one-way" else None, role in ("solid", "one-way")
                yield name, Solid(box, Owner("logged", index), tile, (0, 0), moved, is_firm)

    def _lost_in(self, lines: Lines) -> Iterable[Fault]:
        faults: dict[str, Fault] = {}
        for step, line in enumerate(lines):
            for name, shown in line.lost.items():
                record = self.roles.meet(name, line.tick)
                record.withheld.add(ERROR.name)
                fault = ERROR.fault(phrase("is at {box}, which is no place", box=shown))
                why = phrase("{doer} logged it there", doer=_doer(lines, step))
                if record.role == "body" or record.is_hinted:
                    faults.setdefault(name, fault.blamed(name, Cause(line.phase, why, step)))
        return faults.values()


def _fence_round(body: Box, scenery: Scenery) -> Box | None:
    """A slope's cell is not all solid, and so closes nothing."""
    bounds = scenery.bounds or body
    walls = [each.box for each in scenery.solids.near(bounds) if each.is_wall and not each.slope]
    return Flood(walls, bounds, body).fence


def _is_a_thing(box: Box, scenery: Scenery) -> bool:
    return box[2] > 0 and box[3] > 0 and box not in scenery.known_boxes


def _doer(lines: Lines, step: int) -> str:
    if source := lines[step].source:
        return f"line {source[1]} of {source[0]}"
    return f"the phase {lines[step].phase}" if lines[step].phase else f"line {step + 1} of the tick"


def _doubting(memory: Memory, trajectory: Trajectory, around: Solids) -> Memory:
    if memory.trusts_wishes or memory.speed_per_second is not None or trajectory.wish is None:
        return memory
    for axis, (wished, moved) in enumerate(zip(trajectory.wish, trajectory.moved, strict=True)):
        if abs(wished) >= 1 and abs(moved - wished) < 0.5 * abs(wished):
            return memory._replace(trusts_wishes=True)
        if abs(wished) >= _PER_SECOND_FROM_PX and 0 < moved / wished < _PER_SECOND_SHARE:
            ahead = trajectory.end.moved(AXES[axis] * math.copysign(2, wished))
            if all(s.depth(ahead) <= 0 for s in around.near(ahead)):
                return memory._replace(speed_per_second=abs(wished))
    return memory
