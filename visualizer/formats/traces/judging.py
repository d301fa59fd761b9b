"""Putting each logged tick before the referee, and finding the phase behind each fault."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import number, pair
from visualizer.formats.traces.heading import Heading, Role
from visualizer.formats.traces.lines import Line, displacement, upright, velocities_in
from visualizer.formats.traces.surroundings import LoggedSurroundings, Scenery
from visualizer.scenes.model.clearance import depth_inside
from visualizer.scenes.model.sides import OUTWARD
from visualizer.scenes.model.world import Fault, Obstacle, Watch
from visualizer.scenes.referee.judge import UNSEEN, judge
from visualizer.scenes.referee.move import AXES, Finding, Move, Surroundings
from visualizer.scenes.referee.overlaps import INSIDE_FROM_PX

# Under this share of a long wish, with nothing ahead, the wish was a speed per second.
_PER_SECOND_SHARE, _PER_SECOND_FROM_PX = 0.1, 10


class Change(NamedTuple):
    """What one line did to one box."""

    step: int
    box: Box
    moved: Vec
    has_grown: bool


class Course(NamedTuple):
    """One box through one tick."""

    changes: list[Change]
    moved: Vec
    wish: Vec | None

    @property
    def end(self) -> Box:
        return self.changes[-1].box

    @property
    def start(self) -> Box:
        """At the size that it ends with."""
        return self.end.moved(-self.moved)

    @property
    def is_lively(self) -> bool:
        return self.wish is not None or any(c.has_grown or any(c.moved) for c in self.changes)


class Seen(NamedTuple):
    box: Box
    watch: Watch = UNSEEN
    is_alive: bool = False
    """Whether it has ever changed or had a wish. If not, it may be a door or a coin."""


class Memory(NamedTuple):
    """After one tick."""

    tick: int = -2
    boxes: Mapping[str, Seen] = {}
    speed_per_second: float | None = None
    """A wish that looked like one. From then on, wishes are not believed."""
    trusts_wishes: bool = False


class TracedFault(Struct, frozen=True):
    body: str
    step: int
    fault: Fault


class Ruling(NamedTuple):
    faults: list[TracedFault]
    alerts: dict[int, str]
    """By step: the game's own, and boxes that move further than their own size unasked."""
    memory: Memory


def courses_in(
    lines: Sequence[Line], before: Mapping[str, Box], heading: Heading
) -> dict[str, Course]:
    changes: dict[str, list[Change]] = {}
    for step, line in enumerate(lines):
        for name, four in line.boxes.items():
            box, own = upright(four), changes.setdefault(name, [])
            was = own[-1].box if own else before.get(name, box)
            has_grown = box[2] > was[2] or box[3] > was[3]
            own.append(Change(step, box, displacement(was, box), has_grown))
    velocities, courses = velocities_in(lines), {}
    for name, own in changes.items():
        moved = own[0].moved
        for change in own[1:]:
            moved += change.moved
        wish = heading.step_of(velocities[name], lines) if name in velocities else None
        courses[name] = Course(own, moved, wish)
    return courses


