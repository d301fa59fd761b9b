"""What the user's move function is given, what it may return, and the overlap that it keeps."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from msgspec import Struct
from msgspec.structs import replace

from visualizer.core import limits
from visualizer.core.errors import warning
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.referee.flow import Flow
from visualizer.referee.overlaps import DEEPEST_SHARE, Rests
from visualizer.referee.solids import OUTWARD, SIDES, Owner, Side, Solid
from visualizer.usercode import protocol
from visualizer.usercode.function import Contract, Function, load_function, process_of

MOVE = Contract("move", ("box", "step", "solids"))

_RANKS = {"tilemap": 0, "mask": 1, "object": 2}
_PUSHES = (0.5, 1, 2, 3, 4, 6, 8)
_known: WeakKeyDictionary[Function, dict[Vec, Vec]] = WeakKeyDictionary()
_MOST_LOSSES = 3


class Answer(Struct, frozen=True):
    place: Vec | None = None
    sides: tuple[Side, ...] | None = None
    """Those that were hit, if it says."""
    failure: protocol.Failure | None = None
    lines: Sequence[protocol.ReachedLine] = ()
    last: protocol.SourceLine | None = None
    """Where a watched call returned."""
    flow: Flow | None = None
    state: str = ""

    def agrees_with(self, other: "Answer") -> bool:
        ours, theirs = (f and (f.kind, f.error) for f in (self.failure, other.failure))
        return (self.place, self.sides, ours) == (other.place, other.sides, theirs)


def load_move(spec: str) -> Function:
    return load_function(spec, MOVE)


def move_call(box: Box, step: Vec, solids: Iterable[Solid], state: str = "") -> protocol.CallMove:
    return call_among(box, step, in_given_order(solids), state)


def in_given_order(solids: Iterable[Solid]) -> list[Solid]:
    """Tiles in row order, then pixels, then objects."""
    return sorted(solids, key=lambda s: (_RANKS[s.owner.kind], s.owner.index, s.cell[::-1]))


def call_among(box: Box, step: Vec, ordered: Sequence[Solid], state: str) -> protocol.CallMove:
    boxes = [solid.box for solid in ordered]
    shapes: list[tuple[int, str | None, list[Vec] | None]] = []
    for index, solid in enumerate(ordered):
        if (tile := solid.tile) and tile.slope and (slope := solid.slope):
            face = "top" if slope.is_bottom else "bottom"
            shapes.append((index, face if tile.one_way else None, slope.region))
            boxes[index] = Box.enclosing(slope.region)
        elif tile and tile.one_way:
            shapes.append((index, tile.one_way, None))
    return protocol.CallMove(box, step, boxes, shapes, False, state, seconds=limits.CALL_SECONDS)


def ask_moves(
    function: Function, calls: Sequence[protocol.CallMove], role: protocol.ProcessRole = "judged"
) -> list[Answer]:
    return [_answer_in(reply, function) for reply in process_of(function, role).ask(calls)]


def _answer_in(reply: protocol.Reply, function: Function) -> Answer:
    if not (reply.shown or reply.failure or reply.lines):
        x, y = reply.value
        if _is_coordinate(x) and _is_coordinate(y):
            return Answer(Vec(float(x), float(y)), state=reply.state)
    lines = list(filter(None, reply.lines))
    last = function.source_of(reply.last) if reply.last else None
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
        place = Vec(float(parts[0]), float(parts[1]))
        return Answer(place, sides, None, lines, last, reply.flow, reply.state)
    return Answer(failure=protocol.bad_answer(reply, wanted, last), lines=lines)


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


def inset_kept_by(function: Function, size: Vec) -> Vec:
    """How far a move function means a body to overlap solids, found by pushing it into a block."""
    by_size = _known.setdefault(function, {})
    if size not in by_size:
        inset = _measured(function, Box(1024, 1024, *size))
        by_size[size] = inset if any(inset) else ZERO
    return by_size[size]


def _measured(function: Function, box: Box) -> Vec:
    rests = Rests()
    for index, side in enumerate(SIDES):
        way, most = OUTWARD[side], DEEPEST_SHARE * box.size[index // 2]
        block = Solid(box.moved(way * box.size[index // 2]), Owner("object", 0))
        pushes = [*(push for push in _PUSHES if push < most), most + 1]
        answers = ask_moves(function, [move_call(box, way * p, [block]) for p in pushes], "spare")
        if any(answer.failure for answer in answers):
            return ZERO
        depth = max(((answer.place or box.origin) - box.origin).dot(way) for answer in answers)
        rests.add(side, depth if 0 < depth <= most else 0)
    return rests.inset


def explained(function: Function, call: protocol.CallMove, plain: Answer) -> Answer | None:
    """With its lines and its flow. None unless the rewritten code gives the same, twice over."""
    answers = _followed(function, call, replace(call, is_watched=True))
    if list(map(plain.agrees_with, answers)) != [True, True]:
        return None
    watched = replace(answers[1], state=plain.state)
    is_worded_alike = str(watched.failure) == str(plain.failure)
    return watched if is_worded_alike else replace(watched, failure=plain.failure)


def placed(function: Function, call: protocol.CallMove, plain: Answer) -> Answer:
    """Plain Lua or JavaScript cannot say where it hangs, and the rewritten code can."""
    has_no_line = plain.failure and plain.failure.kind == "hung" and not plain.failure.source
    answers = _followed(function, call) if has_no_line and function.language.rewriter else []
    return next(filter(plain.agrees_with, answers), plain)


def is_unsteady(function: Function, call: protocol.CallMove, plain: Answer) -> bool:
    """Whether the code as it was written gives another answer. A lost process shows nothing."""
    losses = process_of(function, "spare").losses
    answers = ask_moves(function, [call, call], "spare")
    was_lost = process_of(function, "spare").losses != losses
    return not was_lost and not all(map(plain.agrees_with, answers))


def _followed(function: Function, *calls: protocol.CallMove) -> list[Answer]:
    # Each loss has cost the wait for a hang, or for the code to be loaded.
    if process_of(function, "followed").losses < _MOST_LOSSES:
        with suppress(Exception):  # No rewriter knows all of its language.
            return ask_moves(function, calls, "followed")
    return []
