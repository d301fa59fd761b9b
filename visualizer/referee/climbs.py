"""Bodies that walk up slopes, and are then stopped by one that is no steeper.

To a mover that knows nothing of slopes they are walls, so a stop counts only after a climb.
"""

import math

from visualizer.core.geometry import Box, Vec
from visualizer.core.phrases import phrase
from visualizer.referee.fault import Fault
from visualizer.referee.kinds import SNAG
from visualizer.referee.move import Climb, Move, side_towards
from visualizer.referee.overlaps import deepest
from visualizer.solids.clearance import TOUCHING_PX
from visualizer.solids.sides import OPPOSITE, WAY_OUT
from visualizer.solids.solid import Solid, Solids

_FOOTING_PX = 0.6
_BRISK_TICKS = 4
_LOOK_AHEAD_PX = (0.5, 1, 2, 3)
# Over a shorter run, one stair of a slope of pixels would pass for a steep slope.
_SHORTEST_RUN_ON_PIXELS = 3


def judge_climb(
    move: Move, climb: Climb | None, around: Solids
) -> tuple[Fault | None, Climb | None]:
    if move.wish is None or abs(move.wish.x) < 1:
        return None, climb
    wish, moved, end = move.wish, move.moved, move.end
    way = math.copysign(1, wish.x)
    near = around.near(end.grown(4 * _LOOK_AHEAD_PX[-1]))
    ground = _ground_under(end, way, near)
    if (
        ground is None
        or deepest(move.start.moved(Vec(0, _FOOTING_PX)), around.near(move.start.grown(1)))[0] <= 0
    ):
        return None, climb
    run, rise = moved.x * way, min(wish.y, 0) - moved.y
    lost = abs(wish.x) - run
    if ground.slope:
        gradient = ground.slope.part.height / ground.slope.part.width
    else:
        gradient = (rise - 1) / run if run >= _SHORTEST_RUN_ON_PIXELS else 0
    keeps_speed = climb is not None and climb.brisk_ticks >= _BRISK_TICKS
    if run > 0 and gradient > 0 and rise > 0.9 * gradient * run:
        steepest = max(gradient, climb.gradient) if climb else gradient
        climb = Climb(steepest, min(climb.brisk_ticks + 1, _BRISK_TICKS) if climb else 1)
    if climb and lost > TOUCHING_PX:
        climb = Climb(climb.gradient, 0)
    gradient = gradient if ground.slope or not climb else climb.gradient
    if (
        climb is None
        or gradient > climb.gradient + 1e-6
        or not _is_held(move, keeps_speed, gradient, lost)
    ):
        return None, climb
    ahead = [
        end.moved(Vec(way, -gradient) * far - Vec(0, 2 * TOUCHING_PX)) for far in _LOOK_AHEAD_PX
    ]
    # At the joint of two slopes it may be a hair inside both.
    if any(s.depth(box) > max(s.depth(end), 0) + TOUCHING_PX for s in near for box in ahead):
        return None, climb
    # A solid that has moved out of the way in this tick may still have held it.
    if any(s.depth(b.moved(s.movement)) > 0 for s in near if any(s.movement) for b in ahead):
        return None, climb
    side = side_towards(0, way)
    words = "is stopped part of the way up {solid}, and loses {lost} px of its step {way}"
    what = phrase(words, solid=around.name_of(ground), lost=lost, way=WAY_OUT[OPPOSITE[side]])
    return SNAG.fault(what, lost, ground, side, is_excused=lost < 1), climb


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
