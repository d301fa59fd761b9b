"""What is worth marking on the timeline, or stopping for."""

from collections.abc import Iterator
from typing import NamedTuple

from visualizer.scenes.sides import SIDES
from visualizer.scenes.steps import BodyStep, Felt, Paired, Reported, RoomChecked, Step, Touched
from visualizer.scenes.tick import Tick

EVENT_KINDS: dict[str, str] = {
    "crush": "A body is crushed",
    "inside": "A body ends a tick inside a solid",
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
        for hit in report.hits:
            yield from (
                [Event("crush", index)] if hit.crush else (Event(s, index) for s in hit.sides)
            )
        if report.inside:
            yield Event("inside", index)
        yield from (Event("attribute", index, name) for name in report.attributes)
        yield from (Event("contact", index, contact.other) for contact in report.contacts)


def deciding_step(tick: Tick, event: Event) -> int:
    """The index of the step that made an event happen, in a recorded tick."""
    own = [(index, step) for index, step in enumerate(tick.steps) if involves(step, event.body)]
    if event.kind == "inside":
        return len(tick.steps) - 1
    return next((index for index, step in own if _causes(step, event)), len(tick.steps) - 1)


def involves(step: Step, body: int) -> bool:
    is_other = isinstance(step, Touched | Paired) and step.other == body
    return is_other or (isinstance(step, BodyStep) and step.body == body)


def _causes(step: Step, event: Event) -> bool:
    if isinstance(step, Reported | RoomChecked) and step.hit:
        return step.hit.crush if event.kind == "crush" else event.kind in step.hit.sides
    if isinstance(step, Touched | Paired):
        return event.kind == "contact" and event.detail in (step.body, step.other)
    return isinstance(step, Felt) and event.kind == "attribute"
