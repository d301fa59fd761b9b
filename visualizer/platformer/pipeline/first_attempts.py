"""What most people write first. Both snag on the seams between tiles."""

from visualizer.core.geometry import Box
from visualizer.platformer.pipeline import wiki
from visualizer.platformer.pipeline.mover import Mover
from visualizer.platformer.pipeline.passes import ROUNDS, back_off, report, ride
from visualizer.platformer.pipeline.steps import Adjusted, ConstraintSet
from visualizer.referee.solids import Side


def horizontal_first(mover: Mover) -> Box:
    wiki.fit_left_and_right_constraints(mover)
    wiki.fit_top_and_bottom_constraints(mover)
    wiki.check_for_a_crush(mover)
    return mover.box


def each_in_turn(mover: Mover) -> Box:
    """No constraints are kept, so nothing can notice a crush."""
    landed = ConstraintSet("push-out")
    for solid, _ in list(mover.obstacles(mover.box)):
        if mover.box.overlap(solid.box):
            constraints = ConstraintSet("push-out")
            mover.test(solid, mover.box, constraints, mover.wish)
            landed.flags |= _push_out(mover, constraints)
    for _ in range(ROUNDS):
        constraints = ConstraintSet("push-out")
        mover.test_masks(constraints)
        landed.flags |= _push_out(mover, constraints)
    ride(mover, landed)
    return mover.box


def _push_out(mover: Mover, constraints: ConstraintSet) -> set[Side]:
    before, found = mover.box, constraints.tightest
    for side in found:
        back_off(mover, constraints, side)
    if found:
        mover.tick.record(Adjusted("push-out", mover.index, mover.box, before, found, "moved"))
    report(mover, constraints.hit(), constraints)
    return constraints.flags
