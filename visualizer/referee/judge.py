"""The referee: every test of one move, and what must be remembered for the next."""

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.referee.faults import Fault
from visualizer.referee.jitter_and_bias import (
    JITTER_FROM,
    find_bias,
    find_jitter,
    last_seen,
    paces_after,
    shaking_after,
)
from visualizer.referee.move import Move, Watch, inset_by
from visualizer.referee.overlaps import (
    INSIDE_FROM_PX,
    depth_of,
    find_crush,
    find_inside,
    pressing_on,
)
from visualizer.referee.solids import Solids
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
    depth, solid = depth_of(end, near, around)
    is_inside = depth > INSIDE_FROM_PX
    may_be_pressed = move.crushed or (near and (around.fastest or watch.is_squeezed))
    pressing = pressing_on(move, watch.is_squeezed, around) if may_be_pressed else []
    if move.crushed or (pressing and move.crushed is None):
        return [find_crush(pressing, around)], Watch(is_squeezed=bool(pressing))

    found: list[Fault | None] = []
    inside_ticks = watch.inside_ticks + 1 if is_inside else 0
    leap = find_teleport(move, watch, around)
    if solid and is_inside:
        inside = find_inside(move, depth, solid, inside_ticks, around)
        found.append(replace(inside, is_serious=True) if leap and leap.is_serious else inside)
    found.append(leap)
    if leap and not leap.is_serious:
        return list(filter(None, found)), UNSEEN

    whole = Vec(end[0] - start[0], end[1] - start[1])
    is_sinking = False
    if near:
        tunnel, is_sinking = find_fall_through(move, watch.is_sinking, near, around)
        if max(abs(whole[0]), abs(whole[1])) + around.fastest > min(end[2], end[3]) / 2:
            tunnel = find_tunnel(move, near, around) or tunnel
        found.append(tunnel)
    entered_from = None
    if solid and is_inside:
        entered_from = watch.entered_from if watch.inside_ticks else start
        entered_from = entered_from and entered_from.moved(solid.movement)
    elif watch.entered_from and not (leap or (near and found[-1])):
        found.append(find_slow_tunnel(watch.entered_from, end, watch.inside_ticks, around))

    held, paces, climb = ZERO, watch.paces, watch.climb
    if wish is not None and not leap and not pressing:
        across, lost_across = find_stop(move, 0, watch.held[0], around)
        down, lost_down = find_stop(move, 1, watch.held[1], around)
        if any(each.is_sloping for each in around.near(end.grown(1))):
            stall, climb = judge_climb(move, climb, around)
            across = across or stall
        found += (across, None if across and down and across.kind == down.kind else down)
        held = Vec(lost_across, lost_down)
        if paces or not (end[0] % 1 and end[1] % 1):
            paces = paces_after(move, watch)
            found.append(find_bias(move, paces))

    after = Watch(
        moved=None if leap else whole,
        wished=wish,
        shaken=last_seen(whole, watch),
        shaking=shaking_after(wish, whole, watch),
        inside_ticks=inside_ticks,
        is_squeezed=bool(pressing),
        is_sinking=is_sinking,
        held=held,
        paces=paces,
        entered_from=None if leap else entered_from,
        climb=climb,
    )
    if after.shaking:
        found.append(find_jitter(move, after, around))
    return list(filter(None, found)), after


def after_a_plain_move(start: Box, end: Box, wish: Vec | None, watch: Watch) -> Watch | None:
    """What `judge` remembers of a move with no fault in it. None if it must still look."""
    moved, shaken = Vec(end[0] - start[0], end[1] - start[1]), watch.shaken
    seen = last_seen(moved, watch)
    has_turned = seen[0] * shaken[0] + seen[1] * shaken[1] < 0
    shaking = shaking_after(wish, moved, watch) if has_turned or watch.shaking else 0
    if watch.paces or watch.entered_from or shaking >= JITTER_FROM:
        return None
    return Watch(moved, wish, seen, shaking, climb=watch.climb)
