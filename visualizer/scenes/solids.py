"""The solid phase: vertical limits, horizontal limits, and the crush check."""

from collections.abc import Callable
from typing import NamedTuple

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.scenes.blame import blame_crush, blame_phantom_hit
from visualizer.scenes.constraints import Constraints
from visualizer.scenes.frame import Frame
from visualizer.scenes.gathering import Mover
from visualizer.scenes.repair import repair
from visualizer.scenes.sides import OUTWARD, SIDES, TIE, Side, edge
from visualizer.scenes.steps import Adjusted, Carried, How, Phase, Reported, RoomChecked
from visualizer.scenes.world import Hit

_ROUNDS = 2


class Axis(NamedTuple):
    phase: Phase
    low: Side
    high: Side
    adjust: Callable[[Mover, Constraints], How]

    def part_of(self, vector: Vec) -> Vec:
        return Vec(0, vector.y) if self.phase == "vertical" else Vec(vector.x, 0)

    def shortfall(self, box: Box, constraints: Constraints) -> float:
        """By how much the limits leave too little room for a box."""
        return sum(self.part_of(box.size)) - constraints.room(self.low, self.high)


def collide_with_solids(frame: Frame) -> None:
    rules = frame.rules
    boxes = frame.destinations if rules.obstacles_at_destination else frame.starts
    grid = frame.obstacle_grid(boxes)
    resolve = _resolve_by_limits if rules.resolver == "limits" else _resolve_each_in_turn
    for index in frame.movers:
        mover = Mover(frame, index, grid, boxes)
        resolve(mover)
        frame.destinations[index] = mover.box
        if rules.repair:
            repair(frame, index, mover.start, grid, None if any(mover.carried) else mover.movement)
        for phase, side, obstacle in mover.stops:
            blame_phantom_hit(frame, index, mover.box, phase, side, obstacle, grid)
        if frame.groups[index] == "moving-static":
            grid.moved(index)


def _resolve_by_limits(mover: Mover) -> None:
    is_vertical_first = mover.rules.first_axis == "vertical"
    axes = (VERTICAL, HORIZONTAL) if is_vertical_first else (HORIZONTAL, VERTICAL)
    pressures = {axis: _run_pass(mover, axis, is_first=axis is axes[0]) for axis in axes}
    if mover.rules.repair:
        return
    if not mover.rules.pressure:
        _check_room(mover, VERTICAL, None)
        return
    for axis in (VERTICAL, HORIZONTAL):
        if pressures[axis] > 0:
            _check_room(mover, axis, pressures[axis])


def _run_pass(mover: Mover, axis: Axis, is_first: bool) -> float:
    """Gather limits and move to fit them, twice. Returns the pressure that built up."""
    rules, constraints, pressure = mover.rules, Constraints(), 0.0
    hint = axis.part_of(mover.movement) if is_first else mover.movement
    mover.ground_movement = ZERO
    for round_number in range(_ROUNDS):
        before, seen = mover.box, None
        if is_first and rules.first_pass_one_axis:
            moved_along = Box(mover.start.left, before.top, *before.size)
            seen = moved_along if axis is VERTICAL else before._replace(top=mover.start.top)
        mover.gather(constraints, axis.phase, hint, seen, is_second_round=round_number > 0)
        how = axis.adjust(mover, constraints)
        if round_number == 0 or (mover.box.origin - before.origin).length > TIE:
            limits = dict(constraints.limits)
            mover.frame.record(Adjusted(axis.phase, mover.index, mover.box, before, limits, how))
        if how == "squeezed" and rules.pressure:
            pressure += axis.shortfall(mover.box, constraints)
        elif how == "squeezed" and not rules.repair:
            blame_crush(mover.frame, mover.index, axis.phase, constraints.limits, axis.low)
            _report(mover, axis.phase, Hit((axis.low, axis.high), crush=True), constraints)
        if not constraints.limits:
            break
    _note_stops(mover, axis.phase, constraints, (axis.low, axis.high))
    if axis is VERTICAL:
        _ride(mover, constraints, axis.phase)
    _report(
        mover,
        axis.phase,
        constraints.hit((axis.low, axis.high) if is_first else SIDES),
        constraints,
    )
    return pressure


