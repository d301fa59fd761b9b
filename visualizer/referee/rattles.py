"""A ball, which may overlap what it bounces off for a few ticks, but must not stay in it."""

from visualizer.core.geometry import Vec
from visualizer.core.text import phrase
from visualizer.referee.faults import STUCK, Fault
from visualizer.referee.move import Move, Watch, side_towards
from visualizer.referee.solids import Solid, Solids

BOUNCE_TICKS, RATTLE_TICKS = 4, 8
"""For how long it may overlap, and how many turns in a row a player would notice."""


def flies_like_a_ball(moved: Vec, last: Vec | None) -> bool:
    """Aslant, and as fast along each axis as it did."""
    speeds = zip(moved, last or (0, 0), strict=True)
    return all(now and abs(abs(now) - abs(was)) < abs(now) / 8 for now, was in speeds)


def judge_rattle(
    move: Move, watch: Watch, near: list[Solid], around: Solids
) -> tuple[Fault | None, int]:
    """Also how often it has now turned. One that homes in on a body turns before or long after."""
    moved, last = move.moved, watch.moved
    turned = [axis for axis in (0, 1) if last and moved[axis] * last[axis] < 0]
    solid = next((each for each in near if each.depth(move.start) > 0), None)
    if not (last and turned and solid and not solid.one_way and flies_like_a_ball(moved, last)):
        return None, 0
    if not watch.turns and solid.depth(move.start.moved(solid.movement * 2 - last * 2)) > 0:
        return None, 0
    words = "is stuck in {solid}, where it turns round in every tick"
    what, axis = phrase(words, solid=around.name_of(solid)), turned[0]
    fault = STUCK.fault(what, abs(moved[axis]), solid, side_towards(axis, moved[axis]))
    return fault if watch.turns >= RATTLE_TICKS - 1 else None, watch.turns + 1
