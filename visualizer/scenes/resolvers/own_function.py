"""The user's own move function as a resolver."""

import msgspec

from visualizer.core.geometry import Box, Vec
from visualizer.core.phrases import phrase
from visualizer.guests.failures import Failure
from visualizer.guests.function import Function
from visualizer.guests.moving import Answer, ask_moves, move_call
from visualizer.guests.protocol import CallMove, ReachedLine
from visualizer.guests.rectangles import rectangles_in
from visualizer.referee.fault import Cause
from visualizer.referee.kinds import ERROR
from visualizer.scenes.model.steps import Carried, Ran, Returned
from visualizer.scenes.model.tick_state import TickState
from visualizer.scenes.model.world import Hit
from visualizer.scenes.resolvers.mover import Mover
from visualizer.scenes.resolvers.riding import carry_of
from visualizer.solids.sides import OPPOSITE, OUTWARD, Side
from visualizer.solids.solid import Solid

_MOST_STEPS = 20_000
_TOUCH_PX = 1.01


def resolve(mover: Mover) -> Box:
    """A lift raises or lowers its rider before the call. Its sideways move joins the step."""
    tick, index, own = mover.tick, mover.index, mover.tick.scene.move
    assert own is not None
    if tick.failure:
        return mover.start
    start, step = mover.start, mover.wish
    if any(carry := carry_of(mover)):
        start, step, tick.carries[index] = (
            start.moved(Vec(0, carry.y)),
            step + Vec(carry.x, 0),
            carry,
        )
        tick.record(Carried("destinations", index, start.moved(step), carry))
    solids = mover.solids.firm_near(start.union(start.moved(step)).grown(max(start.size)))
    call = tick.calls[index] = move_call(start, step, solids)
    answer = _answer(tick, index, tick.steps is not None and len(tick.steps) < _MOST_STEPS)
    for line in answer.lines:
        tick.record(_ran(line, own, index, call))
    if failure := answer.failure:
        _fail(mover, own, failure)
        return mover.start
    assert answer.place is not None
    box = Box(*answer.place, *start.size)
    sides = _inferred_sides(call, solids, box) if answer.sides is None else answer.sides
    tick.reports[index].hits += [Hit(sides)] if sides else []
    tick.record(Returned("move", index, box, answer.last, sides))
    return box


def lines_run(tick: TickState, index: int) -> list[Ran]:
    """Unless the tick is being recorded, this takes a second call."""
    own, call = tick.scene.move, tick.calls[index]
    assert own is not None
    recorded = [step for step in tick.steps or () if isinstance(step, Ran) and step.body == index]
    return recorded or [_ran(line, own, index, call) for line in _answer(tick, index, True).lines]


def _answer(tick: TickState, index: int, is_watched: bool) -> Answer:
    """The first one stands, so that a tick is the same on every visit."""
    own, first = tick.scene.move, tick.answers.get((tick.number, index))
    assert own is not None
    if first and (not is_watched or (first.failure and first.failure.is_fatal)):
        return first
    (answer,) = ask_moves(own, [msgspec.structs.replace(tick.calls[index], is_watched=is_watched)])
    if first and not first.agrees_with(answer):
        tick.is_unsteady = True
        return first
    tick.answers[tick.number, index] = Answer(answer.place, answer.sides, answer.failure)
    return answer


def _fail(mover: Mover, own: Function, failure: Failure) -> None:
    tick, source = mover.tick, failure.source
    why = phrase("{function} {failure}", function=own.title, failure=failure.words)
    tick.failure = msgspec.structs.replace(failure, words=why)
    cause = Cause("move", why, None, source.file, source.number) if source else Cause("move", why)
    fault = ERROR.fault(phrase("cannot be moved"))
    tick.reports[mover.index].faults.append(
        fault.blamed(tick.scene.bodies[mover.index].name, cause)
    )
    tick.record(Returned("move", mover.index, mover.start, source, (), failure))


def _ran(line: ReachedLine, own: Function, index: int, call: CallMove) -> Ran:
    near = call.box.union(call.box.moved(call.step)).grown(4 * max(call.box.size))
    held = rectangles_in(line.numbers, call.box.size).items()
    boxes = tuple((name, box) for name, box in held if near.touches(box))
    places = tuple((name, numbers[:2]) for name, numbers in line.numbers.items())
    return Ran("move", index, call.box, own.source_of(line), line.call, boxes, places)


def _inferred_sides(call: CallMove, solids: list[Solid], box: Box) -> tuple[Side, ...]:
    """Those on which it lost some of its step, and has a solid next to it."""
    lost, sides = call.box.origin + call.step - box.origin, []
    for side, outward in OUTWARD.items():
        if call.step.dot(outward) > 0 and lost.dot(outward) > 1e-6:
            feeler = box.moved(outward * _TOUCH_PX)
            faces = (s for s in solids if _can_stop(s, side) and s.box.touches(feeler))
            if any(solid.depth(feeler) > max(solid.depth(box), 1e-6) for solid in faces):
                sides.append(side)
    return tuple(sides)


def _can_stop(solid: Solid, side: Side) -> bool:
    """A slope is no wall."""
    if solid.tile and solid.tile.slope:
        return side in ("top", "bottom")
    return solid.tile is None or solid.tile.one_way in (None, OPPOSITE[side])
