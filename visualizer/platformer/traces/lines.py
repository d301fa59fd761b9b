"""What a game logs: its heading, its lines, and each box's way through a tick."""

import fnmatch
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from visualizer.core import limits
from visualizer.core.geometry import Box, Vec, clamp
from visualizer.core.text import pair
from visualizer.referee.blame import Change
from visualizer.referee.faults import Fault

Number = Annotated[float, Meta(ge=limits.COORDINATE.low, le=limits.COORDINATE.high)]
Four = tuple[Number, Number, Number, Number]


_DEEPEST_STATE = 3
Role = Literal["body", "solid", "one-way", "prop", "none"]
"""A prop may stop a body, but is not sure to, and is not judged itself."""
DERIVED = ("state", "lost", "source")
"""The fields of a line that we fill in, and that are neither read nor printed as they stand."""


class LogLine(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """What a game logs after one phase of a tick."""

    tick: Annotated[int, Meta(ge=0, le=int(limits.TRACE_TICK.high))]
    phase: str = ""
    boxes: dict[str, Four] = {}
    points: dict[str, tuple[Number, Number]] = {}
    vectors: dict[str, Four] = {}
    note: str = ""
    alert: bool = False
    camera_offset: tuple[Number, Number] | None = None
    dt: float | None = None
    source: tuple[str, int] | None = None
    """The file and the line of the game's that logged it."""
    state: dict[str, Any] = {}
    """The game's own keys."""
    lost: dict[str, str] = {}
    """The boxes that are at no place, such as NaN, each as it was logged."""


Lines = Sequence[LogLine]
"""Of one tick."""


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) <= limits.COORDINATE.high


def in_the_world(line: LogLine, camera: Vec) -> LogLine:
    """A line that was logged in screen coordinates."""
    if not any(camera):
        return line

    def shifted(named: Mapping[str, Any]) -> dict[str, Any]:
        return {name: (at[0] + camera.x, at[1] + camera.y, *at[2:]) for name, at in named.items()}

    places = {name: shifted(getattr(line, name)) for name in ("boxes", "points", "vectors")}
    return msgspec.structs.replace(line, **places)


def state_in(lines: Lines) -> dict[str, Any]:
    """As it stands after them. Nested keys are named like `hero.on_ground`."""
    return {key: to for line in lines for key, to in _flattened(line.state, "", _DEEPEST_STATE)}


def _flattened(table: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, list) and len(value) == 2 and all(map(is_number, value)):
            value = dict(zip("xy", value, strict=True))
        if isinstance(value, dict) and depth:
            yield from _flattened(value, f"{prefix}{key}.", depth - 1)
        else:
            yield prefix + key, value


def upright(box: Four) -> Box:
    """Even if a game's width or height is negative."""
    return Box.enclosing(Box(*box).corners) if min(box[2:]) < 0 else Box(*box)


def displacement(before: Box, after: Box) -> Vec:
    """A box may grow from either edge or from its middle. That much of a change is not a move."""
    origins = after.origin - before.origin
    if before[2:] == after[2:]:
        return origins
    edges = zip(origins, after.end - before.end, strict=True)
    return Vec(*(clamp(0, min(pair), max(pair)) for pair in edges))


def velocities_in(lines: Lines) -> dict[str, Vec]:
    """The first for each box. One belongs to the smallest box that it starts in."""
    found: dict[str, Vec] = {}
    boxes: dict[str, Four] = {}
    for index, line in enumerate(lines):
        boxes |= line.boxes
        for label, (x, y, across, down) in line.vectors.items():
            if "velocity" in label.lower():
                later = {n: box for after in lines[:index:-1] for n, box in after.boxes.items()}
                name = _holder(Vec(x, y), line.boxes) or _holder(Vec(x, y), later | boxes)
                if name is not None:
                    found.setdefault(name, Vec(across, down))
    return found