def _adjust_vertically(mover: Mover, constraints: Constraints) -> How:
    if mover.rules.pressure and VERTICAL.shortfall(mover.box, constraints) > 0:
        return "squeezed"
    # With too little room and no pressure, the floor wins.
    return _back_off(mover, constraints, "bottom", "top")


def _adjust_horizontally(mover: Mover, constraints: Constraints) -> How:
    limits = constraints.limits
    if "left" not in limits or "right" not in limits:
        return _back_off(mover, constraints, "right", "left")
    if HORIZONTAL.shortfall(mover.box, constraints) > mover.rules.crush_tolerance + TIE:
        return "squeezed"
    mover.box = mover.box._replace(
        left=(limits["left"].at + limits["right"].at - mover.box.width) / 2
    )
    return "centred"


VERTICAL = Axis("vertical", "top", "bottom", _adjust_vertically)
HORIZONTAL = Axis("horizontal", "left", "right", _adjust_horizontally)


def _back_off(mover: Mover, constraints: Constraints, *sides: Side) -> How:
    """Put the box just clear of the first of these limits that exists."""
    for side in sides:
        if limit := constraints.limits.get(side):
            outward = OUTWARD[side]
            beyond = (edge(mover.box, side) - limit.at) * sum(outward)
            mover.box = mover.box.moved(outward * -(beyond + mover.rules.epsilon))
            return "moved"
    return "free"


def _ride(mover: Mover, constraints: Constraints, phase: Phase) -> None:
    if "bottom" in constraints.flags and any(mover.ground_movement):
        mover.box, mover.carried = mover.box.moved(mover.ground_movement), mover.ground_movement
        mover.frame.record(Carried(phase, mover.index, mover.box, mover.ground_movement))


def _check_room(mover: Mover, axis: Axis, pressure: float | None) -> None:
    rules, constraints, hit = mover.rules, Constraints(), None
    mover.gather(constraints, "crush", mover.movement)
    if axis.shortfall(mover.box, constraints) > rules.crush_tolerance + TIE:
        sides = (axis.low, axis.high) if axis is VERTICAL else SIDES
        hit = Hit(sides, crush=pressure is None or pressure > rules.crush_pressure)
        mover.frame.reports[mover.index].hits.append(hit)
        if hit.crush:
            blame_crush(mover.frame, mover.index, "crush", constraints.limits, axis.low)
    room = constraints.room(axis.low, axis.high)
    mover.frame.record(
        RoomChecked(
            "crush", mover.index, mover.box, constraints.limits, axis.low, room, hit, pressure
        )
    )


def _note_stops(
    mover: Mover, phase: Phase, constraints: Constraints, sides: tuple[Side, ...]
) -> None:
    mover.stops += [
        (phase, side, constraints.limits[side].obstacle)
        for side in sides
        if side in constraints.flags
    ]


def _report(mover: Mover, phase: Phase, hit: Hit | None, constraints: Constraints) -> None:
    if hit:
        mover.frame.reports[mover.index].hits.append(hit)
        mover.frame.record(Reported(phase, mover.index, mover.box, hit, dict(constraints.limits)))


def _resolve_each_in_turn(mover: Mover) -> None:
    """No limits are kept, so nothing can notice a crush."""
    landed = Constraints()
    for obstacle, _ in list(mover.obstacles(mover.box)):
        if mover.box.overlap(obstacle.box):
            constraints = Constraints()
            mover.test(obstacle, mover.box, constraints, "push-out", mover.movement)
            landed.flags |= _push_out(mover, constraints)
    for _ in range(_ROUNDS):
        constraints = Constraints()
        mover.test_masks(constraints, "push-out")
        landed.flags |= _push_out(mover, constraints)
    _ride(mover, landed, "push-out")


def _push_out(mover: Mover, constraints: Constraints) -> set[Side]:
    before, limits = mover.box, constraints.limits
    for side in limits:
        _back_off(mover, constraints, side)
    if limits:
        mover.frame.record(Adjusted("push-out", mover.index, mover.box, before, limits, "moved"))
    _report(mover, "push-out", constraints.hit(), constraints)
    _note_stops(mover, "push-out", constraints, SIDES)
    return constraints.flags
