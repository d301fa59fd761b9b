"""Putting each logged tick before the referee, and finding the phase behind each fault."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import phrase
from visualizer.platformer.traces.lines import Heading, LogLine, Trajectory, trajectories_in
from visualizer.platformer.traces.roles import BoxRoles
from visualizer.platformer.traces.scenery import LEDGE, Scenery
from visualizer.platformer.traces.shortcut import Shortcut
from visualizer.referee.blame import FrameTimes, deciding_change, deed_of
from visualizer.referee.clearance import TOUCHING_PX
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
        self._pushing_phases: set[str] = set()
        """Those that have been seen to put a body back out of a solid."""

    def insets(self) -> dict[str, Vec]:
        return {name: rests.inset for name, rests in self._rests.items() if any(rests.inset)}

    def counts(self, fault: Fault) -> bool:
        """By all that is known now, which may be more than was known in its tick."""
        if (
            fault.kind == INSIDE.name
            and fault.body in self._rests
            and fault.size <= max(self._rests[fault.body].inset) + 0.05
        ):
            return False
        return self.roles.of(fault.body) == "body" and not fault.is_respawn

    def faults_in(
        self, lines: Sequence[LogLine], scenery: Scenery, memory: Memory
    ) -> tuple[list[Fault], Memory]:
        tick = lines[0].tick
        before, watches = memory[1:3] if tick == memory.tick + 1 else ({}, {})
        for line in lines:
            if line.dt:
                memory = memory._replace(frames=memory.frames.then(line.dt))
                break
        if tick == memory.tick + 1 and (plain := self._passed_quickly(lines, scenery, memory)):
            return [], Memory(tick, plain[0], plain[1], *memory[3:])
        trajectories = trajectories_in(lines, before, self._heading)
        boxes = {name: trajectory.end for name, trajectory in trajectories.items()}
        # A game may log the tile that it is testing.
        trajectories = {
            name: trajectory
            for name, trajectory in trajectories.items()
            if _is_a_thing(trajectory.end, scenery)
        }
        records = {name: self.roles.meet(name, tick) for name in trajectories}
        around, faults, after = ListedSolids(self._solids(trajectories), scenery.solids), [], {}
        for name, trajectory in trajectories.items():
            record, around.body = records[name], name
            record.is_alive = record.is_alive or trajectory.is_lively
            record.has_wished = record.has_wished or trajectory.wish is not None
            if record.role != "body" and not (record.is_hinted and record.is_alive):
                continue
            if record.is_hinted:
                self.roles.weigh(name, trajectories, around)
            memory = _doubting(memory, trajectory, around)
            is_whole = name in before or len(trajectory.changes) > 1
            wish = trajectory.wish if is_whole and memory.speed_per_second is None else None
            move = self._move_of(trajectory, wish, lines, scenery.inset, around)
            self._rests[name].watch(move.end, trajectory.moved, wish, around.near(move.end))
            found, watch = judge(move, watches.get(name, UNSEEN), around)
            after[name] = watch if is_whole else msgspec.structs.replace(watch, moved=None)
            for fault in found:
                if fault.is_serious and (record.is_hinted or not record.is_alive):
                    record.withheld.add(fault.kind)
                fault = (
                    fault if record.is_alive else msgspec.structs.replace(fault, is_serious=False)
                )
                faults.append(fault.blamed(name, self._cause_of(fault, trajectory, lines, memory)))
        faults += self._lost_in(lines)
        return faults, memory._replace(tick=tick, boxes=boxes, watches=after)

    def _passed_quickly(
        self, lines: Sequence[LogLine], scenery: Scenery, memory: Memory
    ) -> tuple[dict[str, Box], dict[str, Watch]] | None:
        """Some plain ticks are judged in full too, as they show how the game usually behaves."""
        self._ticks_seen += 1
        if self._ticks_seen < _FIRST_IN_FULL or self._ticks_seen % _ONE_IN_FULL_OF == 0:
            return None
        if self._shortcut is None or self._shortcut.scenery is not scenery:
            self._shortcut = Shortcut(scenery, self.roles.records)
        scale = self._heading.seconds_in(lines) if memory.trusts_wishes else None
        return self._shortcut.passes(lines, memory.boxes, memory.watches, scale)

    def _move_of(
        self,
        trajectory: Trajectory,
        wish: Vec | None,
        lines: Sequence[LogLine],
        inset: Vec,
        around: Solids,
    ) -> Move:
        moves, is_by_collision = (
            [change for change in trajectory.changes if any(change.moved)],
            False,
        )
        if len(moves) > 1:
            last, phase = moves[-1], lines[moves[-1].step].phase
            is_by_collision, was = phase in self._pushing_phases, moves[-2].box
            if not is_by_collision and last.moved.length < min(was.size) / 2:
                depths = [deepest(box, around.near(box))[0] for box in (was, last.box)]
                self._pushing_phases |= {phase} if depths[0] > TOUCHING_PX >= depths[1] else set()
        tried = [change.box for change in moves] if len(moves) > 1 else ()
        return Move(
            trajectory.start, trajectory.end, wish, ZERO, None, True, inset, tried, is_by_collision
        )

    def _cause_of(
        self, fault: Fault, trajectory: Trajectory, lines: Sequence[LogLine], memory: Memory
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
        for index, (name, trajectory) in enumerate(
            trajectories.items() if len(trajectories) > 1 else ()
        ):
            if (role := self.roles.of(name)) != "none":
                box, moved = trajectory.end, trajectory.moved
                moved = moved if moved.length <= _FURTHEST_MOVE * max(box.size) else ZERO
                owner, is_firm = Owner("logged", index), role in ("solid", "one-way")
                yield (
                    name,
                    Solid(
                        box,
                        owner,
                        LEDGE if role == "one-way" else None,
                        movement=moved,
                        is_firm=is_firm,
                    ),
                )

    def _lost_in(self, lines: Sequence[LogLine]) -> Iterable[Fault]:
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


def _is_a_thing(box: Box, scenery: Scenery) -> bool:
    return box[2] > 0 and box[3] > 0 and box not in scenery.known_boxes


def _doer(lines: Sequence[LogLine], step: int) -> str:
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
