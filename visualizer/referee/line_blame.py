"""Which line of the user's code put a body where the referee faults it.

It follows the value of the body's place back through the writes that made it. Each rule here asks
for evidence in numbers, and with none the line is not known.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, clamp
from visualizer.core.text import phrase
from visualizer.referee.clearance import TOUCHING_PX
from visualizer.referee.faults import Cause, Fault
from visualizer.referee.flow import Flow, Skipped, Test, Write
from visualizer.referee.move import AXES, Axis, Move, side_towards
from visualizer.referee.solids import WAY_IN, WAY_OUT, escapes
from visualizer.referee.twins import mirror_of, twins_of

Deed = Literal["pushes", "moves", "stops", "skips", "lets by", "overhangs", "rounds", "turns"]
_WORDS: dict[Deed, str] = {
    "pushes": "{line} does this by moving it {far} px {way}",
    "moves": "{line} moves it there",
    "stops": "{line} throws away {far} px of its step",
    "skips": "the test in {line} keeps line {other} from moving it",
    "lets by": "the test in {line} keeps line {other} from putting it back at the face",
    "overhangs": "{line} puts an edge of the box that is tested {far} px outside the body",
    "rounds": "{line} rounds its place by {far} px",
    "turns": "{line} reverses its speed, even when it is already on its way out",
}
_STOPS = ("snag", "gap", "floating", "stuck")
_PER_AXIS = ("rounding", "blind-bounce", "cancelled-step", "margin")
_FLUSH_PX = 1.01
_LONGEST_QUOTE = 80
LINE_UNKNOWN = phrase("the line that did it is not known")


class Sources(Protocol):
    def name_of(self, file: str) -> str: ...
    def lines_in(self, file: str) -> Sequence[str]: ...


def cause_at(phase: str, file: str, line: int, sources: Sources, deed: str) -> Cause:
    lines, name = sources.lines_in(file), sources.name_of(file)
    code = "".join(lines[line - 1 : line]).strip()
    return Cause(phase, None, None, name, line, code, deed, twins_of(name, lines, line))


class Culprit(NamedTuple):
    at: Write | Test
    deed: Deed
    axis: Axis
    by: float = 0
    other_line: int = 0
    is_of_both_axes: bool = False

    def cause(self, phase: str, fault: Fault, move: Move, sources: Sources) -> Cause:
        file, line, deed = self.at.file, self.at.line, self.deed
        is_long = deed == "moves" and is_a_leap(fault, move)
        cause = cause_at(phase, file, line, sources, "leaps" if is_long else deed)
        why = phrase(
            _WORDS[deed] + ", in `{text}`",
            line=phrase("line {number} of {file}", number=line, file=cause.file),
            far=float(abs(self.by)),
            way=WAY_IN[side_towards(self.axis, self.by)],
            other=self.other_line,
            text=cause.code[:_LONGEST_QUOTE],
        )
        mistake = self._mistake(fault, move)
        mirror = mirror_of(file, sources.lines_in(file), line) if mistake in _PER_AXIS else None
        return replace(cause, why=why, mistake=mistake, mirror=mirror)

    def _mistake(self, fault: Fault, move: Move) -> str:
        """Only one that the numbers bear out."""
        kind, deed, solid = fault.kind, self.deed, fault.solid
        wish, moved = (move.wish or ZERO)[self.axis], move.moved[self.axis]
        is_cancelled = deed in ("stops", "skips") and not moved
        # It began on one side of the solid, and has ended against the other.
        side = side_towards(self.axis, moved)
        is_over = solid and escapes(move.start, solid.box).of(side) <= _FLUSH_PX
        is_over = is_over and solid and abs(min(escapes(move.end, solid.box))) <= _FLUSH_PX
        fits = {
            "rounding": deed == "rounds",
            "blind-bounce": deed == "turns",
            "long-frame": is_a_leap(fault, move) and fault.cause.condition,
            "long-step": is_a_leap(fault, move),
            "cancelled-step": kind == "gap" and is_cancelled,
            "both-undone": kind == "stuck" and is_cancelled and self.is_of_both_axes,
            "margin": kind in ("gap", "jitter") and deed != "skips" and moved * wish < 0,
            "wrong-side": kind == "teleport" and deed == "pushes" and is_over and wish * moved > 0,
        }
        return next((name for name, is_so in fits.items() if is_so), "")


def is_a_leap(fault: Fault, move: Move) -> bool:
    """Whether one step, longer than the body, has taken it past a solid."""
    is_long = any(abs(by) > side for by, side in zip(move.moved, move.end.size, strict=True))
    return is_long and fault.kind == "tunnel"


def deciding_line(fault: Fault, move: Move, flow: Flow) -> Culprit | None:
    axis = _axis_of(fault, move)
    # The line that would carry a body that is left behind is missing.
    if fault.kind == "left-behind" or (end := flow.ends[axis]) is None:
        return None
    trail, moved = _Trail(flow, end, axis, move.is_logged), move.moved[axis]
    wished = move.wish[axis] if move.wish else moved
    if fault.kind == "bias":
        return trail.rounding()
    if fault.kind == "stuck" and move.wish is None:
        return trail.reversal()
    if fault.kind in _STOPS:
        lost = moved - wished
        found = (
            trail.change(lost, "stops")
            or trail.skipped_move(move, -lost, fault.kind in ("snag", "stuck"))
            or trail.maker(lost, moved, "stops")
            or trail.undoing(lost)
        )
        return found and found._replace(is_of_both_axes=_bears_on(found.at, flow, 1 - axis))
    if fault.kind == "teleport":
        span = (move.wish or ZERO)[axis]
        beyond = moved - clamp(moved, min(span, 0), max(span, 0))
        thrown = trail.change(moved - span, "pushes") or trail.change(beyond, "pushes")
        return thrown or trail.maker(beyond, moved, "pushes")
    if abs(pushed := moved - wished) > TOUCHING_PX:
        found = trail.change(pushed, "pushes") or trail.maker(pushed, moved, "pushes")
        if found:
            return found
    if fault.kind == "jitter":
        return None
    return (
        _half_push(fault, move, flow, 1 - axis)
        or trail.letting_by(fault, move)
        or (trail.move(moved) if moved else None)
    )


def _bears_on(at: Write | Test, flow: Flow, axis: Axis) -> bool:
    """Whether its line also writes the place on that axis, or keeps that from being written."""
    if isinstance(at, Write):
        return any((w.file, w.line) == (at.file, at.line) for w in flow.track(axis, math.inf))
    behind = flow.shares({flow.ends[axis] or 0: 1})
    return any(skip.axis == axis or skip.slot in behind for skip in at.skipped)


def _half_push(fault: Fault, move: Move, flow: Flow, axis: Axis) -> Culprit | None:
    """A line that pushed the body along the other axis, from this very solid, and left it in."""
    end, solid = flow.ends[axis], fault.solid
    if end is None or solid is None or move.wish is None or fault.kind != "inside":
        return None
    if abs(pushed := move.moved[axis] - move.wish[axis]) <= TOUCHING_PX:
        return None
    found = _Trail(flow, end, axis, move.is_logged).change(pushed, "pushes")
    write = found.at if found and isinstance(found.at, Write) else None
    return found if write and solid.box in flow.boxes_behind(write.terms) else None


def _axis_of(fault: Fault, move: Move) -> Axis:
    side = fault.side
    if side is None and fault.solid and not fault.solid.slope:
        # It came in along an axis on which it was clear before; at a corner, the shallower one.
        was, now = (escapes(box, fault.solid.box) for box in (move.start, move.end))
        clear = [each for each in WAY_OUT if was.of(each) <= TOUCHING_PX]
        side = min(clear or WAY_OUT, key=now.of)
    if side is None:
        return int(abs(move.moved.y) >= abs(move.moved.x))
    return int(side in ("top", "bottom"))


class _Trail:
    """The writes behind one coordinate."""

    def __init__(self, flow: Flow, end: int, axis: Axis, is_rough: bool) -> None:
        """`is_rough` means that the wish, and so the error, is only an estimate."""
        self._is_rough = is_rough
        self._flow, self._writes, self._end, self._axis = flow, flow.writes, end, axis
        anchor, place = flow.anchors[axis], {end: 1.0}
        if anchor is not None and flow.writes[anchor].line:
            place[anchor] = -1.0
        self._direct, self._all = flow.shares(place), flow.shares(place, with_replaced=True)
        # On a slope the height follows from x, but a line that sets x does not set the height.
        own, other = (flow.track(each, math.inf) for each in (axis, 1 - axis))
        self._track = {*map(id, own)}
        self._ignored = {*map(id, other)} - self._track
        # A loop that backs a body out by a pixel at a time has made one change, in its last turn.
        last_turns = {(w.file, w.line, w.replaced): w for _, w in sorted(flow.writes.items())}
        turns = (w for w in flow.writes.values() if w.replaced is not None)
        self._ignored |= {id(w) for w in turns if last_turns[w.file, w.line, w.replaced] is not w}

    def _effects(self, shares: Mapping[int, float], error: float) -> dict[int, float]:
        """Of the writes without which less than half of the error would be left."""
        writes = ((index, self._writes[index], share) for index, share in shares.items())
        writes = (each for each in writes if id(each[1]) not in self._ignored)
        effects = {i: (w.value - w.old) * share for i, w, share in writes if w.old is not None}
        near = {i: by for i, by in effects.items() if abs(error - by) < abs(error) / 2}
        # In a long calculation, some write comes near by chance.
        return {i: by for i, by in near.items() if abs(error - by) < TOUCHING_PX} or near

    def change(self, error: float, deed: Deed) -> Culprit | None:
        """The write that replaced a right value with a wrong one, and did not just pass that on."""
        first = self._flow.first
        direct, every = (self._effects(shares, error) for shares in (self._direct, self._all))
        rounds = [{i: by for i, by in each.items() if i >= first} for each in (direct, every)]
        if deed == "stops":  # A speed may have been taken away in the frame before.
            rounds.append({i: by for i, by in direct.items() if self._writes[i].value == 0})
        else:  # Standing the body on a floor afterwards hides the line that lifted it there.
            held = {i: 1.0 for i, write in self._writes.items() if id(write) in self._track}
            rounds.append(self._effects(held, error))
        for effects in rounds:
            if effects:
                index = max(effects)
                while earlier := effects.keys() & self._flow.shares(self._writes[index].terms):
                    index = max(earlier)
                while self._is_rough and deed == "pushes" and (near := self._behind(index, error)):
                    effects, index = near, max(near)
                found = Culprit(self._writes[index], deed, self._axis, effects[index])
                return (self._push_copied_by(index, error) if deed == "pushes" else None) or found
        return None

    def _push_copied_by(self, index: int, error: float) -> Culprit | None:
        """A push may also undo the frame's step, and then only its copy is of the error's size."""
        write = self._writes[index]
        while self._is_rough and not write.is_conditional and [*write.terms.values()] == [1]:
            (index,) = write.terms
            write = self._writes[index]
            is_a_push = write.is_conditional and index >= self._flow.first
            if is_a_push and write.old is not None and (write.value - write.old) * error > error**2:
                return Culprit(write, "pushes", self._axis, write.value - write.old)
        return None

    def _behind(self, index: int, error: float) -> dict[int, float]:
        """Also in the frame before, as a game's hitbox may follow its position a frame late."""
        return self._effects(self._flow.shares(self._writes[index].terms), error)

    def maker(self, error: float, moved: float, deed: Deed) -> Culprit | None:
        """In code that writes over nothing: the line that worked the wrong number out."""
        index, found = self._end, None
        while (write := self._writes[index]).line:
            if (source := self._copied(write)) is not None:
                is_guarded = write.is_conditional and not self._writes[source].is_conditional
                if write.chooses or (is_guarded and not self._is_the_start(source)):
                    found = write
                    break
                index = source
                continue
            found = write
            parts = {i: self._writes[i].value * factor for i, factor in write.terms.items()}
            alike = (i for i, by in parts.items() if min(abs(by - error), abs(by - moved)) < 1e-6)
            carriers = list(filter(self._is_worked_out, alike))
            if len(parts) < 2 or not carriers:
                break
            index = max(carriers)
        if found is None or index < self._flow.first or self._is_plain_step(found, moved, error):
            return None
        return Culprit(found, deed, self._axis, error)

    def _is_plain_step(self, write: Write, moved: float, error: float) -> bool:
        """Whether it only adds a step to the place, and so is not what made the step wrong."""
        parts = [self._writes[i].value * factor for i, factor in write.terms.items()]
        is_a_sum = len(parts) == 2 and abs(sum(parts) - write.value) < 1e-6 and not write.chooses
        inputs = (each.origin for each, _ in self._flow.inputs_of(write.terms))
        is_aimed = not {"solid", "held"}.isdisjoint(inputs)
        adds_the_move = abs(moved) < abs(error) and abs(moved) in map(abs, parts)
        return is_a_sum and adds_the_move and not is_aimed

    def _copied(self, write: Write) -> int | None:
        if list(write.terms.values()) != [1]:
            return None
        (source,) = write.terms
        is_same = abs(self._writes[source].value + write.rounded - write.value) < 1e-6
        return source if is_same else None

    def _original(self, index: int) -> Write:
        while (source := self._copied(self._writes[index])) is not None:
            index = source
        return self._writes[index]

    def _is_worked_out(self, index: int) -> bool:
        """A size that was only unpacked is made from nothing."""
        original = self._original(index)
        return original.origin is None and bool(original.terms)

    def _is_the_start(self, index: int) -> bool:
        original = self._original(index)
        return original.origin in ("start", "held") and original.axis == self._axis

    def move(self, moved: float) -> Culprit | None:
        """The write that made the step."""
        effects = {i for i in self._effects(self._all, moved) if id(self._writes[i]) in self._track}
        index = max(effects, default=self._end)
        while (source := self._copied(self._writes[index])) is not None:
            if effects and source not in effects:
                break
            index = source
        write = self._flow.step_behind(self._writes[index], moved)
        is_in_this_tick = write.line and index >= self._flow.first
        return Culprit(write, "moves", self._axis) if is_in_this_tick else None

    def undoing(self, lost: float) -> Culprit | None:
        """The last write that took the place back, in code that tries ever shorter steps."""
        own = (w for i, w in sorted(self._writes.items()) if i >= self._flow.first)
        backs = [w for w in own if id(w) in self._track and w.old is not None]
        last = next((w for w in backs[::-1] if (w.value - (w.old or 0)) * lost > 0), None)
        return Culprit(last, "stops", self._axis, lost) if last else None

    def reversal(self) -> Culprit | None:
        """The first write that gave a number behind the place the opposite of its sign."""
        writes = (self._writes[index] for index in sorted(self._direct))
        turns = (w for w in writes if w.is_conditional and w.value * (w.old or 0) < 0)
        first = next((w for w in turns if id(w) not in self._track), None)
        return Culprit(first, "turns", self._axis) if first else None

    def rounding(self) -> Culprit | None:
        shares = ((i, share) for i, share in self._direct.items() if i >= self._flow.first)
        cuts = {index: self._writes[index].rounded * share for index, share in shares}
        index = max(cuts, key=lambda i: abs(cuts[i]), default=self._end)
        is_cut = abs(cuts.get(index, 0)) > TOUCHING_PX
        return Culprit(self._writes[index], "rounds", self._axis, cuts[index]) if is_cut else None

    def _skips(self) -> Iterator[tuple[Test, Skipped, float]]:
        """From the last back, each with how far it would have moved the body."""
        end = self._writes[self._end].value
        for test in reversed(self._flow.tests):
            for skip in test.skipped:
                if skip.slot is None and skip.axis == self._axis:
                    yield test, skip, skip.value - end
                elif skip.slot in self._all and skip.now is not None:
                    yield test, skip, (skip.value - skip.now) * self._all[skip.slot]

    def skipped_move(self, move: Move, lost: float, is_way_clear: bool) -> Culprit | None:
        for test, skip, gain in self._skips():
            inputs = (each for each, _ in self._flow.inputs_of(skip.terms))
            is_a_push = any(each.box and each.box.size != move.start.size for each in inputs)
            if 0 < gain * math.copysign(1, lost) <= abs(lost) + 1 and not is_a_push:
                skips = Culprit(test, "skips", self._axis, other_line=skip.line)
                return (self._overhang(test, move) if is_way_clear else None) or skips
        return None

    def _overhang(self, test: Test, move: Move) -> Culprit | None:
        """Where a test is made with an edge that the body does not have, the line that made it."""
        lane = move.start.union(move.start.moved(move.wish or ZERO))
        for reading in test.compared:
            inputs = [(w, share) for w, share in self._flow.inputs_of(reading.terms) if w.box]
            if [(w.origin, share) for w, share in inputs] != [("start", 1)]:
                continue
            axis = inputs[0][0].axis
            if (by := _outside(reading.value, lane, axis)) > _FLUSH_PX:
                behind = (self._writes[index] for index in sorted(self._flow.shares(reading.terms)))
                made = (w for w in behind if abs(_outside(w.value, lane, axis) - by) < TOUCHING_PX)
                return Culprit(next((w for w in made if w.line), test), "overhangs", axis, by)
        return None

    def letting_by(self, fault: Fault, move: Move) -> Culprit | None:
        """A test that passed over the line which would have put the body against this solid."""
        if (solid := fault.solid) is None:
            return None
        way = math.copysign(1, move.moved[self._axis])
        for test, skip, gain in self._skips():
            place = move.end.moved(AXES[self._axis] * gain)
            beyond = place.moved(AXES[self._axis] * (way * _FLUSH_PX))
            is_flush = solid.depth(place) <= TOUCHING_PX < solid.depth(beyond)
            if is_flush and solid.box in self._flow.boxes_behind(skip.terms):
                return Culprit(test, "lets by", self._axis, other_line=skip.line)
        return None


def _outside(value: float, box: Box, axis: Axis) -> float:
    return max(box[axis] - value, value - box[axis] - box[axis + 2], 0)
