"""What the user's move function is given, and what it may return."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from visualizer.core import limits
from visualizer.core.errors import warning
from visualizer.core.geometry import Box, Vec
from visualizer.guests.failures import Failure, bad_answer
from visualizer.guests.function import Contract, Function, load_function, process_of
from visualizer.guests.protocol import CallMove, ReachedLine, Reply, Role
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
    state: str = ""

    def agrees_with(self, other: "Answer") -> bool:
        failures = [
            each.failure and (each.failure.kind, each.failure.error) for each in (self, other)
        ]
        return (self.place, self.sides, failures[0]) == (other.place, other.sides, failures[1])


def load_move(spec: str) -> Function:
    return load_function(spec, MOVE)


def move_call(box: Box, step: Vec, solids: Iterable[Solid], state: str = "") -> CallMove:
    return call_among(box, step, in_given_order(solids), state)


def in_given_order(solids: Iterable[Solid]) -> list[Solid]:
    """Tiles in row order, then pixels, then objects."""
    return sorted(solids, key=lambda s: (_RANKS[s.owner.kind], s.owner.index, s.cell[::-1]))


def call_among(box: Box, step: Vec, ordered: Sequence[Solid], state: str) -> CallMove:
    boxes = [solid.box for solid in ordered]
    shapes: list[tuple[int, str | None, list[Vec] | None]] = []
    for index, solid in enumerate(ordered):
        if (tile := solid.tile) and tile.slope and (slope := solid.slope):
            face = "top" if slope.is_bottom else "bottom"
            shapes.append((index, face if tile.one_way else None, slope.region))
            boxes[index] = Box.enclosing(slope.region)
        elif tile and tile.one_way:
            shapes.append((index, tile.one_way, None))
    return CallMove(box, step, boxes, shapes, False, state, seconds=limits.CALL_SECONDS)


def ask_moves(function: Function, calls: Sequence[CallMove], role: Role = "judged") -> list[Answer]:
    return [_answer_in(reply, function) for reply in process_of(function, role).ask(calls)]


def _answer_in(reply: Reply, function: Function) -> Answer:
    if not (reply.shown or reply.failure or reply.lines):
        x, y = reply.value
        if _is_coordinate(x) and _is_coordinate(y):
            return Answer(Vec(float(x), float(y)), state=reply.state)
    lines, last = (
        list(filter(None, reply.lines)),
        function.source_of(reply.last) if reply.last else None,
    )
    if failure := function.failure_in(reply):
        return Answer(failure=failure, lines=lines)
    parts = reply.value if isinstance(reply.value, list) else []
    said = _named_sides(parts[2]) if len(parts) == 3 else None
    if len(parts) not in (2, 3):
        wanted = f"not {function.language.result}"
    elif not (_is_coordinate(parts[0]) and _is_coordinate(parts[1])):
        wanted = f"which is not a place within {limits.COORDINATE}"
    elif said and not all(name in SIDES for name in said):
        wanted = f"whose third part is not the sides that were hit; name them {', '.join(SIDES)}"
    else:
        sides = None if said is None else tuple(side for side in SIDES if side in said)
        return Answer(
            Vec(float(parts[0]), float(parts[1])), sides, None, lines, last, reply.flow, reply.state
        )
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
        "calls or uses chance. Its faults are as they were first seen, and may not show again. "
        "To keep state exactly, take a fourth argument, `state`, and keep it there."
    )
