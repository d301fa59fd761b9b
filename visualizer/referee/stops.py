"""Bodies that lose part of their step with no solid to account for it: snag, gap, stuck, floating.

Sound movers disagree at corners. So a stop is accounted for by any solid that is ahead of the body
at any place that it passed on the other axis.

To a mover that knows nothing of slopes they are walls, so a stop counts only after a climb.
"""

import math

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import phrase
from visualizer.referee.clearance import TOUCHING_PX, blocking_face, forbidden_by
from visualizer.referee.faults import FLOATING, GAP, SNAG, STUCK, Fault
from visualizer.referee.move import AXES, Axis, Climb, Move, core_of, is_slight, side_towards
from visualizer.referee.overlaps import INSIDE_FROM_PX, deepest
from visualizer.referee.solids import OPPOSITE, OUTWARD, WAY_IN, Side, Solid, Solids, edge, escapes

_NOTICED_PX = 1.0
_HAIR = 1e-9
# Moving by whole pixels and carrying the remainder never loses this much in all.
_HELD_PX = 2.0
_ALIGNED_PX = 0.05
_PAST_THE_FACE_PX = 2.0
_FOOTING_PX = 0.6
_BRISK_TICKS = 4
_LOOK_AHEAD_PX = (0.5, 1, 2, 3)
# Over a shorter run, one stair of a slope of pixels would pass for a steep slope.
_SHORTEST_RUN_ON_PIXELS = 3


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
    total = _total_loss(move, axis, held + lost) if is_still and not carried else 0
    if lost - carried <= slack and not (unseen and total > _HELD_PX):
        return None, total
    if ahead and room <= abs(wished) and not unseen:
        what = phrase("stops {room} px short of {solid}", room=room, solid=around.name_of(ahead))
        is_slowing = move.is_logged and moved * way > 0 and room > lost
        return GAP.fault(what, room, ahead, side, is_slowing or is_slight(room, move.end)), total
    # A game may stop its player on purpose, so a log must show that a solid had a part in it.
    is_held = touching and is_still and (held or _is_undone(move, axis, way * lost))
    if move.is_logged and not (unseen or is_held):
        return None, total
    if is_still and not unseen and (holder := _holder_of(move, axis, touching)):
        words = "sticks to {solid}, and loses {lost} px of its step {way}"
        what = phrase(words, solid=around.name_of(holder), lost=lost, way=WAY_IN[side])
        return STUCK.fault(what, lost, holder, side), total
    return _stopped_by(unseen, move, side, lost, around), total


def _holder_of(move: Move, axis: Axis, touching: list[Solid]) -> Solid | None:
    """One that it is pressed against and should slide along, or that it is trying to leave."""
    wish, other = move.wish or ZERO, 1 - axis
    sides = [side_towards(axis, -wish[axis])]
    if wish[other]:
        sides.append(side_towards(other, wish[other]))
    for wall in (each for each in touching if each.is_wall and not each.is_sloping):
        if any(abs(_room_to(move.end, side, wall.box)) <= _NOTICED_PX for side in sides):
            return wall
    return None


def _is_undone(move: Move, axis: Axis, lost: float) -> bool:
    """Whether it had made half of what it lost, and was put back."""
    return any((box[axis] - move.end[axis]) / lost > 0.5 for box in move.tried)


def _total_loss(move: Move, axis: Axis, lost: float) -> float:
    """None of a step that whole pixels round away counts towards being held."""
    return 0 if move.end[axis] % 1 == 0 and abs((move.wish or ZERO)[axis]) < 1 else lost


def _clips_a_corner(lane: Box, axis: Axis, solid: Solid, touching: list[Solid]) -> bool:
    """Rounding may put a body a hair into a solid's way. Only at a seam is that a snag."""
    across, box = 1 - axis, solid.box
    ends = lane[across] + lane[across + 2], box[across] + box[across + 2]
    is_in_its_way = lane[across] < ends[1] and box[across] < ends[0]
    beside = (each != solid and each.depth(lane) > -TOUCHING_PX for each in touching)
    return is_in_its_way and not solid.feature and not any(beside)


