"""What is worth marking on the timeline, or stopping for."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from visualizer.scenes.model import steps
from visualizer.scenes.model.sides import SIDES
from visualizer.scenes.model.world import Fault
from visualizer.scenes.pipeline.result import Tick
from visualizer.scenes.referee.kinds import FAULT_KINDS

EVENT_KINDS: dict[str, str] = {
    **FAULT_KINDS,
    **{str(side): f"A body's {side} side hits a solid" for side in SIDES},
    "attribute": "A body feels a tile attribute",
    "contact": "A body meets a touchable or another mover",
}


class Event(NamedTuple):
    kind: str
    body: int
    detail: str | int = ""
    """The attribute, or the other body."""


def conditions(tick: Tick) -> Iterator[Event]:
    """All that holds in this tick. It is an event in the tick in which it begins to hold."""
    for index, report in tick.reports.items():
        yield from (Event(fault.kind, index) for fault in report.faults)
        yield from (
            Event(side, index) for hit in report.hits if not hit.crush for side in hit.sides
        )
        yield from (Event("attribute", index, name) for name in report.attributes)
        yield from (Event("contact", index, contact.other) for contact in report.contacts)


def deciding_step(tick: Tick, event: Event) -> int:
    """The index of the step that made an event happen, in a recorded tick."""
    own = [(index, step) for index, step in enumerate(tick.steps) if involves(step, event.body)]
    fault = next((f for f in tick.report(event.body).faults if f.kind == event.kind), None)
    if fault and fault.phase == "move":
        ran = [i for i, step in own if isinstance(step, steps.Ran | steps.Returned)]
        on_line = [i for i in ran[:-1] if _line_of(tick.steps[i]) == fault.line]
        found = (on_line if fault.kind != "error" else [])[::-1] or ran[::-1]
    elif fault is None or (fault.kind == "crush" and tick.report(event.body).crushed):
        found = [index for index, step in own if _causes(step, event)]
    else:
        # The test that let it happen, or else the last thing that moved the body.
        tests = [i for i, step in own if _tests_for(step, fault)]
        pairs = itertools.pairwise(own[:1] + own)
        moves = [i for (_, before), (i, step) in pairs if _moves(before, step)]
        found = (tests if fault.kind in ("snag", "floating") else tests[::-1]) or moves[::-1]
    return found[0] if found else len(tick.steps) - 1


def _line_of(step: steps.Step) -> int | None:
    return step.source.number if isinstance(step, steps.Ran) else None


def _tests_for(step: steps.Step, fault: Fault) -> bool:
    is_in_phase = fault.phase in (step.phase, "solids")
    if not (is_in_phase and isinstance(step, steps.Tested) and fault.obstacle):
        return False
    return (step.obstacle.owner, step.obstacle.cell) == (fault.obstacle.owner, fault.obstacle.cell)


def _moves(before: steps.Step, step: steps.Step) -> bool:
    return isinstance(step, steps.Paired | steps.Wished) or getattr(step, "box", 0) != getattr(
        before, "box", 0
    )


def involves(step: steps.Step, body: int) -> bool:
    is_other = isinstance(step, steps.Touched | steps.Paired) and step.other == body
    return is_other or (isinstance(step, steps.BodyStep) and step.body == body)


def _causes(step: steps.Step, event: Event) -> bool:
    if isinstance(step, steps.Returned):
        return event.kind in step.sides
    if isinstance(step, steps.Repaired):
        return step.is_crushed or (event.kind in SIDES and step.box != step.before)
    if isinstance(step, steps.Reported | steps.RoomChecked) and step.hit:
        return step.hit.crush if event.kind == "crush" else event.kind in step.hit.sides
    if isinstance(step, steps.Touched | steps.Paired):
        return event.kind == "contact" and event.detail in (step.body, step.other)
    return isinstance(step, steps.Felt) and event.kind == "attribute"
