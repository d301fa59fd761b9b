"""Putting each logged tick before the referee, and finding the phase behind each fault."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from visualizer.core.geometry import ZERO, Box
from visualizer.core.phrases import phrase
from visualizer.referee.blame import blame, deed_of
from visualizer.referee.fault import Cause, Fault
from visualizer.referee.judge import UNSEEN, judge
from visualizer.referee.kinds import ERROR
from visualizer.referee.move import AXES, Move, Watch
from visualizer.runs.logged.courses import Course, courses_in
from visualizer.runs.logged.heading import Heading
from visualizer.runs.logged.lines import Line
from visualizer.runs.logged.roles import Roles
from visualizer.solids.shapes import Tile
from visualizer.solids.solid import ListedSolids, Owner, Solid, Solids

# Under this share of a long wish, with nothing ahead, the wish was a speed per second.
_PER_SECOND_SHARE, _PER_SECOND_FROM_PX = 0.1, 10
# A solid that seems to move more than this many times its own size was put somewhere else.
_FURTHEST_MOVE = 2
_TILES = {"one-way": Tile(solid=True, one_way="top")}


class Memory(NamedTuple):
    """After one tick."""

    tick: int = -2
    boxes: Mapping[str, Box] = {}
    watches: Mapping[str, Watch] = {}
    speed_per_second: float | None = None
    """A wish that looked like one. From then on, wishes are not believed."""
    trusts_wishes: bool = False


class LogJudge:
    """It also judges boxes that are not yet known for bodies, in case they prove to be."""

    def __init__(self, heading: Heading) -> None:
        self._heading, self.roles = heading, Roles(heading)
        roles = heading.scenery_roles
        self.scenery = {name: box for name, box in heading.scenery.items() if roles[name] != "none"}
        self._scenery_boxes = frozenset(self.scenery.values())
        self._fixed = ListedSolids(
            (name, Solid(box, Owner("tilemap", index), _TILES.get(roles[name])))
            for index, (name, box) in enumerate(self.scenery.items())
        )

    def faults_in(self, lines: Sequence[Line], memory: Memory) -> tuple[list[Fault], Memory]:
        tick = lines[0].tick
        before, watches = memory[1:3] if tick == memory.tick + 1 else ({}, {})
        courses = courses_in(lines, before, self._heading)
        boxes = {name: course.end for name, course in courses.items()}
        # A game may log the tile that it is testing.
        courses = {name: course for name, course in courses.items() if self._is_a_thing(course.end)}
        records = {name: self.roles.meet(name, tick) for name in courses}
        around, faults, after = ListedSolids(self._solids(courses), self._fixed), [], {}
        for name, course in courses.items():
            record, around.body = records[name], name
            record.is_alive = record.is_alive or course.is_lively
            record.has_wished = record.has_wished or course.wish is not None
            if record.role != "body" and not (record.is_hinted and record.is_alive):
                continue
            if record.is_hinted:
                self.roles.weigh(name, courses, around)
            memory = _doubting(memory, course, around)
            is_whole = name in before or len(course.changes) > 1
            wish = course.wish if is_whole and memory.speed_per_second is None else None
            move = Move(course.start, course.end, wish, is_logged=True)
            found, watch = judge(move, watches.get(name, UNSEEN), around)
            after[name] = watch if is_whole else msgspec.structs.replace(watch, moved=None)
            for fault in found:
                if fault.is_serious and (record.is_hinted or not record.is_alive):
                    record.withheld.add(fault.kind)
                fault = (
                    fault if record.is_alive else msgspec.structs.replace(fault, is_serious=False)
                )
                change, deed = blame(fault, course.changes)
                why = deed_of(fault, change, deed, _doer(lines, change.step))
                faults.append(fault.blamed(name, Cause(lines[change.step].phase, why, change.step)))
        faults += self._lost_in(lines)
        return faults, Memory(tick, boxes, after, *memory[3:])

    def _is_a_thing(self, box: Box) -> bool:
        return box[2] > 0 and box[3] > 0 and box not in self._scenery_boxes

    def _solids(self, courses: Mapping[str, Course]) -> Iterator[tuple[str, Solid]]:
        for index, (name, course) in enumerate(courses.items() if len(courses) > 1 else ()):
            if (role := self.roles.of(name)) != "none":
                box, moved = course.end, course.moved
                moved = moved if moved.length <= _FURTHEST_MOVE * max(box.size) else ZERO
                owner, is_firm = Owner("object", index), role in ("solid", "one-way")
                yield name, Solid(box, owner, _TILES.get(role), movement=moved, is_firm=is_firm)

    def _lost_in(self, lines: Sequence[Line]) -> Iterable[Fault]:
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


def _doer(lines: Sequence[Line], step: int) -> str:
    return f"the phase {lines[step].phase}" if lines[step].phase else f"line {step + 1} of the tick"


def _doubting(memory: Memory, course: Course, around: Solids) -> Memory:
    if memory.trusts_wishes or memory.speed_per_second is not None or course.wish is None:
        return memory
    for axis, (wished, moved) in enumerate(zip(course.wish, course.moved, strict=True)):
        if abs(wished) >= 1 and abs(moved - wished) < 0.5 * abs(wished):
            return memory._replace(trusts_wishes=True)
        if abs(wished) >= _PER_SECOND_FROM_PX and 0 < moved / wished < _PER_SECOND_SHARE:
            ahead = course.end.moved(AXES[axis] * math.copysign(2, wished))
            if all(s.depth(ahead) <= 0 for s in around.near(ahead)):
                return memory._replace(speed_per_second=abs(wished))
    return memory
