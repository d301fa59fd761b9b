"""A scene as a run: checkpoints and recorded keys, replayed on demand by our pipeline."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.errors import warning
from visualizer.core.geometry import Box
from visualizer.core.progress import Progress
from visualizer.platformer.pipeline import steps
from visualizer.platformer.pipeline.result import Tick
from visualizer.platformer.pipeline.state import MoveAnswers
from visualizer.platformer.pipeline.steps import Milestone
from visualizer.platformer.pipeline.tick import run_tick, ticks_from
from visualizer.platformer.runs.run import Coverage, Divergence, Event, Run
from visualizer.platformer.scenes.edits import start_from
from visualizer.platformer.scenes.scene import GROUPS, Scene
from visualizer.platformer.scenes.world import World, first_world
from visualizer.referee.blame import Change, deciding_change
from visualizer.referee.faults import Fault
from visualizer.referee.groups import FaultLog, Span
from visualizer.referee.solids import SIDES
from visualizer.usercode.moving import unsteadiness_of
from visualizer.usercode.protocol import Failure

EVENT_KINDS: dict[str, str] = {
    **{str(side): f"A body's {side} side hits a solid" for side in SIDES},
    "attribute": "A body enters a marked tile, such as ice or spikes",
    "contact": "A body meets a touchable or another mover",
}
CHECKPOINT_EVERY = 64
_APART_PX = 0.01
_NumberedSteps = list[tuple[int, steps.TickStep]]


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
        found = _steps_behind(fault, tick, body, own)
    return found[0] if found else len(tick.steps) - 1


def _steps_behind(fault: Fault, tick: Tick, body: int, own: _NumberedSteps) -> list[int]:
    """The tests that let it happen, and then the step that moved the body there."""
    tests = [index for index, step in own if _tests_for(step, fault)]
    found = tests if fault.kind in ("snag", "floating") else tests[::-1]
    if changes := list(_changes(tick.before.states[body].box, body, own)):
        found.append(deciding_change(fault, changes)[0].step)
    return found


def _changes(box: Box, body: int, own: _NumberedSteps) -> Iterator[Change]:
    for index, step in own:
        if isinstance(step, steps.BodyStep) and step.body == body:
            was, box = box, step.box
        elif isinstance(step, steps.Paired):
            was, box = box, step.other_box
        else:
            continue
        if box != was:
            yield Change(index, box, box.origin - was.origin)


def _tests_for(step: steps.TickStep, fault: Fault) -> bool:
    is_in_phase = fault.cause.phase in (step.phase, "solids")
    if not (is_in_phase and isinstance(step, steps.Tested) and fault.solid):
        return False
    return (step.solid.owner, step.solid.cell) == (fault.solid.owner, fault.solid.cell)


def involves(step: steps.TickStep, body: int) -> bool:
    is_other = isinstance(step, steps.Touched | steps.Paired) and step.other == body
    return is_other or (isinstance(step, steps.BodyStep) and step.body == body)


def _causes(step: steps.TickStep, kind: str, other: int | None) -> bool:
    if isinstance(step, steps.Returned):
        return kind in step.sides
    if isinstance(step, steps.Repaired):
        return step.is_crushed or (kind in SIDES and step.box != step.before)
    if isinstance(step, steps.Reported | steps.RoomChecked) and step.hit:
        return step.hit.crush if kind == "crush" else kind in step.hit.sides
    if isinstance(step, steps.Touched | steps.Paired):
        return kind == "contact" and other in (step.body, step.other)
    return isinstance(step, steps.Felt) and kind == "attribute"


class _Frontier(NamedTuple):
    world: World
    holding: frozenset[tuple[str, str, str]]


class History:
    """A run that can be visited at any tick: checkpoints and recorded keys, replayed on demand."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.keys = bytearray(scene.keys)
        self.events: list[Event] = []
        self.faults = FaultLog()
        self.is_unsteady = False
        self._answers: MoveAnswers = {}
        self._checkpoints = [first_world(scene)]
        self._recent = self._checkpoints[0]
        self._frontier = _Frontier(self._recent, frozenset())

    @property
    def known(self) -> int:
        """The last tick that has been run."""
        return self._frontier.world.tick

    @property
    def failure(self) -> Failure | None:
        return self._frontier.world.failure

    def tick(self, number: int) -> Tick:
        """With its steps recorded."""
        return self._run(self.world_after(number - 1), record=True)

    def world_after(self, number: int) -> World:
        checkpoint = self._checkpoints[min(number // CHECKPOINT_EVERY, len(self._checkpoints) - 1)]
        starts = (checkpoint, self._recent, self._frontier.world)
        world = max((w for w in starts if w.tick <= number), key=lambda w: w.tick)
        while world.tick < number:
            world = self._run(world).after
        return world

    def prepare(self, until: int, seconds: float) -> None:
        """Run ahead for about this long, so that the timeline has its marks."""
        deadline, recent = time.monotonic() + seconds, self._recent
        while self.known < until and time.monotonic() < deadline:
            self._run(self._frontier.world)
        self._recent = recent

    def press(self, number: int, keys: int) -> None:
        """Hold these keys in a tick. What came after belongs to another run, and is forgotten."""
        if number <= self.known:
            before = self._run(self.world_after(number - 2)) if number > 1 else None
            self._frontier = _Frontier(
                before.after if before else self._checkpoints[0],
                frozenset(conditions(before) if before else ()),
            )
            self._recent = self._frontier.world
            del self._checkpoints[(number - 1) // CHECKPOINT_EVERY + 1 :]
            self.events = [event for event in self.events if event.tick < number]
            self._answers = {key: to for key, to in self._answers.items() if key[0] < number}
            self.faults.forget_from(number)
        self.keys[number - 1 :] = bytes(max(0, number - 1 - len(self.keys))) + bytes([keys])

    def adopt_keys(self, keys: bytearray) -> None:
        """Follow another run's input, keeping what came before the first difference."""
        if keys != self.keys:
            pairs = enumerate(zip(keys, self.keys, strict=False))
            same = len(self.keys)
            if not keys.startswith(self.keys):
                same = next((index for index, (new, old) in pairs if new != old), len(keys))
            self.press(same + 1, 0)
            self.keys = bytearray(keys)

    def _run(self, world: World, record: bool = False) -> Tick:
        keys = self.keys[world.tick] if world.tick < len(self.keys) else 0
        tick = run_tick(self.scene, world, keys, record, self._answers)
        self._recent, self.is_unsteady = tick.after, self.is_unsteady or tick.is_unsteady
        if tick.tick > self.known:
            holding = dict.fromkeys(conditions(tick))
            begun = (each for each in holding if each not in self._frontier.holding)
            self.events += [Event(tick.tick, *each) for each in begun]
            for fault in tick.faults():
                self.faults.add(tick.tick, fault)
            self._frontier = _Frontier(tick.after, frozenset(holding))
            if tick.tick % CHECKPOINT_EVERY == 0:
                self._checkpoints.append(tick.after)
        return tick


def first_divergence(
    ours: Scene, theirs: Scene, count: int, progress: Progress
) -> Divergence | None:
    """The first tick in which they move a body, or report on it, differently."""
    for ticks in zip(*(ticks_from(s, first_world(s), count) for s in (ours, theirs)), strict=True):
        progress((number := ticks[0].tick) / count)
        for index, body in enumerate(ours.bodies):
            here, there = (tick.after.states[index].box.origin for tick in ticks)
            hits = (tick.report(index).hits for tick in ticks)
            told = [{(side, hit.crush) for hit in own for side in hit.sides} for own in hits]
            if (here - there).length > _APART_PX or told[0] != told[1]:
                keys = ours.keys_in(number)
                one, other = (run_tick(t.scene, t.before, keys, record=True) for t in ticks)
                return Divergence(number, body.name, _divergence_step(one, other, index))
    return None


def _divergence_step(ours: Tick, theirs: Tick, body: int) -> int:
    """The index of our first step for a body that has no like in the other run."""
    others = [step for step in theirs.steps if involves(step, body)]
    own = ((index, step) for index, step in enumerate(ours.steps) if involves(step, body))
    unlike = (index for index, step in own if not any(_alike(step, other) for other in others))
    return next(unlike, len(ours.steps) - 1)


def _alike(one: steps.TickStep, other: steps.TickStep) -> bool:
    if not (isinstance(one, steps.BodyStep) and isinstance(other, steps.BodyStep)):
        return False
    is_near = (one.box.origin - other.box.origin).length <= _APART_PX
    return is_near and _signature(one) == _signature(other)


def _signature(step: steps.BodyStep) -> tuple[object, ...]:
    if not isinstance(step, steps.Tested):
        return type(step), step.phase
    solid, demand = step.solid, step.demand
    return step.phase, solid.owner, solid.cell, demand.kind, list(demand.constraints)


class SimulatedRun(Run[Tick]):
    """A scene, run by our pipeline."""

    event_kinds = EVENT_KINDS

    def __init__(self, scene: Scene) -> None:
        self.history, self.title, self.bounds = History(scene), scene.resolver_title, scene.bounds
        self.can_steer = scene.has_player
        self._ghost: SimulatedRun | None = None

    @property
    def scene(self) -> Scene:
        """With whatever has been played into it."""
        scene, keys = self.history.scene, self.history.keys
        return scene if keys == scene.keys else replace(scene, keys=bytes(keys))

    @property
    def ticks(self) -> range:
        return range(1, max(self.history.known, 1) + 1)

    @property
    def events(self) -> Sequence[Event]:
        return self.history.events

    @property
    def faults(self) -> Sequence[Span]:
        return self.history.faults.spans

    @property
    def notes(self) -> list[str]:
        scene, notes = self.history.scene, list(self.history.scene.notes)
        if scene.found_with and not scene.move:
            name = Path(scene.found_with).name
            words = f"this was found with {name}, but is running under the rule set {self.title}."
            notes.append(warning(words))
        if scene.move and self.history.is_unsteady:
            notes.append(unsteadiness_of(scene.move))
        return notes

    def tick(self, tick: int) -> Tick:
        shown = self.history.tick(int(limits.TICKS.clamp(tick)))
        self.failure = self.history.failure
        return shown

    def play(self, first: int | None, count: int | None) -> Iterator[Tick]:
        """One that fails is the last, even if it comes before the first that was asked for."""
        scene, first = self.scene, first or 1
        last = int(limits.TICKS.check("the last tick", first + (count or self.length) - 1))
        for tick in ticks_from(scene, first_world(scene), last):
            self.history.is_unsteady |= tick.is_unsteady
            self.failure = tick.after.failure
            if tick.tick >= first or self.failure:
                yield tick
            if self.failure:
                return

    def tick_beside(self, tick: int, by: int) -> int:
        return int(limits.TICKS.clamp(tick + by))

    def deciding_step(self, shown: Tick, event: Event) -> int:
        return deciding_step(shown, event)

    def steps_about(self, shown: Tick, body: str) -> Sequence[int]:
        if (index := shown.scene.index_of(body)) is None:
            return range(len(shown.steps))
        steps = enumerate(shown.steps)
        return [i for i, step in steps if isinstance(step, Milestone) or involves(step, index)]

    def coverage(self, first: int, last: int) -> Coverage:
        scene = self.history.scene
        movers = [body.name for body in scene.bodies if GROUPS[body.group].meets_solids]
        doubts = {
            "it has no body of a group that meets solids": not movers,
            "it has no solid": not scene.solid_count,
            "it was found with a function that is not running": scene.found_with and not scene.move,
            f"the run was cut short, as {self.failure}": self.failure,
        }
        holding = [doubt for doubt, holds in doubts.items() if holds]
        return Coverage(movers, scene.solid_count, holding)

    def scene_at(self, tick: int) -> Scene:
        if tick <= 1:
            return self.scene
        return start_from(self.scene, self.history.world_after(tick - 1))

    def under(self, rule_set: str) -> "SimulatedRun":
        """The same scene and keys."""
        if self._ghost is None or self._ghost.history.scene.rule_set != rule_set:
            self._ghost = SimulatedRun(self._under(rule_set))
        self._ghost.history.adopt_keys(self.history.keys)
        return self._ghost

    def ghost(self, tick: int, rule_set: str, at_start: bool = False) -> dict[str, Box]:
        history = self.under(rule_set).history
        world = history.world_after(tick - at_start)
        return {
            body.name: state.box
            for body, state in zip(history.scene.bodies, world.states, strict=True)
            if GROUPS[body.group].meets_solids and not state.gone
        }

    def divergence(self, rule_set: str, shown_tick: int) -> Callable[[Progress], Divergence | None]:
        """From the start, as the two never meet again once they have parted."""
        count = max(self.length, self.history.known)
        return partial(first_divergence, self.scene, self._under(rule_set), count)

    def _under(self, rule_set: str) -> Scene:
        return replace(self.scene, rule_set=rule_set, overrides={}, move=None)

    @property
    def length(self) -> int:
        return max(self.history.scene.ticks, len(self.history.keys))

    def prepare(self, seconds: float) -> None:
        self.history.prepare(self.length, seconds)

    def press(self, tick: int, keys: int) -> None:
        self.history.press(tick, keys)
