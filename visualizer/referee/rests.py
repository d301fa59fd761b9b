"""Bodies that stand wrongly: sunk in a one-way platform, or still while their platform leaves."""

from visualizer.core.geometry import Box, Vec
from visualizer.core.text import phrase
from visualizer.referee.clearance import TOUCHING_PX
from visualizer.referee.faults import FLOATING, LEFT_BEHIND, Fault
from visualizer.referee.move import Move, Watch, is_slight
from visualizer.referee.solids import Solid, Solids

_FOOTING_PX, _SHORTEST_SLIP_PX = 1.01, 8
# At the top of a jump, code that rounds may stand still for a few ticks.
_SUNK_TICKS = 6


def _underfoot(body: Box, around: Solids) -> list[Solid]:
    soles = Box(body.left, body.bottom, body.width, 0).grown(_FOOTING_PX)
    soles = soles._replace(left=body.left + TOUCHING_PX, width=body.width - 2 * TOUCHING_PX)
    return [solid for solid in around.near(soles) if solid.box.overlap(soles)]


def _is_on_top(body: Box, solid: Solid) -> bool:
    return solid.is_sloping or abs(body.bottom - solid.box.top) <= _FOOTING_PX


def judge_sinking(
    move: Move, watch: Watch, near: list[Solid], around: Solids
) -> tuple[Fault | None, int]:
    """Also for how many ticks it has now rested so."""
    end, is_pulled = move.end, move.wish is not None and move.wish.y > 0
    for solid in near if is_pulled or watch.is_sinking else ():
        depth, is_still = end.bottom - solid.box.top, move.moved.y == solid.movement.y
        is_a_ledge = solid.one_way == "top" and solid.is_firm and not solid.slope
        is_sunk = is_a_ledge and _FOOTING_PX < depth < end.height / 2 and solid.depth(end) > 0
        if is_sunk and is_still and not any(_is_on_top(end, s) for s in _underfoot(end, around)):
            words = "comes to rest {depth} px below the top of {solid}"
            what = phrase(words, depth=depth, solid=around.name_of(solid))
            fault = FLOATING.fault(what, depth, solid, "bottom", is_slight(depth, end))
            ticks = watch.sunk_ticks + 1
            return fault if ticks >= (2 if watch.is_sinking else _SUNK_TICKS) else None, ticks
    return None, 0


def judge_ride(move: Move, slip: float, around: Solids) -> tuple[Fault | None, float]:
    """Also how far its platform has now gone without it. A log need not show that it has weight."""
    end, wish = move.end, move.wish or Vec(0, 0)
    if move.moved.x or wish.x or wish.y < 0 or not (wish.y or move.is_logged):
        return None, 0
    ground = [solid for solid in _underfoot(end, around) if _is_on_top(end, solid)]
    if not ground or any(solid.is_sloping for solid in ground):
        return None, 0
    # A platform that moves by whole pixels may pause between two of them.
    platform = min(ground, key=lambda solid: abs(solid.movement.x))
    ahead = end.moved(Vec(platform.movement.x, 0)).grown(_FOOTING_PX)
    ahead = ahead._replace(top=end.top + _FOOTING_PX, height=end.height - 3 * _FOOTING_PX)
    if any(solid.depth(ahead) > 0 for solid in around.near(ahead) if solid.is_wall):
        return None, 0
    slip += abs(platform.movement.x)
    if not platform.movement.x or slip < max(end.width / 2, _SHORTEST_SLIP_PX):
        return None, slip
    words = "stays where it is while {solid}, which it stands on, goes {far} px"
    what = phrase(words, solid=around.name_of(platform), far=slip)
    return LEFT_BEHIND.fault(what, slip, platform, "bottom"), slip
