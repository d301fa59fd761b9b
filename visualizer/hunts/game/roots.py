"""Going back from a fault in a game to where things first went wrong, and were not put right."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from visualizer.core.geometry import ZERO, Box
from visualizer.core.text import phrase
from visualizer.hunts.game.experiments.suspects import Replay
from visualizer.hunts.game.frames import GameFrame, Thing, name_of
from visualizer.hunts.game.kinds import Kinds
from visualizer.hunts.game.missed_tests import MissedTests, WayIn
from visualizer.hunts.game.step_roots import both_at_once, hang_root, long_step
from visualizer.hunts.game.tolerances import FLUSH_PX
from visualizer.referee.clearance import TOUCHING_PX
from visualizer.referee.faults import Fault
from visualizer.referee.flow import Flow, Write
from visualizer.referee.line_blame import Culprit, is_a_leap
from visualizer.referee.move import Axis, Move, inset_by, side_towards
from visualizer.referee.roots import (
    Root,
    entry_in,
    is_in_any,
    is_placed_by,
    stale_root,
    way_of,
    wrong_branch,
)
from visualizer.referee.solids import SIDES, escapes
from visualizer.usercode.game.protocol import GameReply

# Gravity may take this long to press a resting player on the floor again.
_MOST_FRAMES_AT_REST = 6


@dataclass
class RootFinder:
    _replay: Replay
    _kinds: Kinds
    _watch: Callable[[int, Box | None], GameReply]
    """Follows a frame of the replay, and the changes of one solid in it."""
    _missed: MissedTests

    def root_of(
        self, fault: Fault, tick: int, reply: GameReply, culprit: Culprit | None
    ) -> Root | None:
        """`reply` is of that frame."""
        flow, move = reply.flow, self._replay.moves.get(tick)
        if flow and move and culprit and is_a_leap(fault, move):
            held = self._replay.route[tick - 1]
            return stale_root(flow) or long_step(flow, move, culprit, held.ms * held.is_long)
        if self._replay.body or move is None or fault.kind in ("bias", "escape"):
            return None
        if fault.kind == "left-behind":
            return self._platform(fault, tick)
        if culprit and fault.kind in ("stuck", "snag"):
            root = hang_root(fault, reply, culprit) or both_at_once(reply, culprit)
            if root or fault.kind == "stuck":
                return root
        root = stale_root(flow) or self._misplaced_mask(fault, tick, reply)
        root = root or self._way_in(tick, reply, culprit)
        if flow and culprit and fault.kind == "teleport" and not (root or self.is_inside(tick - 1)):
            return wrong_branch(flow, move, culprit)
        return root

    def is_inside(self, tick: int) -> bool:
        if not ((frames := self._replay.at(tick)) and frames[0].player):
            return False
        body = inset_by(frames[0].player, self._kinds.inset)
        return is_in_any(body, [thing.box for thing in self._walls(frames[0])])

    def _way_in(self, own: int, reply: GameReply, culprit: Culprit | None) -> Root | None:
        """Back to the frame in which it went into a solid, and was not put out again."""
        tick = own
        while tick > self._replay.first_tick and self.is_inside(tick - 1):
            tick -= 1
        if tick < own:
            root = self._entry(tick, self._watch(tick, None), None)
            return root and root._replace(tick=tick)
        if culprit is None or culprit.deed == "moves":
            return self._entry(tick, reply, None)
        if culprit.deed == "lets by":  # That test is evidence enough, short of a classic mistake.
            root = self._entry(tick, reply, None)
            return root if root and root.mistake else None
        if culprit.deed not in ("pushes", "stops"):
            return None
        return self._sunken_rest(tick, reply.flow, culprit) or self._entry(tick, reply, culprit)

    def _entry(self, tick: int, reply: GameReply, push: Culprit | None) -> Root | None:
        """With a `push`, it is the solid that the player was in just before that."""
        frames, flow = self._replay.at(tick - 1, 2), reply.flow
        boxes = [frame.player for frame in frames if frame.player]
        if len(boxes) < 2:
            return None
        move, walls = Move(boxes[0], boxes[1], None), self._walls(frames[1])
        root = stale_root(flow) or _growth(reply, walls) or self._solid_moving_in(tick, move, reply)
        entry = entry_in(flow, move, [thing.box for thing in walls], push) if flow else None
        if root or (entry and entry.is_a_push):
            return root or (entry and entry.root)
        if flow and entry:
            thing = next(each for each in walls if each.box == entry.solid)
            until = _turn_of(flow, push, entry.write) if push else None
            way = WayIn(reply, move, thing, side_towards(entry.axis, entry.by), entry.write, until)
            return self._missed.root_of(way) or (entry.root if entry.is_mixed else None)
        way_in = None if push else self._shaped_way_in(frames[1], move, reply)
        return self._missed.root_of(way_in) if way_in else None

    def _shaped_way_in(self, frame: GameFrame, move: Move, reply: GameReply) -> WayIn | None:
        """Where boxes do not tell: into a mask or a circle, or with no numbers to follow."""
        firm = (t for t in frame.near if self._kinds.of(t.kind) == "solid")
        thing = max(firm, key=lambda each: min(escapes(move.end, each.box)), default=None)
        if thing is None or not (is_in_any(move.end, [thing.box]) and any(move.moved)):
            return None
        now, ways = escapes(move.end, thing.box), enumerate(move.moved)
        side = min((side_towards(axis, by) for axis, by in ways if by), key=now.of)
        track = reply.flow.track(int(side in SIDES[2:]), math.inf) if reply.flow else []
        return WayIn(reply, move, thing, side, next(iter(track), None))

    def _solid_moving_in(self, tick: int, move: Move, reply: GameReply) -> Root | None:
        """A scroll that moves the tiles and the player alike is not this."""
        (after,) = self._replay.at(tick)
        reach = move.start.grown(max(move.start.size))
        is_scrolling = bool(reply.flow and any(reply.flow.anchors) and any(reply.scroll))
        near = [t for t in self._walls(after) if t.box.overlap(reach)]
        for thing in sorted(near, key=lambda t: -min(escapes(move.end, t.box))):
            if not (is_scrolling or any(thing.movement)):
                continue
            changes = self._watch(tick, thing.box.moved(-thing.movement)).changes
            steps = {c.after[0].origin - c.before[0].origin for c in changes if c.before[0]}
            for change in changes:
                (body, now), was = change.after, change.before[1]
                if was and now and is_in_any(body, [now]) and not is_in_any(body, [was]):
                    by, words = now.origin - was.origin, "moves the {name} at {at} {way} into it"
                    axis = int(abs(by.y) > abs(by.x))
                    facts = {"name": name_of(thing.kind), "at": thing.box.origin}
                    deed = phrase(words, way=way_of(axis, by[axis]), **facts)
                    if by not in steps:
                        return Root(change.file, change.line, deed, "moving-solid")
        return None

    def _platform(self, fault: Fault, tick: int) -> Root | None:
        """The line that would carry the player is missing, and belongs beside this one."""
        for thing in self._replay.at(tick)[0].near:
            if fault.solid and thing.box == fault.solid.box:
                for change in self._watch(tick, thing.box.moved(-thing.movement)).changes:
                    if change.before[1] != change.after[1]:
                        deed = phrase("moves the platform, and nothing moves its rider as far")
                        return Root(change.file, change.line, deed, "not-carried")
        return None

    def _sunken_rest(self, tick: int, flow: Flow | None, push: Culprit) -> Root | None:
        """To rest a pixel inside the floor is harmless, until the floor is taken for a wall."""
        axis: Axis = 0 if push.axis else 1
        if not (flow and (frames := self._replay.at(tick - 1))):
            return None
        frame = frames[0]
        walls, depth = [t.box for t in self._walls(frame)], self._kinds.inset[axis]
        floors = [w for w in walls if frame.player and min(escapes(frame.player, w)) > TOUCHING_PX]
        if not (depth and isinstance(push.at, Write) and is_placed_by(flow, push.at, floors)):
            return None
        deed = phrase("puts it {depth} px inside a solid", depth=depth)
        for then in range(tick - 1, max(tick - 1 - _MOST_FRAMES_AT_REST, 0), -1):
            if (earlier := self._watch(then, None).flow) is None:
                break
            for write in earlier.track(axis, math.inf):
                if is_placed_by(earlier, write, walls):
                    return Root(write.file, write.line, deed, tick=then)
        return None

    def _misplaced_mask(self, fault: Fault, tick: int, reply: GameReply) -> Root | None:
        """One tested at the wrong offset agrees with itself, and only the boxes disagree."""
        move, solid = self._replay.moves[tick], fault.solid
        box = solid and self._replay.at(tick)[0].near[solid.owner.index].box
        misses = [
            (test, (own.origin - other.origin) - (move.end.origin - box.origin))
            for test in reply.tests
            for own, other in ((test.one, test.other), (test.other, test.one))
            if box and test.is_by_mask and (own.size, other.size) == (move.end.size, box.size)
        ]
        test, miss = min(misses, key=lambda each: each[1].length, default=(None, ZERO))
        if test is None or test.written_at is None or miss.length <= move.moved.length + FLUSH_PX:
            return None
        deed = phrase("has its mask tested about {far} px from where it is", far=round(miss.length))
        return Root(*test.written_at, deed, "mask-offset")

    def _walls(self, frame: GameFrame) -> list[Thing]:
        """None for a player that is not a box, as its box may overlap anything."""
        conducts = ((t, self._kinds.conduct_of(t.kind)) for t in frame.near if not frame.core)
        return [t for t, c in conducts if c.is_a_wall and not (t.mask or c.surface)]


def _turn_of(flow: Flow, push: Culprit, step: Write) -> int:
    """The line at which the push's axis begins. If its step came first, that is at once."""
    later = (each.step or 0 for each in flow.track(push.axis, math.inf) if each is not push.at)
    first = step.step or 0
    return min((each for each in later if first < each < (push.at.step or 0)), default=first)


def _growth(reply: GameReply, walls: Sequence[Thing]) -> Root | None:
    boxes = [thing.box.moved(reply.scroll) for thing in walls]
    for change in reply.changes:
        was, now = change.before[0], change.after[0]
        is_larger = was and (now.width > was.width or now.height > was.height)
        if was and is_larger and is_in_any(now, boxes) and not is_in_any(was, boxes):
            words = "makes it grow from {was} to {now}, into a solid"
            deed = phrase(words, was=was.size, now=now.size)
            return Root(change.file, change.line, deed, "resize")
    return None


def is_put_there(flow: Flow) -> bool:
    """One line sets both its x and its y, to numbers of no box, as a respawn does."""
    ends = [flow.writes[end] for end in flow.ends if end is not None]
    is_one_line = len(ends) == 2 and ends[0].line and len({(w.file, w.line) for w in ends}) == 1
    return bool(is_one_line) and not any(any(flow.inputs_of(each.terms)) for each in ends)
