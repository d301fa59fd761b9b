"""The user's own move function as a resolver."""

from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.scenes.model.clearance import depth_inside
from visualizer.scenes.model.sides import OPPOSITE, OUTWARD, Side
from visualizer.scenes.model.steps import Carried, Ran, Returned
from visualizer.scenes.model.world import Fault, Hit, Obstacle
from visualizer.scenes.resolvers.mover import Mover
from visualizer.scenes.resolvers.own_contract import given_solid, in_given_order, read_answer
from visualizer.scenes.resolvers.riding import carry_of
from visualizer.usercode.loading import UserFunction
from visualizer.usercode.rectangles import numbers_in, rectangles_in
from visualizer.usercode.running import Outcome
from visualizer.usercode.source import scope_of

_MOST_LINES_SHOWN = 2000
_MOST_STEPS = 20_000
_TOUCH_PX = 1.01


class _Call(NamedTuple):
    box: Box
    step: Vec
    solids: list[Obstacle]

    def run(self, own: UserFunction, on_line: Callable[[FrameType], None] | None = None) -> Outcome:
        box, step = tuple(map(float, self.box)), tuple(map(float, self.step))
        work = partial(own.function, box, step, [*map(given_solid, self.solids)])
        if own.is_guarded or on_line:
            return own.project.call(work, on_line is not None, on_line)
        return own.project.call_untraced(work)


def resolve(mover: Mover) -> Box:
    tick, index, own = mover.tick, mover.index, mover.tick.scene.move
    assert own is not None
    if tick.failure:
        return mover.start
    call = _call_for(mover)
    is_watched = tick.steps is not None and len(tick.steps) < _MOST_STEPS
    outcome, lines = _watched(call, own, index) if is_watched else (call.run(own), [])
    for line in lines:
        tick.record(line)
    try:
        if outcome.failure:
            raise ValueError(outcome.failure)
        place, sides = read_answer(outcome.value)
    except ValueError as error:
        tick.failure = f"{own.title} {error}"
        words = f"{tick.failure}, when it was to move {tick.scene.bodies[index].name}."
        at = outcome.last_line.number if outcome.last_line else None
        tick.reports[index].faults.append(Fault("error", "move", words, line=at))
        tick.record(Returned("move", index, mover.start, outcome.last_line, (), str(error)))
        return mover.start
    box = Box(*place, *call.box.size)
    sides = _inferred_sides(call, box) if sides is None else sides
    tick.reports[index].hits += [Hit(sides)] if sides else []
    tick.record(Returned("move", index, box, outcome.last_line, sides))
    tick.lines_run[index] = lambda: (
        lines or (_watched(call, own, index)[1] if own.names_lines else [])
    )
    return box


def _call_for(mover: Mover) -> _Call:
    """A lift raises or lowers its rider before the call. Its sideways move joins the step."""
    tick, start = mover.tick, mover.start
    carry = carry_of(mover)
    box, step = start.moved(Vec(0, carry.y)), mover.movement + Vec(carry.x, 0)
    area = box.union(box.moved(step)).grown(max(box.size))
    solids = in_given_order(tick.blockers_in(area, mover.grid, mover.index))
    if any(carry):
        tick.carries[mover.index] = carry
        tick.record(Carried("destinations", mover.index, box.moved(step), carry))
    return _Call(box, step, solids)


def _watched(call: _Call, own: UserFunction, index: int) -> tuple[Outcome, list[Ran]]:
    lines: list[Ran] = []
    calls: dict[FrameType, int] = {}
    near = call.box.union(call.box.moved(call.step)).grown(4 * max(call.box.size))

    def note(frame: FrameType) -> None:
        if len(lines) < _MOST_LINES_SHOWN:
            values = scope_of(frame)[1]
            held = rectangles_in(values, call.box.size).items()
            boxes = tuple((name, box) for name, box in held if near.touches(box))
            numbers = tuple((name, n) for name, value in values.items() if (n := numbers_in(value)))
            source, serial = own.project.line_of(frame), calls.setdefault(frame, len(calls))
            lines.append(Ran("move", index, call.box, source, serial, boxes, numbers))

    return call.run(own, note), lines


def _inferred_sides(call: _Call, box: Box) -> tuple[Side, ...]:
    """Those on which it lost some of its step, and has a solid next to it."""
    lost, sides = call.box.origin + call.step - box.origin, []
    for side, outward in OUTWARD.items():
        if call.step.dot(outward) > 0 and lost.dot(outward) > 1e-6:
            feeler = box.moved(outward * _TOUCH_PX)
            faces = (s for s in call.solids if _can_stop(s, side) and s.box.touches(feeler))
            if any(
                depth_inside(feeler, solid) > max(depth_inside(box, solid), 1e-6) for solid in faces
            ):
                sides.append(side)
    return tuple(sides)


def _can_stop(solid: Obstacle, side: Side) -> bool:
    """A slope is no wall."""
    if solid.tile and solid.tile.slope:
        return side in ("top", "bottom")
    return solid.tile is None or solid.tile.one_way in (None, OPPOSITE[side])
