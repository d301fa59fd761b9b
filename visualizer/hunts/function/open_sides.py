"""Finding where a push is missing: a plain block stops the body from some sides and not from all.

No value leads back to a line that is not there, so we compare which lines run.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from msgspec.structs import replace as change

from visualizer.core.geometry import Box, Vec
from visualizer.core.text import phrase
from visualizer.hunts.function.aiming import Aim
from visualizer.hunts.function.finds import FunctionFind
from visualizer.referee.clearance import TOUCHING_PX
from visualizer.referee.faults import INSIDE, TELEPORT, TUNNEL
from visualizer.referee.roots import Root, with_root
from visualizer.referee.solids import OPPOSITE, OUTWARD, SIDES, WAY_IN, Side, Solid, escapes
from visualizer.usercode.function import Function
from visualizer.usercode.moving import ask_moves, explained, move_call

_STEP_PX, _FAR_PX = 4, 4096
_ENTRIES = (INSIDE.name, TUNNEL.name, TELEPORT.name)


def run_of(move: Function, box: Box, wish: Vec, solids: Sequence[Solid]) -> tuple[Vec, list[int]]:
    """How far it moves the body, and the lines of its own file that it runs."""
    call = move_call(box, wish, solids)
    answer = ask_moves(move, [call])[0]
    followed = explained(move, call, answer)
    ran = [at.number for at in (followed.lines if followed else ()) if at.file == str(move.file)]
    return (answer.place or box.origin) - box.origin, ran if answer.place else []


def open_sides(move: Function, block: Solid, aim: Aim) -> Iterator[tuple[Side, int]]:
    """Each side of the body that goes into the block, with the last line that deals with that."""
    beside, far = Box(*block.box.origin, *aim.size), block.box.moved(Vec(_FAR_PX, _FAR_PX))
    starts = {s: beside.moved(OUTWARD[s] * -escapes(beside, block.box).of(s)) for s in SIDES}
    wishes = {side: aim.step(OUTWARD[side] * max(_STEP_PX, aim.unit)) for side in SIDES}
    runs = {side: run_of(move, starts[side], wishes[side], [block]) for side in SIDES}
    stopped = {side for side in SIDES if runs[side][0].length < TOUCHING_PX}
    for side in SIDES if stopped else ():
        (moved, ran), wish = runs[side], wishes[side]
        if not ran or abs((moved - wish).dot(OUTWARD[side])) > TOUCHING_PX:
            continue
        unmet = run_of(move, starts[side], wish, [change(block, box=far)])
        sound = (runs[OPPOSITE[side]] if OPPOSITE[side] in stopped else unmet)[1]
        # Lines that differ later on only deal with a body that is already inside.
        alike = len([*takewhile(lambda two: two[0] == two[1], zip(ran, sound, strict=False))])
        branch = [*ran[:alike], *takewhile({*ran}.difference(sound).__contains__, ran[alike:])]
        if branch and ran != sound:
            yield side, branch[-1]


def let_in(find: FunctionFind, sides: list[tuple[Side, int]], function: Function) -> FunctionFind:
    """As it was, unless its body goes towards an open side and nothing better is known."""
    body, fault = find.case.bodies[0], find.fault
    steps = (*body.wishes, body.velocity)
    met = [each for each in sides if any(step.dot(OUTWARD[each[0]]) > 0 for step in steps)]
    if not met or fault.is_traced or fault.kind not in _ENTRIES:
        return find
    side, line = met[0]
    words = "is where the push is missing when it meets a block going {way}"
    deed = phrase(words, way=WAY_IN[side])
    root = Root(str(function.file), line, deed, is_missed=True)
    cause = with_root(change(fault.cause, why=fault.cause.own_why, root=None), root, function)
    cure = "Push the body back to the face that it came from, as the code does on its other sides."
    return replace(find, fault=change(fault, cause=cause), cure=cure)
