"""The line to mend, where that is not the one that decided a fault.

The line that throws a body is often sound. It is handed a body that another line has left inside
a wall, and that other line is the fault's *root*.
"""

import math
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box
from visualizer.core.text import Phrase, phrase
from visualizer.referee.faults import Cause
from visualizer.referee.flow import Flow, Write
from visualizer.referee.line_blame import Culprit, Sources, cause_at
from visualizer.referee.move import AXES, Axis, Move, side_towards
from visualizer.referee.overlaps import INSIDE_FROM_PX
from visualizer.referee.solids import WAY_IN, escapes
from visualizer.referee.stale_copies import stale_copy


class Root(NamedTuple):
    file: str
    line: int
    deed: Phrase
    """What its line does."""
    mistake: str = ""
    tick: int | None = None
    """If that is before the fault's own."""
    is_missed: bool = False
    """Whether it is a line that should have stopped the body, and did not."""
    is_sure: bool = True
    """False where it may itself have been handed the wrong things, as a missed test may."""
    via: Write | None = None
    """The write by which it comes to the deciding line, such as the step that was not stopped."""


class Entry(NamedTuple):
    """The write that took a body into a solid."""

    write: Write
    axis: Axis
    by: float
    solid: Box
    is_a_push: bool
    """Whether it works the place out from a solid, and so is no plain step."""
    is_mixed: bool
    """Whether the body is pushed along the other axis before this one has been dealt with."""

    @property
    def root(self) -> Root:
        at, way = (self.write.file, self.write.line), way_of(self.axis, self.by)
        if self.is_a_push:
            words = "pushes it {way} to a place inside a solid"
            return Root(*at, phrase(words, way=way), is_sure=False)
        if not self.is_mixed:
            return Root(*at, phrase("moves it {way} into a solid", way=way))
        words = "moves it {way} into a solid, and the other axis is dealt with first"
        return Root(*at, phrase(words, way=way), "both-axes")


def way_of(axis: Axis, by: float) -> str:
    return WAY_IN[side_towards(axis, by)]


def with_root(cause: Cause, root: Root, sources: Sources, tick: int | None = None) -> Cause:
    deed = "begins" if root.mistake or (root.is_sure and not root.is_missed) else "leads"
    own = cause_at(cause.phase, root.file, root.line, sources, deed)
    words = ("in frame {tick}, " if root.tick else "") + "line {line} of {file} {deed}, in `{code}`"
    told = phrase(
        words, tick=root.tick, line=own.line, file=own.file, deed=root.deed, code=own.code
    )
    via = root.via and cause_at(cause.phase, root.via.file, root.via.line, sources, "")
    own = replace(own, mistake=root.mistake, tick=root.tick or tick, root=via)
    if cause.line is None:
        return replace(own, why=told, condition=cause.condition, tick=None, root=None)
    if (cause.file, cause.line) == (own.file, own.line):
        return replace(cause, deed=own.deed, mistake=root.mistake or cause.mistake)
    link = "Nothing stops it" if root.is_missed else "It begins earlier"
    why = phrase("{why}. " + link + ": {told}", why=cause.why, told=told)
    return replace(cause, why=why, root=own)


def after_an_entry(cause: Cause, entry: Cause) -> Cause:
    """Of a throw of a body that an earlier tick has left inside a solid."""
    words = "{why}. It begins earlier: it was left inside a solid in tick {tick}, and {told}"
    why = phrase(words, why=cause.why, tick=entry.tick, told=entry.why)
    if entry.line is None or (entry.deed == "moves" and not entry.root):
        return replace(cause, why=why, deed="ejects", root=None)
    return replace(cause, why=why, root=replace(entry.root or entry, tick=entry.tick))


def stale_root(flow: Flow | None) -> Root | None:
    if flow is None or (copy := stale_copy(flow)) is None:
        return None
    words = "is undone by line {other}, as it pushes only one of two copies of its place"
    deed = phrase(words, other=copy.write.line)
    return Root(copy.push.file, copy.push.line, deed, "stale-copy", via=copy.write)