class TraceJudge:
    def __init__(self, heading: Heading) -> None:
        self._heading, self.scenery = heading, Scenery(heading)

    def rule_on(self, lines: Sequence[Line], memory: Memory) -> Ruling:
        before = memory.boxes if lines[0].tick == memory.tick + 1 else {}
        courses = courses_in(
            lines, {name: seen.box for name, seen in before.items()}, self._heading
        )
        roles = {name: self._role(name, course) for name, course in courses.items()}
        present = [(n, roles[n], c.end, c.moved) for n, c in courses.items() if roles[n] != "none"]
        around = LoggedSurroundings(self.scenery, present)
        alerts = {
            step: str(line.note or line.phase or "alert")
            for step, line in enumerate(lines)
            if line.alert
        }
        faults, after = [], {}
        for name, course in courses.items():
            seen, around.body = before.get(name) or Seen(course.end), name
            memory = self._doubting(memory, course, around)
            is_whole = name in before or len(course.changes) > 1
            wish = course.wish if is_whole and memory.speed_per_second is None else None
            for step, words in _leaps(name, course, wish, seen.watch):
                alerts.setdefault(step, words)
            is_alive = seen.is_alive or course.is_lively
            watch = UNSEEN
            if roles[name] == "body":
                move = Move(course.start, course.end, wish, is_logged=True)
                found, watch = judge(move, seen.watch, around)
                watch = watch if is_whole else msgspec.structs.replace(watch, moved=None)
                faults += [_traced(name, each, course, lines, is_alive) for each in found]
            after[name] = Seen(course.end, watch, is_alive)
        after_all = memory._replace(tick=lines[0].tick, boxes=after)
        return Ruling(faults, dict(sorted(alerts.items())), after_all)

    def _role(self, name: str, course: Course) -> Role:
        role, box = self._heading.role_of(name), course.end
        if box[2] <= 0 or box[3] <= 0 or box in self.scenery.boxes:
            return "none"  # A game may log the tile that it is testing.
        return role

    def _doubting(self, memory: Memory, course: Course, around: Surroundings) -> Memory:
        if memory.trusts_wishes or memory.speed_per_second is not None or course.wish is None:
            return memory
        for axis, (wished, moved) in enumerate(zip(course.wish, course.moved, strict=True)):
            if abs(wished) >= 1 and abs(moved - wished) < 0.5 * abs(wished):
                return memory._replace(trusts_wishes=True)
            if abs(wished) >= _PER_SECOND_FROM_PX and 0 < moved / wished < _PER_SECOND_SHARE:
                ahead = course.end.moved(AXES[axis] * math.copysign(2, wished))
                if all(depth_inside(ahead, s.obstacle) <= 0 for s in around.solids_in(ahead)):
                    return memory._replace(speed_per_second=abs(wished))
        return memory


def _leaps(name: str, course: Course, wish: Vec | None, watch: Watch) -> Iterator[tuple[int, str]]:
    for step, box, moved, _ in course.changes:
        if max(abs(moved[0]), abs(moved[1])) > max(box[2], box[3]):
            span = Box.enclosing((ZERO, wish or ZERO, -(wish or ZERO), watch.moved or ZERO))
            if (moved - span.nearest(moved)).length > min(box.size) / 2:
                yield step, f"{name} leaps {pair(moved, 1)}"


def _traced(
    name: str, finding: Finding, course: Course, lines: Sequence[Line], is_alive: bool
) -> TracedFault:
    change, deed = _culprit(finding, course)
    phase = lines[change.step].phase
    doer = f"the phase {phase}" if phase else f"line {change.step + 1} of the tick"
    sentence = f"{name} {finding.words}: {deed.format(doer=doer)}."
    facts = finding.obstacle, finding.is_serious and is_alive, finding.size
    return TracedFault(name, change.step, Fault(finding.kind, phase, sentence, *facts))


def _culprit(finding: Finding, course: Course) -> tuple[Change, str]:
    """The line that did it, and what it did."""
    changes, solid = course.changes, finding.obstacle
    if finding.kind in ("inside", "crush") and solid:
        return _entry_into(solid, changes)
    way = OUTWARD[finding.side] if finding.side else course.moved
    if finding.kind in ("snag", "gap", "floating"):
        back = min(changes, key=lambda change: change.moved.dot(way))
        if back.moved.dot(way) < 0:
            return back, f"{{doer}} moved it back by {number(-back.moved.dot(way))} px"
        return changes[-1], "{doer} left it there"
    furthest = max(reversed(changes), key=lambda change: change.moved.dot(way))
    return furthest, f"{{doer}} moved it {pair(furthest.moved)}"


def _entry_into(solid: Obstacle, changes: list[Change]) -> tuple[Change, str]:
    def is_in(box: Box) -> bool:
        return depth_inside(box, solid) > INSIDE_FROM_PX

    inside = list(itertools.takewhile(lambda change: is_in(change.box), reversed(changes)))
    first = inside[-1] if inside else changes[-1]
    if not is_in(first.box.moved(-first.moved)):
        return first, "{doer} moved it in, and no later phase moved it out"
    grown = next((change for change in reversed(inside) if change.has_grown), None)
    if grown:
        return grown, f"{{doer}} grew its box to {pair(grown.box.size)}, which reaches into it"
    return changes[-1], "it began the tick inside, and {doer} left it so"
