"""What happens in a simulated tick, and which of its steps makes it happen."""

from collections.abc import Iterator

from visualizer.core.geometry import Box
from visualizer.referee.blame import Change, blame
from visualizer.referee.fault import Fault
from visualizer.runs.run import Event
from visualizer.scenes.model import steps
from visualizer.scenes.result import Tick
from visualizer.solids.sides import SIDES

EVENT_KINDS: dict[str, str] = {
    **{str(side): f"A body's {side} side hits a solid" for side in SIDES},
    "attribute": "A body enters a marked tile, such as ice or spikes",
    "contact": "A body meets a touchable or another mover",
}


def conditions(tick: Tick) -> Iterator[tuple[str, str, str]]:
    """The kind, body and detail of all that holds. Each is an event when it begins to hold."""
    bodies = tick.scene.bodies
    for index, report in tick.reports.items():
        name = bodies[index].name
        yield from ((side, name, "") for hit in report.hits if not hit.crush for side in hit.sides)
        yield from (("attribute", name, attribute) for attribute in report.attributes)
        yield from (("contact", name, bodies[contact.other].name) for contact in report.contacts)


def deciding_step(tick: Tick, event: Event) -> int:
    """The index of the step that made an event happen, in a recorded tick."""
    body, other = tick.scene.index_of(event.body), tick.scene.index_of(event.detail)
    assert body is not None
    own = [(index, step) for index, step in enumerate(tick.steps) if involves(step, body)]
    fault = next((f for f in tick.report(body).faults if f.kind == event.kind), None)
    if fault and fault.cause.phase == "move":
        ran = [i for i, step in own if isinstance(step, steps.Ran | steps.Returned)]
        found = ran[::-1] if fault.cause.step is None else [fault.cause.step]
    elif fault is None or (fault.kind == "crush" and tick.report(body).crushed):
        found = [index for index, step in own if _causes(step, event.kind, other)]
    else:
        # The test that let it happen, or else the step that moved the body there.
        tests = [i for i, step in own if _tests_for(step, fault)]
        changes = list(_changes(tick.before.states[body].box, body, own))
        found = tests if fault.kind in ("snag", "floating") else tests[::-1]
        found += [blame(fault, changes)[0].step] if changes else []
    return found[0] if found else len(tick.steps) - 1


def _changes(box: Box, body: int, own: list[tuple[int, steps.Step]]) -> Iterator[Change]:
    for index, step in own:
        if isinstance(step, steps.BodyStep) and step.body == body:
            was, box = box, step.box
        elif isinstance(step, steps.Paired):
            was, box = box, step.other_box
        else:
            continue
        if box != was:
            yield Change(index, box, box.origin - was.origin)


def _tests_for(step: steps.Step, fault: Fault) -> bool:
    is_in_phase = fault.cause.phase in (step.phase, "solids")
    if not (is_in_phase and isinstance(step, steps.Tested) and fault.solid):
        return False
    return (step.solid.owner, step.solid.cell) == (fault.solid.owner, fault.solid.cell)


def involves(step: steps.Step, body: int) -> bool:
    is_other = isinstance(step, steps.Touched | steps.Paired) and step.other == body
    return is_other or (isinstance(step, steps.BodyStep) and step.body == body)


def _causes(step: steps.Step, kind: str, other: int | None) -> bool:
    if isinstance(step, steps.Returned):
        return kind in step.sides
    if isinstance(step, steps.Repaired):
        return step.is_crushed or (kind in SIDES and step.box != step.before)
    if isinstance(step, steps.Reported | steps.RoomChecked) and step.hit:
        return step.hit.crush if kind == "crush" else kind in step.hit.sides
    if isinstance(step, steps.Touched | steps.Paired):
        return kind == "contact" and other in (step.body, step.other)
    return isinstance(step, steps.Felt) and kind == "attribute"