def _stopped_by(unseen: Solid | None, move: Move, side: Side, lost: float, around: Solids) -> Fault:
    """`unseen` has a face in line with the place where the body stopped, but is not in its way."""
    loss = phrase("loses {lost} px of its step {way}", lost=lost, way=WAY_IN[side])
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
    return SNAG.fault(what, lost, unseen, side, is_corner or lost < _NOTICED_PX)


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
            room = _room_to(lane, side, solid.swept)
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


def judge_climb(
    move: Move, climb: Climb | None, around: Solids
) -> tuple[Fault | None, Climb | None]:
    if move.wish is None or abs(move.wish.x) < 1:
        return None, climb
    way, near = math.copysign(1, move.wish.x), around.near(move.end.grown(4 * _LOOK_AHEAD_PX[-1]))
    ground, feet = _ground_under(move.end, way, near), move.start.moved(Vec(0, _FOOTING_PX))
    if ground is None or deepest(feet, around.near(move.start.grown(1)))[0] <= 0:
        return None, climb
    run, rise = move.moved.x * way, min(move.wish.y, 0) - move.moved.y
    lost, keeps_speed = abs(move.wish.x) - run, bool(climb and climb.brisk_ticks >= _BRISK_TICKS)
    if (climb := _climb_after(climb, ground, run, rise, lost)) is None:
        return None, None
    gradient = _gradient_of(ground, run, rise) if ground.slope else climb.gradient
    is_held = gradient <= climb.gradient + 1e-6 and _is_held(move, keeps_speed, gradient, lost)
    if not is_held or _is_blocked(move.end, Vec(way, -gradient), near):
        return None, climb
    side = side_towards(0, way)
    words = "is stopped part of the way up {solid}, and loses {lost} px of its step {way}"
    what = phrase(words, solid=around.name_of(ground), lost=lost, way=WAY_IN[side])
    return SNAG.fault(what, lost, ground, side, is_excused=lost < 1), climb


def _gradient_of(ground: Solid, run: float, rise: float) -> float:
    if ground.slope:
        return ground.slope.part.height / ground.slope.part.width
    return (rise - 1) / run if run >= _SHORTEST_RUN_ON_PIXELS else 0


def _climb_after(
    climb: Climb | None, ground: Solid, run: float, rise: float, lost: float
) -> Climb | None:
    gradient, known = _gradient_of(ground, run, rise), climb or Climb(0, 0)
    if run > 0 and gradient > 0 and rise > 0.9 * gradient * run:
        climb = Climb(max(gradient, known.gradient), min(known.brisk_ticks + 1, _BRISK_TICKS))
    return Climb(climb.gradient, 0) if climb and lost > TOUCHING_PX else climb


def _is_blocked(box: Box, uphill: Vec, near: list[Solid]) -> bool:
    for ahead in (box.moved(uphill * far - Vec(0, 2 * TOUCHING_PX)) for far in _LOOK_AHEAD_PX):
        # At the joint of two slopes it may be a hair inside both.
        if any(s.depth(ahead) > max(s.depth(box), 0) + TOUCHING_PX for s in near):
            return True
        # A solid that has moved out of the way in this tick may still have held it.
        if any(s.depth(ahead.moved(s.movement)) > 0 for s in near if any(s.movement)):
            return True
    return False


def _ground_under(box: Box, way: float, near: list[Solid]) -> Solid | None:
    """A slope that it stands on, and that rises in front of it."""
    feeler, rising = box.moved(Vec(0, _FOOTING_PX)), "bottom-right" if way > 0 else "bottom-left"
    uphill = (s for s in near if s.owner.kind == "mask" or (s.tile and s.tile.slope == rising))
    return next((s for s in uphill if not any(s.movement) and s.depth(feeler) > 0), None)


def _is_held(move: Move, keeps_speed: bool, gradient: float, lost: float) -> bool:
    """Sound code may slow a body on a slope, or slide it along one."""
    assert move.wish is not None
    across, down = abs(move.wish.x), move.wish.y
    sliding = min(across, (across - gradient * down) / (1 + gradient**2))
    is_whole = move.end.left % 1 == 0
    if keeps_speed and down < across / 2:
        return lost > (1 if is_whole else 0.25)
    return across - lost < min(sliding / 2, sliding - 1)
