"""Which line of the user's function put a body where the referee faults it."""

import re
from collections.abc import Sequence

from visualizer.core.geometry import Box
from visualizer.core.phrases import phrase
from visualizer.referee.fault import Cause, Fault
from visualizer.scenes.model.steps import Ran
from visualizer.scenes.model.tick_state import TickState
from visualizer.scenes.resolvers.causes import PUSHED, is_from_a_push
from visualizer.scenes.resolvers.own_function import lines_run
from visualizer.solids.sides import SIDES, escapes

_UNPACKING = re.compile(r"for\b|[\w, ()]+,[\w, ()]+=\s*[\w.\[\]]+$")


def explain_by_line(tick: TickState, index: int, fault: Fault) -> Cause:
    if is_from_a_push(tick, index, fault):
        return PUSHED
    if fault.kind == "crush" or not (fault.is_serious or tick.steps):
        return Cause("move")
    lines, end = lines_run(tick, index), tick.before_pairs.get(index, tick.destinations[index])
    if not lines:
        return Cause("move")
    axis = _axis_of(fault, tick.starts[index], end)
    wished = tick.starts[index][axis] + tick.wishes[index][axis]
    if fault.kind == "jitter" and abs(end[axis] - wished) < 1e-3:
        return Cause("move")  # It is the push back that is at fault, in another tick.
    setter = _last_to_set(lines, end[axis])
    source, did = (setter or lines[-1]).source, "sets" if setter else "returns"
    words, text = "line {line} of {file} {did} {axis} = {value}, in `{text}`", source.text[:80]
    facts = {"line": source.number, "file": source.file, "axis": "xy"[axis], "value": end[axis]}
    step = next((i for i, each in enumerate(tick.steps or ()) if each is setter), None)
    return Cause(
        "move", phrase(words, did=did, text=text, **facts), step, source.file, source.number
    )


def _axis_of(fault: Fault, start: Box, end: Box) -> int:
    side = fault.side
    if side is None and fault.solid:
        # It came in along an axis on which it was clear before.
        was = escapes(start, fault.solid.box)
        side = min(SIDES, key=was.of)
    if side is None:
        return int(abs(end.top - start.top) >= abs(end.left - start.left))
    return int(side in ("top", "bottom"))


def _last_to_set(lines: Sequence[Ran], value: float) -> Ran | None:
    """The last line that made this number, and did not merely pass it on."""
    latest: dict[int, int] = {}
    found = None
    for serial, line in enumerate(lines):
        # What a line did shows when its own call goes on, after any that it made.
        at, latest[line.call] = latest.get(line.call), serial
        if at is None or _UNPACKING.match(lines[at].source.text):
            continue
        had = _holders(lines[at], value)
        gained = _holders(line, value) - had
        is_made = gained & dict(lines[at].numbers).keys() or (gained and not had)
        # If a function that this line called has made it, the line only took it from there.
        if is_made and (found is None or found < at):
            found = at
    return None if found is None else lines[found]


def _holders(line: Ran, value: float) -> set[str]:
    return {name for name, numbers in line.numbers if any(abs(n - value) < 1e-4 for n in numbers)}
