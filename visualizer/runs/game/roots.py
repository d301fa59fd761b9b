"""The earlier line that a fault began with.

The line that throws a player is often sound. It is handed a player that another line has left
inside a wall, and that other line is the one to mend.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.core.geometry import Box
from visualizer.core.phrases import Phrase, phrase
from visualizer.referee.fault import Cause
from visualizer.referee.flow import Flow, Write
from visualizer.referee.line_blame import Culprit
from visualizer.referee.move import AXES, Axis, Move, inset_by, side_towards
from visualizer.referee.overlaps import INSIDE_FROM_PX
from visualizer.runs.game.frames import GameFrame
from visualizer.runs.game.intent import Replay
from visualizer.runs.game.recording import RootLine
from visualizer.runs.game.roles import Roles
from visualizer.runs.game.stale_copies import stale_copy
from visualizer.solids.sides import OPPOSITE, WAY_OUT, escapes


class Root(NamedTuple):
    write: Write
    axis: Axis
    deed: Phrase
    """What its line does."""
    is_stale: bool = False
    tick: int | None = None
    """If that is before the fault's own."""


class History:
    """The frames that led up to a fault."""

    def __init__(self, replay: Replay, roles: Roles, flow_in: Callable[[int], Flow | None]) -> None:
        self._replay, self._roles, self._flow_in = replay, roles, flow_in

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
        if culprit and isinstance(culprit.at, Write) and culprit.deed != "moves":
            return _entry(flow, move, walls, culprit)
        return _entry(flow, move, walls) if culprit is None or before.size != after.size else None

    def _walls(self, frame: GameFrame) -> list[Box]:
        """None for a player that is not a box, as its box may overlap anything."""
        return [t.box for t in frame.near if self._roles.of(t.sort) == "solid" and not frame.mask]

    def _is_inside(self, frame: GameFrame) -> bool:
        body = frame.player and inset_by(frame.player, self._roles.inset)
        return body is not None and _is_in_any(body, self._walls(frame))


def with_root(cause: Cause, root: Root, own: Cause, tick: int) -> tuple[Cause, RootLine | None]:
    """`own` names the root's line, which stands for the deciding one where that is not known."""
    assert own.file is not None and own.line is not None
    words = "line {line} of {file} {deed}, in `{code}`"
    if root.tick:
        words = (
            "in frame {tick}, line {line} of {file} {deed}"
            + " and it is left there" * (not root.is_stale)
            + ", in `{code}`"
        )
    told = phrase(
        words, tick=root.tick, line=own.line, file=own.file, deed=root.deed, code=own.code
    )
    is_the_same = (cause.file, cause.line) == (own.file, own.line)
    if cause.line is None or (is_the_same and root.is_stale):
        return replace(own, why=told, step=cause.step, condition=cause.condition), None
    if is_the_same:
        return cause, None
    why = phrase("{why}. It begins earlier: {told}", why=cause.why, told=told)
    return replace(cause, why=why), RootLine(own.file, own.line, own.code, root.tick or tick)


def _stale(flow: Flow) -> Root | None:
    if (copy := stale_copy(flow)) is None:
        return None
    words = "undoes the push of line {line}, from a copy of its place that was not pushed"
    return Root(copy.write, copy.axis, phrase(words, line=copy.push.line), is_stale=True)


def _is_in_any(box: Box, solids: Sequence[Box]) -> bool:
    return any(min(escapes(box, solid)) > INSIDE_FROM_PX for solid in solids)


def _entry(
    flow: Flow, move: Move, solids: Sequence[Box], push: Culprit | None = None
) -> Root | None:
    """The line that took the player into a solid that it is in at the end, or before `push`."""
    tracks = [flow.track(axis, 2 * max(move.start.size) + move.moved.length) for axis in (0, 1)]
    order = {id(write): index for index, write in flow.writes.items()}
    writes = sorted(
        ((w, axis) for axis in (0, 1) for w in tracks[axis]), key=lambda each: order[id(each[0])]
    )
    box, steps = move.start, list[tuple[Write, Axis, Box, float]]()
    for write, axis in writes:
        if push and order[id(write)] >= order[id(push.at)]:
            break
        by = move.end[axis] + write.value - tracks[axis][-1].value - box[axis]
        steps.append((write, axis, box, by))
        box = box.moved(AXES[axis] * by)
    met = [solid for solid in solids if _is_in_any(box, [solid])]
    # To step into a solid and be pushed back along the same axis is what sound code does.
    own = [
        w
        for w, axis, _, by in steps
        if push and axis == push.axis and abs(by) > 0.5 and not w.is_conditional
    ]
    for write, axis, before, by in reversed(steps if met else ()):
        if not _is_in_any(before, met):
            if push and axis == push.axis and not (own and order[id(own[-1])] > order[id(write)]):
                return None
            has_grown = move.end[2 + axis] > move.start[2 + axis]
            way = WAY_OUT[OPPOSITE[side_towards(axis, by)]]
            words = "makes it grow into a solid" if has_grown else "moves it {way} into a solid"
            return Root(write, axis, phrase(words, way=way))
    return None
