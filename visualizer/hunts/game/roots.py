"""The earlier line that a fault began with.

The line that throws a player is often sound. It is handed a player that another line has left
inside a wall, and that other line is the one to mend.
"""

import math
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box
from visualizer.core.text import Phrase, phrase
from visualizer.hunts.game.experiments.suspects import Replay
from visualizer.hunts.game.frames import GameFrame, Thing
from visualizer.hunts.game.kinds import Kinds
from visualizer.hunts.game.stale_copies import stale_copy
from visualizer.hunts.game.tolerances import FLUSH_PX
from visualizer.referee.clearance import TOUCHING_PX
from visualizer.referee.faults import Cause
from visualizer.referee.flow import Flow, Write
from visualizer.referee.line_blame import Culprit
from visualizer.referee.move import AXES, Axis, Move, inset_by, side_towards
from visualizer.referee.overlaps import INSIDE_FROM_PX
from visualizer.referee.solids import OPPOSITE, WAY_OUT, escapes
from visualizer.usercode.game.protocol import CollisionTest

# Gravity may take this long to press a resting player on the floor again.
_MOST_FRAMES_AT_REST = 6


class Root(NamedTuple):
    write: Write
    axis: Axis
    deed: Phrase
    """What its line does."""
    is_stale: bool = False
    tick: int | None = None
    """If that is before the fault's own."""


class RootFinder:
    """The frames that led up to a fault."""

    def __init__(self, replay: Replay, kinds: Kinds, flow_in: Callable[[int], Flow | None]) -> None:
        self._replay, self._kinds, self._flow_in = replay, kinds, flow_in

    def root_of(self, tick: int, flow: Flow, culprit: Culprit | None) -> Root | None:
        if root := _stale(flow):
            return root
        frames, own = self._replay.frames, tick - self._replay.first_tick
        index = own
        while index > 0 and self._is_inside(frames[index - 1]):
            index -= 1
        before, after = frames[index - 1].player, frames[index].player
        if not (index and before and after):
            return None
        move, walls = Move(before, after, None), self._walls(frames[index])
        if index < own:
            earlier = self._flow_in(tick := tick - own + index)
            root = (_stale(earlier) or _entry(earlier, move, walls)) if earlier else None
            return root and root._replace(tick=tick)
        if culprit and (rest := self._sunken_rest(tick, flow, culprit, before, walls)):
            return rest
        if culprit and isinstance(culprit.at, Write) and culprit.deed != "moves":
            return _entry(flow, move, walls, culprit)
        return _entry(flow, move, walls) if culprit is None or before.size != after.size else None

    def _sunken_rest(
        self, tick: int, flow: Flow, push: Culprit, start: Box, walls: Sequence[Box]
    ) -> Root | None:
        """To rest a pixel inside the floor is harmless, until the floor is taken for a wall."""
        axis: Axis = 0 if push.axis else 1
        floors = [wall for wall in walls if min(escapes(start, wall)) > TOUCHING_PX]
        depth = self._kinds.inset[axis]
        if not (depth and isinstance(push.at, Write) and _is_placed_by(flow, push.at, floors)):
            return None
        deed = phrase("puts it {depth} px inside a solid", depth=depth)
        for then in range(tick - 1, max(tick - 1 - _MOST_FRAMES_AT_REST, 0), -1):
            if (earlier := self._flow_in(then)) is None:
                break
            for write in earlier.track(axis, math.inf):
                if _is_placed_by(earlier, write, walls):
                    return Root(write, axis, deed, tick=then)
        return None

    def _walls(self, frame: GameFrame) -> list[Box]:
        """None for a player that is not a box, as its box may overlap anything."""
        conducts = ((t, self._kinds.conduct_of(t.kind)) for t in frame.near if not frame.core)
        return [t.box for t, c in conducts if c.is_a_wall and not (t.mask or c.surface)]

    def _is_inside(self, frame: GameFrame) -> bool:
        body = frame.player and inset_by(frame.player, self._kinds.inset)
        return body is not None and _is_in_any(body, self._walls(frame))


