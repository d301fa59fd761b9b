"""Running a scene again with something changed: other rules, or a start moved by a hair."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import msgspec

from visualizer.core.geometry import Vec
from visualizer.core.limits import Range
from visualizer.core.progress import Progress, unwatched
from visualizer.scenes.debug.events import Event, involves
from visualizer.scenes.model.rules import RULE_SETS, RULE_SPECS, Rules, RuleValue, describe_changes
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.steps import BodyStep, Step, Tested
from visualizer.scenes.model.world import World
from visualizer.scenes.pipeline.result import Tick
from visualizer.scenes.pipeline.running import ticks_from

LEAD_TICKS = 60
"""A retrial starts this long before the fault, so that it meets the same situation."""
_AFTERMATH_TICKS = 20
SWEEP_OFFSETS = tuple(quarter / 4 for quarter in range(-4, 5))
_APART_PX = 0.01


class Retrial(NamedTuple):
    """A fault, and a world shortly before it."""

    scene: Scene
    world: World
    tick: int
    fault: Event

    def faults(self, scene: Scene, world: World) -> set[str]:
        count = self.tick + _AFTERMATH_TICKS - world.tick
        return {
            f.kind
            for tick in ticks_from(scene, world, count)
            for f in tick.report(self.fault.body).faults
            if f.is_serious or f.kind == self.fault.kind
        }


class Cure(NamedTuple):
    rule: str
    value: RuleValue
    brings: tuple[str, ...]
    """Faults that the scene did not have before."""
    leaves: tuple[str, ...] = ()

    def __str__(self) -> str:
        effects = (("brings", self.brings), ("leaves", self.leaves))
        return describe_changes({self.rule: self.value}) + "".join(
            f" ({verb} {', '.join(kinds)})" for verb, kinds in effects if kinds
        )


def find_cures(retrial: Retrial, progress: Progress = unwatched) -> list[Cure]:
    """Each single change of rule that removes the fault; those with no side effect first."""
    scene, cures = retrial.scene, dict[str, Cure]()
    known, changes = retrial.faults(scene, retrial.world), list(_single_changes(scene.rules))
    for index, (rule, value) in enumerate(changes):
        progress(index / len(changes))
        if rule not in cures or cures[rule].brings:
            found = retrial.faults(
                replace(scene, overrides={**scene.overrides, rule: value}), retrial.world
            )
            if retrial.fault.kind not in found and (rule not in cures or found <= known):
                cures[rule] = Cure(
                    rule, value, tuple(sorted(found - known)), tuple(sorted(found & known))
                )
    return sorted(cures.values(), key=lambda cure: (len(cure.brings), len(cure.leaves)))


def _single_changes(rules: Rules) -> Iterator[tuple[str, RuleValue]]:
    for name, (_, allowed) in RULE_SPECS.items():
        now = getattr(rules, name)
        if isinstance(allowed, Range):
            usual = [float(getattr(known.rules, name)) for known in RULE_SETS.values()]
            values: list[RuleValue] = [
                allowed.clamp(v) for v in (*usual, now * 2, now / 2, now * 8, now / 4)
            ]
            values += [0.0] if allowed.low == 0 else []
        else:
            values = [not now] if allowed is None else list(allowed)
        yield from ((name, value) for value in dict.fromkeys(values) if value != now)


def sweep_start(retrial: Retrial, progress: Progress = unwatched) -> dict[Vec, bool]:
    """Whether the fault happens, for each small shift of the body's start."""
    world, body, found = retrial.world, retrial.fault.body, {}
    shifts = [Vec(x, y) for y in SWEEP_OFFSETS for x in SWEEP_OFFSETS]
    for index, shift in enumerate(shifts):
        progress(index / len(shifts))
        states = list(world.states)
        states[body] = msgspec.structs.replace(states[body], box=states[body].box.moved(shift))
        found[shift] = retrial.fault.kind in retrial.faults(
            retrial.scene, msgspec.structs.replace(world, states=tuple(states))
        )
    return found


def first_parting(
    one: Iterator[Tick], other: Iterator[Tick], progress: Progress, count: int
) -> tuple[int, int] | None:
    """The first tick in which two runs move a body or report on it differently, and that body."""
    for ours, theirs in zip(one, other, strict=False):
        progress(ours.tick / count)
        for body, (here, there) in enumerate(
            zip(ours.after.states, theirs.after.states, strict=True)
        ):
            told = [
                {(side, hit.crush) for hit in t.report(body).hits for side in hit.sides}
                for t in (ours, theirs)
            ]
            if (here.box.origin - there.box.origin).length > _APART_PX or told[0] != told[1]:
                return ours.tick, body
    return None


def parting_step(ours: Tick, theirs: Tick, body: int) -> int:
    """The index of our first step for a body that has no like in the other run."""
    others = [step for step in theirs.steps if involves(step, body)]
    own = ((index, step) for index, step in enumerate(ours.steps) if involves(step, body))
    return next(
        (i for i, step in own if not any(_alike(step, other) for other in others)),
        len(ours.steps) - 1,
    )


def _alike(one: Step, other: Step) -> bool:
    if type(one) is not type(other) or one.phase != other.phase:
        return False
    if isinstance(one, Tested) and isinstance(other, Tested):
        sights = [
            (s.obstacle.owner, s.obstacle.cell, s.verdict.kind, list(s.verdict.constraints))
            for s in (one, other)
        ]
        if sights[0] != sights[1]:
            return False
    return (
        isinstance(one, BodyStep)
        and isinstance(other, BodyStep)
        and (one.box.origin - other.box.origin).length <= _APART_PX
    )
