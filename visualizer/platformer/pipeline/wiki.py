"""Steps 2.1 to 2.3 of SuperTux's wiki: vertical constraints, horizontal ones, and the crush."""

from visualizer.core.geometry import Box
from visualizer.platformer.pipeline.causes import blame_crush
from visualizer.platformer.pipeline.mover import Mover
from visualizer.platformer.pipeline.passes import HORIZONTAL, VERTICAL, PassAxis, report, run_pass
from visualizer.platformer.pipeline.steps import ConstraintSet, RoomChecked
from visualizer.platformer.scenes.world import Hit
from visualizer.referee.solids import SIDES, TIE


def resolve(mover: Mover) -> Box:
    fit_top_and_bottom_constraints(mover)
    fit_left_and_right_constraints(mover)
    check_for_a_crush(mover)
    return mover.box


def fit_top_and_bottom_constraints(mover: Mover) -> None:
    """Step 2.1. Vertical comes first, or the side of the next floor tile would look like a wall."""
    run_pass(mover, VERTICAL, _press_or_crush)


def fit_left_and_right_constraints(mover: Mover) -> None:
    """Step 2.2, with the whole movement. Too little width is a crush."""
    run_pass(mover, HORIZONTAL, _press_or_crush)


def check_for_a_crush(mover: Mover) -> None:
    """Step 2.3: too little height is a crush. Later engines check each axis that has pressure."""
    if not mover.rules.pressure:
        _check_room(mover, VERTICAL, None)
    for axis in (VERTICAL, HORIZONTAL):
        if (pressure := mover.pressure[axis.phase]) > 0:
            _check_room(mover, axis, pressure)


def _press_or_crush(mover: Mover, axis: PassAxis, constraints: ConstraintSet) -> None:
    if mover.rules.pressure:
        mover.pressure[axis.phase] += axis.shortfall(mover.box, constraints)
    else:
        blame_crush(mover.tick, mover.index, axis.phase, constraints.tightest, axis.low)
        report(mover, Hit((axis.low, axis.high), crush=True), constraints)


def _check_room(mover: Mover, axis: PassAxis, pressure: float | None) -> None:
    rules, constraints, hit = mover.rules, ConstraintSet("crush"), None
    mover.gather(constraints, mover.wish)
    if axis.shortfall(mover.box, constraints) > rules.crush_tolerance + TIE:
        sides = (axis.low, axis.high) if axis is VERTICAL else SIDES
        hit = Hit(sides, crush=pressure is None or pressure > rules.crush_pressure)
        mover.tick.reports[mover.index].hits.append(hit)
        if hit.crush:
            blame_crush(mover.tick, mover.index, "crush", constraints.tightest, axis.low)
    room, tightest = constraints.room(axis.low, axis.high), constraints.tightest
    step = RoomChecked("crush", mover.index, mover.box, tightest, axis.low, room, hit, pressure)
    mover.tick.record(step)
