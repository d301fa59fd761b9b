"""Bodies that lose part of their step with no solid to account for it: snag, gap and floating.

Sound movers disagree at corners. So a stop is accounted for by any solid that is ahead of the body
at any place that it passed on the other axis.
"""

import math

from visualizer.core.geometry import Box, Vec
from visualizer.core.phrases import phrase
from visualizer.referee.fault import Fault
from visualizer.referee.kinds import FLOATING, GAP, SNAG
from visualizer.referee.move import AXES, Axis, Move, core_of, side_towards
from visualizer.referee.overlaps import INSIDE_FROM_PX
from visualizer.solids.clearance import TOUCHING_PX, blocking_face, forbidden_by
from visualizer.solids.sides import OPPOSITE, OUTWARD, WAY_OUT, Side, edge, escapes
from visualizer.solids.solid import Solid, Solids

_NOTICED_PX = 1.0
_HAIR = 1e-9
# Moving by whole pixels and carrying the remainder never loses this much in all.
_HELD_PX = 2.0
_ALIGNED_PX = 0.05
_PAST_THE_FACE_PX = 2.0


def find_stop(move: Move, axis: Axis, held: float, around: Solids) -> tuple[Fault | None, float]:
    """Also how much it has now lost in all, if it is being held still for no reason."""
    assert move.wish is not None
    wished, moved = move.wish[axis], move.moved[axis]
    way = math.copysign(1, wished)
    lost = min((wished - moved) * way, abs(wished))
    is_still = abs(moved) < _ALIGNED_PX
    if lost <= (_ALIGNED_PX if is_still else _NOTICED_PX):
        return None, 0
    lane = _lane(move, axis)
    near = around.near(lane.union(lane.moved(AXES[axis] * (way * (lost + 2)))).grown(_HAIR))
    side = side_towards(axis, way)
    stoppers = [solid for solid in near if _can_stop(solid, move, side, lane)]
    room, ahead = _room_ahead(lane, side, stoppers, lost + 2)
    # Code that keeps whole pixels also drops the fraction that a body started with.
    slack = _NOTICED_PX + (move.start[axis] % 1 > 0 and move.end[axis] % 1 == 0)
    if room <= slack + move.inset[axis]:
        return None, 0
    touching = around.near(move.start.union(lane).grown(1.5))
    carried = max((abs(solid.movement[axis]) for solid in touching), default=0)
    unseen = next((s for s in touching if _is_aligned(lane, side, s)), None)
    if unseen and _clips_a_corner(lane, axis, unseen, touching):
        return None, 0
    is_rounded_away = abs(wished) < 1 and not (move.end[0] % 1 or move.end[1] % 1)
    total = held + lost if is_still and not carried and not is_rounded_away else 0
    if lost - carried <= slack and not (unseen and total > _HELD_PX):
        return None, total
    if ahead and room <= abs(wished) and not unseen:
        what = phrase("stops {room} px short of {solid}", room=room, solid=around.name_of(ahead))
        is_slowing = move.is_logged and moved * way > 0 and room > lost
        return GAP.fault(what, room, ahead, side, is_slowing), total
    is_undone = any((box[axis] - move.end[axis]) * way > lost / 2 for box in move.tried)
    if move.is_logged and not unseen and not (touching and (held or is_undone) and is_still):
        return None, total
    return _stopped_by(unseen, move, side, lost, around), total


def _clips_a_corner(lane: Box, axis: Axis, solid: Solid, touching: list[Solid]) -> bool:
    """Rounding may put a body a hair into a solid's way. Only at a seam is that a snag."""
    across, box = 1 - axis, solid.box
    ends = lane[across] + lane[across + 2], box[across] + box[across + 2]
    is_in_its_way = lane[across] < ends[1] and box[across] < ends[0]
    beside = (each for each in touching if each != solid and each.depth(lane) > -TOUCHING_PX)
    return is_in_its_way and not solid.sort and not any(True for _ in beside)


