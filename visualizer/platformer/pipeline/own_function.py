"""The user's own move function as a resolver."""

from collections.abc import Iterator, Mapping

import msgspec

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import phrase
from visualizer.platformer.pipeline.causes import PUSHED, is_from_a_push
from visualizer.platformer.pipeline.mover import Mover, carry_of
from visualizer.platformer.pipeline.state import TickState
from visualizer.platformer.pipeline.steps import Carried, Ran, Returned
from visualizer.platformer.scenes.world import Hit
from visualizer.referee.faults import ERROR, Cause, Fault
from visualizer.referee.flow import places_by_step
from visualizer.referee.line_blame import LINE_UNKNOWN, deciding_line
from visualizer.referee.move import Move
from visualizer.referee.roots import entry_in, with_root, wrong_branch
from visualizer.referee.solids import OPPOSITE, OUTWARD, Side, Solid
from visualizer.usercode.agents.python.values import SPELLINGS
from visualizer.usercode.function import Function
from visualizer.usercode.moving import Answer, ask_moves, explained, is_unsteady, move_call, placed
from visualizer.usercode.protocol import CallMove, Failure

_EDGES = (("left", "top", "right", "bottom"), ("l", "t", "r", "b"), ("x0", "y0", "x1", "y1"))
_MOST_STEPS = 20_000
_TOUCH_PX = 1.01


def rectangles_in(numbers: Mapping[str, tuple[float, ...]]) -> dict[str, Box]:
    """By name."""
    known = {name: parts[0] for name, parts in numbers.items() if len(parts) == 1}
    found = {name: Box(*parts) for name, parts in numbers.items() if len(parts) == 4}
    found |= dict(filter(None, (_scattered(name, known) for name in known)))
    return {name: box for name, box in found.items() if min(box.size) > 0}


def _scattered(name: str, known: dict[str, float]) -> tuple[str, Box] | None:
    """Numbers in variables of their own, whose names differ in one word: `sx, sy, sw, sh`."""
    for words in (*SPELLINGS, *_EDGES):
        names = [name.removesuffix(words[0]) + word for word in words]
        if name.endswith(words[0]) and all(each in known for each in names):
            left, top, across, down = (known[each] for each in names)
            far = Vec(across, down) - (Vec(left, top) if words in _EDGES else ZERO)
            return ", ".join(names[:2]), Box(left, top, *far)
    return None


def resolve(mover: Mover) -> Box:
    """A lift raises or lowers its rider before the call. Its sideways move joins the step."""
    tick, index, own = mover.tick, mover.index, mover.tick.scene.move
    assert own is not None
    if tick.failure:
        return mover.start
    start, step = mover.start, mover.wish
    if any(carry := carry_of(mover)):
        start, step = start.moved(Vec(0, carry.y)), step + Vec(carry.x, 0)
        tick.carries[index] = carry
        tick.record(Carried("destinations", index, start.moved(step), carry))
    solids = mover.solids.firm_near(start.union(start.moved(step)).grown(max(start.size)))
    call = tick.calls[index] = move_call(start, step, solids, tick.states[index].memory)
    answer = _answer(tick, index, own, tick.steps is not None and len(tick.steps) < _MOST_STEPS)
    for ran in _steps_of(answer, own, index, call):
        tick.record(ran)
    if failure := answer.failure:
        _fail(mover, own, failure)
        return mover.start
    assert answer.place is not None
    box = Box(*answer.place, *start.size)
    if answer.state:
        tick.states[index] = msgspec.structs.replace(tick.states[index], memory=answer.state)
    sides = _inferred_sides(call, solids, box) if answer.sides is None else answer.sides
    tick.reports[index].hits += [Hit(sides)] if sides else []
    tick.record(Returned("move", index, box, answer.last, sides))
    return box


def explain(tick: TickState, index: int, fault: Fault) -> Cause:
    """Unless the tick is being recorded, this takes a second call."""
    own, call = tick.scene.move, tick.calls[index]
    assert own is not None
    if is_from_a_push(tick, index, fault):
        return PUSHED
    if fault.kind == "crush":
        return Cause("move")
    answer = tick.watched.get(index) or _answer(tick, index, own, is_watched=True)
    move = Move(call.box, Box(*answer.place or ZERO, *call.box.size), call.step)
    if not answer.flow or (culprit := deciding_line(fault, move, answer.flow)) is None:
        return Cause("move", LINE_UNKNOWN)
    ran = [i for i, step in enumerate(tick.steps or ()) if type(step) is Ran and step.body == index]
    step = ran[culprit.at.step] if ran and culprit.at.step is not None else None
    cause = msgspec.structs.replace(culprit.cause("move", fault, move, own), step=step)
    shaped = {at for at, *_ in call.shapes}
    blocks = [box for at, box in enumerate(call.solids) if at not in shaped]
    if culprit.deed in ("pushes", "stops") and (
        entry := entry_in(answer.flow, move, blocks, culprit)
    ):
        return with_root(cause, entry.root, own) if entry.is_a_push or entry.is_mixed else cause
    root = wrong_branch(answer.flow, move, culprit) if cause.mistake == "wrong-side" else None
    return with_root(cause, root, own) if root else cause


def _answer(tick: TickState, index: int, own: Function, is_watched: bool) -> Answer:
    """The first one stands, so that a tick is the same on every visit."""
    call, key = tick.calls[index], (tick.number, index)
    first = tick.answers.get(key) or ask_moves(own, [call])[0]
    first = tick.answers[key] = placed(own, call, first)
    if not is_watched or (first.failure and first.failure.is_fatal):
        return first
    answer = explained(own, call, first)
    tick.is_unsteady |= answer is None and is_unsteady(own, call, first)
    return tick.watched.setdefault(index, answer or first)


def _fail(mover: Mover, own: Function, failure: Failure) -> None:
    tick, source = mover.tick, failure.source
    why = phrase("{function} {failure}", function=own.title, failure=failure.words)
    tick.failure = msgspec.structs.replace(failure, words=why)
    cause = Cause("move", why)
    if source:
        cause = Cause("move", why, None, source.file, source.number, source.text)
    fault, body = ERROR.fault(phrase("cannot be moved")), tick.scene.bodies[mover.index]
    tick.reports[mover.index].faults.append(fault.blamed(body.name, cause))
    tick.record(Returned("move", mover.index, mover.start, source, (), failure))


def _steps_of(answer: Answer, own: Function, index: int, call: CallMove) -> Iterator[Ran]:
    if not answer.lines:
        return
    start, end = call.box, Box(*answer.place or call.box.origin, *call.box.size)
    near = start.union(start.moved(call.step)).grown(4 * max(start.size))
    places = places_by_step(answer.flow, start, end, len(answer.lines))
    for line, place in zip(answer.lines, places, strict=True):
        held = rectangles_in(line.numbers).items()
        # A box of the body's size may be half made, or the mixture of a body and a solid.
        others = (each for each in held if each[1] in call.solids or each[1].size != start.size)
        boxes = tuple(each for each in others if near.touches(each[1]))
        yield Ran("move", index, place, own.source_of(line), boxes)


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
