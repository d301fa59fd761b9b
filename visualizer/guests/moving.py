"""What the user's move function is given, and what it may return."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from visualizer.core import limits
from visualizer.core.errors import warning
from visualizer.core.geometry import Box, Vec
from visualizer.guests.failures import Failure, bad_answer
from visualizer.guests.function import Contract, Function, guest_of, load_function
from visualizer.guests.protocol import CallMove, ReachedLine, Reply
from visualizer.guests.source import SourceLine
from visualizer.referee.flow import Flow
from visualizer.solids.sides import SIDES, Side
from visualizer.solids.solid import Solid

MOVE = Contract("move", ("box", "step", "solids"))

_RANKS = {"tilemap": 0, "mask": 1, "object": 2}


class Answer(Struct, frozen=True):
    place: Vec | None = None
    sides: tuple[Side, ...] | None = None
    """Those that were hit, if it says."""
    failure: Failure | None = None
    lines: Sequence[ReachedLine] = ()
    last: SourceLine | None = None
    """Where a watched call returned."""
    flow: Flow | None = None

    def agrees_with(self, other: "Answer") -> bool:
        failures = [
            each.failure and (each.failure.kind, each.failure.error) for each in (self, other)
        ]
        return (self.place, self.sides, failures[0]) == (other.place, other.sides, failures[1])


def load_move(spec: str) -> Function:
    return load_function(spec, MOVE)


def move_call(box: Box, step: Vec, solids: Iterable[Solid], is_watched: bool = False) -> CallMove:
    """It is given tiles in row order, then pixels, then objects."""
    boxes, shapes = list[Box](), list[tuple[int, str | None, list[Vec] | None]]()
    for solid in sorted(solids, key=lambda s: (_RANKS[s.owner.kind], s.owner.index, s.cell[::-1])):
        outline = solid.box
        if slope := solid.slope:
            face = "top" if slope.is_bottom else "bottom"
            shapes.append((len(boxes), face if solid.one_way else None, slope.region))
            outline = Box.enclosing(slope.region)
        elif solid.one_way:
            shapes.append((len(boxes), solid.one_way, None))
        boxes.append(outline)
    return CallMove(box, step, boxes, shapes, is_watched, seconds=limits.CALL_SECONDS)


def ask_moves(function: Function, calls: Sequence[CallMove]) -> list[Answer]:
    return [_answer_in(reply, function) for reply in guest_of(function).ask(calls)]


def _answer_in(reply: Reply, function: Function) -> Answer:
    lines, last = (
        list(filter(None, reply.lines)),
        function.source_of(reply.last) if reply.last else None,
    )
    if failure := function.failure_in(reply):
        return Answer(failure=failure, lines=lines)
    parts = reply.value if isinstance(reply.value, list) else []
    said = _named_sides(parts[2]) if len(parts) == 3 else None
    if len(parts) not in (2, 3):
        wanted = "not (left, top) or (left, top, sides)"
    elif not (_is_coordinate(parts[0]) and _is_coordinate(parts[1])):
        wanted = f"which is not a place within {limits.COORDINATE}"
    elif said and not all(name in SIDES for name in said):
        wanted = f"whose third part is not the sides that were hit; name them {', '.join(SIDES)}"
    else:
        sides = None if said is None else tuple(side for side in SIDES if side in said)
        return Answer(Vec(float(parts[0]), float(parts[1])), sides, None, lines, last, reply.flow)
    return Answer(failure=bad_answer(reply, wanted, last), lines=lines)


def _is_coordinate(value: Any) -> bool:
    return type(value) in (float, int) and abs(value) <= limits.COORDINATE.high


def _named_sides(said: Any) -> list[Any] | None:
    if isinstance(said, dict):
        return [name for name, is_hit in said.items() if is_hit]
    if isinstance(said, str):
        return said.split()
    return said if said is None or isinstance(said, list) else [said]


def unsteadiness_of(function: Function) -> str:
    return warning(
        f"{function.title} gives different answers to the same move, so it keeps state between "
        "calls or uses chance. Its faults are as they were first seen, and may not show again."
    )