def with_root(cause: Cause, root: Root, own: Cause, tick: int) -> Cause:
    """`own` names the root's line, which stands for the deciding one where that is not known."""
    words = "line {line} of {file} {deed}"
    if root.tick:
        words = "in frame {tick}, " + words + ("" if root.is_stale else " and it is left there")
    facts = {"line": own.line, "file": own.file, "deed": root.deed, "code": own.code}
    told = phrase(words + ", in `{code}`", tick=root.tick, **facts)
    is_the_same = (cause.file, cause.line) == (own.file, own.line)
    if cause.line is None or (is_the_same and root.is_stale):
        return replace(own, why=told, step=cause.step, condition=cause.condition)
    if is_the_same:
        return cause
    why = phrase("{why}. It begins earlier: {told}", why=cause.why, told=told)
    return replace(cause, why=why, root=replace(own, tick=root.tick or tick))


def misplaced_mask(tests: Sequence[CollisionTest], move: Move, thing: Thing) -> Root | None:
    """A mask that is tested at the wrong offset agrees with itself, and only the boxes disagree."""
    misses = [
        (test, (own.origin - other.origin) - (move.end.origin - thing.box.origin))
        for test in tests
        for own, other in ((test.one, test.other), (test.other, test.one))
        if test.is_by_mask and (own.size, other.size) == (move.end.size, thing.box.size)
    ]
    test, miss = min(misses, key=lambda each: each[1].length, default=(None, ZERO))
    if test is None or test.written_at is None or miss.length <= move.moved.length + FLUSH_PX:
        return None
    deed = phrase("has its mask tested about {far} px from where it is", far=round(miss.length))
    return Root(Write(0, {}, *test.written_at), 0, deed)


def _stale(flow: Flow) -> Root | None:
    if (copy := stale_copy(flow)) is None:
        return None
    words = "undoes the push of line {line}, from a copy of its place that was not pushed"
    return Root(copy.write, copy.axis, phrase(words, line=copy.push.line), is_stale=True)


def _is_in_any(box: Box, solids: Sequence[Box]) -> bool:
    return any(min(escapes(box, solid)) > INSIDE_FROM_PX for solid in solids)


def _is_placed_by(flow: Flow, write: Write, solids: Sequence[Box]) -> bool:
    """Whether it works the place out from one of these, and not from where the player was."""
    places = {id(each) for axis in (0, 1) for each in flow.track(axis, math.inf)}
    behind = ((index, flow.writes[index]) for index in flow.shares(write.terms))
    if any(each.old is not None and (id(each) in places or i < flow.first) for i, each in behind):
        return False
    return write.old is not None and not flow.boxes_behind(write.terms).isdisjoint(solids)


class _Step(NamedTuple):
    """One write to the player's place."""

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


def _entry(
    flow: Flow, move: Move, solids: Sequence[Box], push: Culprit | None = None
) -> Root | None:
    """The line that took the player into a solid that it is in at the end, or before `push`."""
    if not (steps := _steps_of(flow, move, push and push.at)):
        return None
    end = steps[-1].before.moved(AXES[steps[-1].axis] * steps[-1].by)
    met = [solid for solid in solids if _is_in_any(end, [solid])]
    clear = [index for index, step in enumerate(steps) if not _is_in_any(step.before, met)]
    if not (met and clear):
        return None
    write, axis, _, by = steps[clear[-1]]
    later = [step for step in steps[clear[-1] + 1 :] if step.axis == axis]
    # To step into a solid and be pushed back along the same axis is what sound code does.
    steps_again = any(abs(step.by) > 0.5 and not step.write.is_conditional for step in later)
    if push and axis == push.axis and not steps_again:
        return None
    if short := next((step for step in later if _is_placed_by(flow, step.write, met)), None):
        return Root(short.write, axis, phrase("puts it back to a place inside the solid"))
    # A push may only pass it on from one solid to the next.
    sooner = Culprit(write, "pushes", axis)
    if _is_placed_by(flow, write, solids) and (root := _entry(flow, move, solids, sooner)):
        return root
    has_grown = move.end[2 + axis] > move.start[2 + axis]
    words = "makes it grow into a solid" if has_grown else "moves it {way} into a solid"
    way = WAY_OUT[OPPOSITE[side_towards(axis, by)]]
    return Root(flow.step_behind(write, by), axis, phrase(words, way=way))


def is_put_there(flow: Flow) -> bool:
    """One line sets both its x and its y, to numbers of no box, as a respawn does."""
    ends = [flow.writes[end] for end in flow.ends if end is not None]
    is_one_line = len(ends) == 2 and ends[0].line and len({(w.file, w.line) for w in ends}) == 1
    return bool(is_one_line) and not any(any(flow.inputs_of(each.terms)) for each in ends)
