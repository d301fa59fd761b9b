"""A pass: gathering the constraints along one axis, and moving the box to fit them."""

from collections.abc import Callable
from typing import NamedTuple

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.platformer.pipeline.mover import Mover
from visualizer.platformer.pipeline.steps import (
    Adjusted,
    Carried,
    ConstraintSet,
    How,
    Phase,
    Reported,
)
from visualizer.platformer.scenes.world import Hit
from visualizer.referee.solids import OUTWARD, SIDES, TIE, Side, edge

ROUNDS = 2


class PassAxis(NamedTuple):
    phase: Phase
    low: Side
    high: Side
    adjust: Callable[[Mover, ConstraintSet], How]

    def part_of(self, vector: Vec) -> Vec:
        return Vec(0, vector.y) if self.phase == "vertical" else Vec(vector.x, 0)

    def shortfall(self, box: Box, constraints: ConstraintSet) -> float:
        """By how much the constraints leave too little room for a box."""
        return sum(self.part_of(box.size)) - constraints.room(self.low, self.high)


def run_pass(
    mover: Mover, axis: PassAxis, if_squeezed: Callable[[Mover, PassAxis, ConstraintSet], None]
) -> None:
    """Gather constraints and move to fit them, twice."""
    rules, constraints = mover.rules, ConstraintSet(axis.phase)
    is_first = axis.phase == rules.first_axis
    hint = axis.part_of(mover.wish) if is_first else mover.wish
    mover.ground_movement = ZERO
    for round_number in range(ROUNDS):
        before, seen, constraints.is_second_round = mover.box, None, round_number > 0
        if is_first and rules.first_pass_one_axis:
            moved_along = Box(mover.start.left, before.top, *before.size)
            seen = moved_along if axis is VERTICAL else before._replace(top=mover.start.top)
        mover.gather(constraints, hint, seen)
        how = axis.adjust(mover, constraints)
        if round_number == 0 or (mover.box.origin - before.origin).length > TIE:
            so_far = dict(constraints.tightest)
            mover.tick.record(Adjusted(axis.phase, mover.index, mover.box, before, so_far, how))
        if how == "squeezed":
            if_squeezed(mover, axis, constraints)
        if not constraints.tightest:
            break
    own_sides = axis.low, axis.high
    if axis is VERTICAL:
        ride(mover, constraints)
    report(mover, constraints.hit(own_sides if is_first else SIDES), constraints)


def _adjust_vertically(mover: Mover, constraints: ConstraintSet) -> How:
    if mover.rules.pressure and VERTICAL.shortfall(mover.box, constraints) > 0:
        return "squeezed"
    # With too little room and no pressure, the floor wins.
    return back_off(mover, constraints, "bottom", "top")


def _adjust_horizontally(mover: Mover, constraints: ConstraintSet) -> How:
    tightest = constraints.tightest
    if "left" not in tightest or "right" not in tightest:
        return back_off(mover, constraints, "right", "left")
    if HORIZONTAL.shortfall(mover.box, constraints) > mover.rules.crush_tolerance + TIE:
        return "squeezed"
    left = (tightest["left"].at + tightest["right"].at - mover.box.width) / 2
    mover.box = mover.box._replace(left=left)
    return "centred"


VERTICAL = PassAxis("vertical", "top", "bottom", _adjust_vertically)
HORIZONTAL = PassAxis("horizontal", "left", "right", _adjust_horizontally)


def back_off(mover: Mover, constraints: ConstraintSet, *sides: Side) -> How:
    """Put the box just clear of the first of these constraints that exists."""
    for side in sides:
        if constraint := constraints.tightest.get(side):
            outward = OUTWARD[side]
            beyond = (edge(mover.box, side) - constraint.at) * sum(outward)
            mover.box = mover.box.moved(outward * -(beyond + mover.rules.epsilon))
            return "moved"
    return "free"


def ride(mover: Mover, constraints: ConstraintSet) -> None:
    if "bottom" in constraints.flags and any(mover.ground_movement):
        mover.box = mover.box.moved(mover.ground_movement)
        mover.tick.carries[mover.index] = mover.ground_movement
        mover.tick.record(Carried(constraints.phase, mover.index, mover.box, mover.ground_movement))


def report(mover: Mover, hit: Hit | None, constraints: ConstraintSet) -> None:
    if hit:
        mover.tick.reports[mover.index].hits.append(hit)
        so_far = dict(constraints.tightest)
        mover.tick.record(Reported(constraints.phase, mover.index, mover.box, hit, so_far))