def _holder(point: Vec, boxes: dict[str, Four]) -> str | None:
    around = (name for name, box in boxes.items() if upright(box).contains(point))
    return min(around, key=lambda name: abs(boxes[name][2]) + abs(boxes[name][3]), default=None)


@dataclass(frozen=True)
class Heading:
    """What a game says once, about its whole log."""

    title: str = ""
    background: str = ""
    patterns: Mapping[Role, Sequence[str]] = field(default_factory=dict)
    """The first role that lists a name is its role."""
    is_per_second: bool = False
    ticks_per_second: float = 60

    def listed_role(self, name: str) -> Role | None:
        for role, patterns in self.patterns.items():
            if any(name == each or fnmatch.fnmatchcase(name, each) for each in patterns):
                return role
        return None

    def seconds_in(self, lines: Lines) -> float:
        """What turns a logged velocity into pixels in the tick of these lines."""
        if not self.is_per_second:
            return 1
        seconds = (line.dt for line in lines if line.dt and 0 < line.dt <= 1)
        return next(seconds, 1 / self.ticks_per_second)


class Trajectory(NamedTuple):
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


def trajectories_in(
    lines: Lines, before: Mapping[str, Box], heading: Heading
) -> dict[str, Trajectory]:
    changes: dict[str, list[Change]] = {}
    for step, line in enumerate(lines):
        for name, four in line.boxes.items():
            box, own = upright(four), changes.setdefault(name, [])
            was = own[-1].box if own else before.get(name, box)
            has_grown = box[2] > was[2] or box[3] > was[3]
            own.append(Change(step, box, displacement(was, box), has_grown))
    velocities, trajectories = velocities_in(lines), {}
    for name, own in changes.items():
        moved = sum((change.moved for change in own[1:]), own[0].moved)
        wish = velocities[name] * heading.seconds_in(lines) if name in velocities else None
        trajectories[name] = Trajectory(own, moved, wish)
    return trajectories


class LoggedTick(NamedTuple):
    """One tick of a log."""

    steps: list[LogLine]
    """In world coordinates."""
    found: list[Fault]
    unit: str = "tick"

    @property
    def tick(self) -> int:
        return self.steps[0].tick

    @property
    def boxes(self) -> dict[str, Box]:
        return {name: upright(box) for line in self.steps for name, box in line.boxes.items()}

    def faults(self) -> Iterator[Fault]:
        return iter(self.found)

    def faults_at(self, step: int) -> list[Fault]:
        return [fault for fault in self.found if fault.cause.step == step]

    def to_dict(self) -> dict[str, Any]:
        boxes = (each for line in self.steps for each in line.boxes.items())
        objects: dict[str, dict[str, Any]] = {name: {"box": box} for name, box in boxes}
        for fault in self.found:
            body = objects.setdefault(fault.body, {"box": None})
            body.setdefault("faults", []).append(fault.to_dict())
        printed = msgspec.to_builtins(self.steps)
        steps = [{k: v for k, v in line.items() if k not in DERIVED} for line in printed]
        alerts = [alert_of(line) for line in self.steps if line.alert]
        more = {"alerts": alerts, "state": state_in(self.steps)}
        always = {"tick": self.tick, "objects": objects, "steps": steps}
        return always | {key: value for key, value in more.items() if value}

    def __str__(self) -> str:
        told = [f"{self.unit} {self.tick}"]
        for step, line in enumerate(self.steps):
            facts = [f"{name} at {pair(box[:2], 3)}" for name, box in line.boxes.items()]
            facts += filter(None, [f"ALERT: {alert_of(line)}" if line.alert else line.note])
            where = "{}:{}".format(*line.source) if line.source else line.phase
            told.append(f"  {where or step + 1}: {', '.join(facts)}")
            told += [f"    {fault.explanation}" for fault in self.faults_at(step)]
        return "\n".join(told)


def alert_of(line: LogLine) -> str:
    return line.note or line.phase or "alert"