def _stopped_by(unseen: Solid | None, move: Move, side: Side, lost: float, around: Solids) -> Fault:
    """`unseen` has a face in line with the place where the body stopped, but is not in its way."""
    loss = phrase("loses {lost} px of its step {way}", lost=lost, way=WAY_OUT[OPPOSITE[side]])
    if unseen is None:
        return SNAG.fault(phrase("{loss}, with nothing in its way", loss=loss), lost, None, side)
    name = around.name_of(unseen)
    if side == "bottom" and unseen.slope:
        words = "stands on nothing at y = {y}, where {solid} has no surface"
        what = phrase(words, y=move.end.bottom - move.pushed.y, solid=name)
        return FLOATING.fault(what, lost, unseen, side)
    words = "snags on the {face} face of {solid}, which is not in its way, and {loss}"
    what = phrase(words, face=OPPOSITE[side], solid=name, loss=loss)
    # To be nudged off the very corner of a one-way platform is no worse than off a block's.
    is_corner = bool(unseen.one_way) and math.isinf(_room_to(core_of(move.start), side, unseen.box))
    return SNAG.fault(what, lost, unseen, side, is_corner)


def _lane(move: Move, axis: Axis) -> Box:
    """Where the body stopped on this axis, and all that it passed on the other."""
    end = move.end.moved(-move.pushed)
    if axis == 0:
        return end.union(Box(end[0], move.start[1], end[2], end[3]))
    return end.union(Box(move.start[0], end[1], end[2], end[3]))


def _can_stop(solid: Solid, move: Move, side: Side, lane: Box) -> bool:
    """Whether it has a face that could have done it."""
    # A face that the body or the solid went past in this tick may have held it on the way.
    passed = max(move.moved.dot(OUTWARD[side]), 0) + abs(solid.movement.dot(OUTWARD[side]))
    sunk = -_room_to(lane, side, solid.box) - passed
    if sunk > _PAST_THE_FACE_PX and not solid.is_sloping:
        # A wall may hold a body that is inside it, which is a fault of its own.
        depths = solid.depth(move.end), solid.depth(move.start.moved(solid.movement))
        return not solid.one_way and (max(depths) > INSIDE_FROM_PX or not solid.is_firm)
    if solid.one_way in (None, "slope", OPPOSITE[side]):
        return True
    # A body that comes at a one-way solid's face may also be nudged off its corner.
    face = blocking_face(solid, move.start.size)
    return face.depth(move.start.origin + solid.movement) <= TOUCHING_PX


def _room_ahead(
    lane: Box, side: Side, solids: list[Solid], most: float
) -> tuple[float, Solid | None]:
    """How far the lane could go on before it met a solid, wherever that was in the tick."""
    found: tuple[float, Solid | None] = math.inf, None
    for solid in solids:
        if solid.slope:
            region = forbidden_by(solid, lane.size + Vec(4, 4) * TOUCHING_PX)
            begin = lane.origin - Vec(2, 2) * TOUCHING_PX
            share = region.entry(begin, begin + OUTWARD[side] * most)
            room = math.inf if share is None else share * most - solid.movement.length
        else:
            swept = solid.box.union(solid.box.moved(-solid.movement))
            room = _room_to(lane, side, swept)
        if room < found[0]:
            found = room, solid
    return found


def _room_to(lane: Box, side: Side, box: Box) -> float:
    ways_out = escapes(lane, box)
    beside = ways_out[2:] if side in ("left", "right") else ways_out[:2]
    is_in_lane = min(beside) > _HAIR and ways_out.of(OPPOSITE[side]) > _HAIR
    return -ways_out.of(side) if is_in_lane else math.inf


def _is_aligned(lane: Box, side: Side, solid: Solid) -> bool:
    """Whether the body stopped just where this solid's face would be, if it went on."""
    return abs(edge(lane, side) - edge(solid.box, OPPOSITE[side])) <= _ALIGNED_PX
