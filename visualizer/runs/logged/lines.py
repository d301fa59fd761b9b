"""What a game logs after one phase of a tick."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from visualizer.core import limits
from visualizer.core.geometry import Box, Vec, clamp

Number = Annotated[float, Meta(ge=limits.COORDINATE.low, le=limits.COORDINATE.high)]
Four = tuple[Number, Number, Number, Number]


_DEEPEST_STATE = 3


class LogLine(Struct, omit_defaults=True, forbid_unknown_fields=True):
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


def state_in(lines: Sequence[LogLine]) -> dict[str, Any]:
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


def velocities_in(lines: Sequence[LogLine]) -> dict[str, Vec]:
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