def wrong_branch(flow: Flow, move: Move, push: Culprit) -> Root | None:
    """A test that chooses between two pushes, of which the other would have taken the step back."""
    wish, at = (move.wish or ZERO)[push.axis], push.at
    if not isinstance(at, Write) or wish * push.by <= 0:
        return None
    for test in (each for each in flow.tests if all(s.line != at.line for s in each.skipped)):
        for skip in (each for each in test.skipped if each.slot == at.replaced):
            back = ((skip.now or 0) - skip.value) * math.copysign(1, wish)
            if 0 < back <= abs(wish) + 1 and flow.boxes_behind(skip.terms):
                words = "picks that push, where line {other} would have put it back"
                return Root(test.file, test.line, phrase(words, other=skip.line), "wrong-side")
    return None


def is_in_any(box: Box, solids: Sequence[Box]) -> bool:
    return any(min(escapes(box, solid)) > INSIDE_FROM_PX for solid in solids)


def is_placed_by(flow: Flow, write: Write, solids: Sequence[Box]) -> bool:
    """Whether it works the place out from one of these, and not from where the body was."""
    places = {id(each) for axis in (0, 1) for each in flow.track(axis, math.inf)}
    behind = ((index, flow.writes[index]) for index in flow.shares(write.terms))
    if any(each.old is not None and (id(each) in places or i < flow.first) for i, each in behind):
        return False
    return write.old is not None and not flow.boxes_behind(write.terms).isdisjoint(solids)


class _Step(NamedTuple):
    """One write to the body's place."""

    write: Write
    axis: Axis
    before: Box
    by: float


def _steps_of(flow: Flow, move: Move, until: object) -> list[_Step]:
    """In the order in which they were made, up to that write."""
    tracks = [flow.track(axis, 2 * max(move.start.size) + move.moved.length) for axis in (0, 1)]
    box, steps = move.start, []
    for write in takewhile(lambda w: w is not until, (flow.writes[i] for i in sorted(flow.writes))):
        for axis in (axis for axis in (0, 1) if any(write is each for each in tracks[axis])):
            by = move.end[axis] + write.value - tracks[axis][-1].value - box[axis]
            steps.append(_Step(write, axis, box, by))
            box = box.moved(AXES[axis] * by)
    return steps


def entry_in(
    flow: Flow, move: Move, solids: Sequence[Box], push: Culprit | None = None
) -> Entry | None:
    """Into a solid that the body is in at the end, or just before `push`."""
    if not (steps := _steps_of(flow, move, push and push.at)):
        return None
    end = steps[-1].before.moved(AXES[steps[-1].axis] * steps[-1].by)
    met = [solid for solid in solids if is_in_any(end, [solid])]
    clear = [index for index, step in enumerate(steps) if not is_in_any(step.before, met)]
    if not (met and clear):
        return None
    write, axis, _, by = steps[index := clear[-1]]
    later = [step for step in steps[index + 1 :] if step.axis == axis]
    # To step into a solid and be pushed back along the same axis is what sound code does.
    steps_again = any(abs(step.by) > 0.5 and not step.write.is_conditional for step in later)
    if push and axis == push.axis and not steps_again:
        return None
    if short := next((step for step in later if is_placed_by(flow, step.write, met)), None):
        return Entry(short.write, axis, short.by, met[0], True, False)
    # A push may only pass it on from one solid to the next.
    is_a_push = is_placed_by(flow, write, solids)
    if is_a_push and (sooner := entry_in(flow, move, solids, Culprit(write, "pushes", axis))):
        return sooner
    write = flow.step_behind(write, by)
    is_mixed = push and axis != push.axis and not _has_a_test(flow, write, push)
    return Entry(write, axis, by, met[0], is_a_push, bool(is_mixed))


def _has_a_test(flow: Flow, step: Write, push: Culprit) -> bool:
    """Whether one that could have taken that step back comes before the step on the push's axis."""
    own = {id(each) for each in flow.track(1 - push.axis, math.inf)}
    later = (each.step or 0 for each in flow.track(push.axis, math.inf))
    until = min((each for each in later if each > (step.step or 0)), default=0)
    between = (test for test in flow.tests if (step.step or 0) < (test.step or 0) < until)
    slots = (skip.slot for test in between for skip in test.skipped if skip.slot is not None)
    return until != push.at.step and any(id(flow.writes[slot]) in own for slot in slots)
