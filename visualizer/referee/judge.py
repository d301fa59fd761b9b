"""The referee: every test of one move, and what must be remembered for the next."""

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.referee import overlaps
from visualizer.referee.faults import Fault
from visualizer.referee.jitter_and_bias import (
    JITTER_FROM,
    find_bias,
    find_jitter,
    is_at_rest,
    last_seen,
    paces_after,
    shaking_after,
)
from visualizer.referee.move import Move, Watch, inset_by
from visualizer.referee.rattles import BOUNCE_TICKS, flies_like_a_ball, judge_rattle
from visualizer.referee.rests import judge_ride, judge_sinking
from visualizer.referee.solids import Solid, Solids
from visualizer.referee.stops import find_stop, judge_climb
from visualizer.referee.teleports import find_teleport
from visualizer.referee.tunnels import find_fall_through, find_slow_tunnel, find_tunnel

UNSEEN = Watch()


def judge(move: Move, watch: Watch, around: Solids) -> tuple[list[Fault], Watch]:
    if move.inset is not ZERO:
        start, end = (inset_by(box, move.inset) for box in (move.start, move.end))
        move = replace(move, start=start, end=end)
    start, end, wish = move.start, move.end, move.wish
    near = around.near(start.union(end))
    may_be_pressed = move.crushed or (near and (around.fastest or watch.is_squeezed))
    pressing = overlaps.pressing_on(move, watch.is_squeezed, around) if may_be_pressed else []
    if move.crushed or (pressing and move.crushed is None):
        return [overlaps.find_crush(pressing, around)], Watch(is_squeezed=bool(pressing))

    moved = Vec(end[0] - start[0], end[1] - start[1])
    found, leap = list[Fault | None](), find_teleport(move, watch, around)
    is_resting = moved.dot(watch.shaken) < 0 and is_at_rest(move, around)
    after = Watch(
        moved, wish, last_seen(moved, watch), shaking_after(wish, moved, watch, is_resting)
    )
    after.is_squeezed, after.paces, after.climb = bool(pressing), watch.paces, watch.climb
    found += _judge_overlap(move, watch, after, leap, near, around), leap
    if leap:
        if not leap.is_serious:
            return list(filter(None, found)), UNSEEN
        after.moved = after.entered_from = None
    if near or watch.entered_from:
        found.append(_judge_passage(move, watch, after, near, around))
    if wish is not None and not leap and not pressing:
        found += _judge_stops(move, watch, after, around)
    if near and not any(fault and fault.is_serious for fault in found):
        sunk, after.sunk_ticks = judge_sinking(move, watch, near, around)
        found.append(sunk)
    if not moved[0] and (watch.slip or around.fastest or move.is_logged):
        left, after.slip = judge_ride(move, watch.slip, around)
        found.append(left)
    if near and move.is_logged:
        rattle, after.turns = judge_rattle(move, watch, near, around)
        found.append(rattle)
    if after.shaking and not after.turns:
        found.append(find_jitter(move, watch, after, around))
    return list(filter(None, found)), after


# Each of these three fills in its own part of the watch that comes `after` the move.


def _judge_overlap(
    move: Move, watch: Watch, after: Watch, leap: Fault | None, near: list[Solid], around: Solids
) -> Fault | None:
    depth, solid = overlaps.depth_of(move.end, near, around)
    if solid is None or depth <= overlaps.INSIDE_FROM_PX:
        return None
    entered_from = watch.entered_from if watch.inside_ticks else move.start
    after.entered_from = entered_from and entered_from.moved(solid.movement)
    after.inside_ticks = watch.inside_ticks + 1
    inside = overlaps.find_inside(move, depth, solid, after.inside_ticks, around)
    if leap and leap.is_serious:
        return replace(inside, is_serious=True)
    may_bounce = after.inside_ticks <= BOUNCE_TICKS or watch.turns
    is_a_ball = move.is_logged and flies_like_a_ball(move.moved, watch.moved)
    return replace(inside, is_serious=False) if is_a_ball and may_bounce else inside


def _judge_passage(
    move: Move, watch: Watch, after: Watch, near: list[Solid], around: Solids
) -> Fault | None:
    (x, y, width, height), tunnel = move.end, None
    if near:
        tunnel, after.is_sinking = find_fall_through(move, watch.is_sinking, near, around)
        furthest = max(abs(x - move.start[0]), abs(y - move.start[1])) + around.fastest
        if furthest > min(width, height) / 2:
            tunnel = find_tunnel(move, near, around) or tunnel
    has_come_out = after.moved is not None and not after.inside_ticks
    if watch.entered_from and has_come_out and not tunnel:
        return find_slow_tunnel(watch.entered_from, move.end, watch.inside_ticks, around)
    return tunnel


def _judge_stops(move: Move, watch: Watch, after: Watch, around: Solids) -> list[Fault | None]:
    across, lost_across = find_stop(move, 0, watch.held[0], around)
    down, lost_down = find_stop(move, 1, watch.held[1], around)
    after.held, end, bias = Vec(lost_across, lost_down), move.end, None
    if any(each.is_sloping for each in around.near(end.grown(1))):
        stall, after.climb = judge_climb(move, watch.climb, around)
        across = across or stall
    if watch.paces or not (end[0] % 1 and end[1] % 1):
        after.paces = paces_after(move, watch)
        bias = find_bias(move, after.paces)
    return [across, None if across and down and across.kind == down.kind else down, bias]


def after_a_plain_move(start: Box, end: Box, wish: Vec | None, watch: Watch) -> Watch | None:
    """What `judge` remembers of a move with no fault in it. None if it must still look."""
    moved, shaken = Vec(end[0] - start[0], end[1] - start[1]), watch.shaken
    seen = last_seen(moved, watch)
    has_turned = seen[0] * shaken[0] < 0 or seen[1] * shaken[1] < 0
    if has_turned or watch.paces or watch.entered_from or watch.shaking >= JITTER_FROM:
        return None
    shaking = shaking_after(wish, moved, watch) if watch.shaking else 0
    return Watch(moved, wish, seen, shaking, climb=watch.climb)
