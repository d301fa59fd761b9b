"""Running a fault again with something changed: one rule, or a start moved by a hair."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import msgspec

from visualizer.core.geometry import Vec
from visualizer.core.limits import Range
from visualizer.core.progress import Progress, tracked
from visualizer.platformer.pipeline.tick import ticks_from
from visualizer.platformer.runs.run import Event
from visualizer.platformer.scenes.rules import (
    RULE_SETS,
    RULE_SPECS,
    Rules,
    RuleValue,
    describe_changes,
)
from visualizer.platformer.scenes.scene import Scene
from visualizer.platformer.scenes.world import World

LEAD_TICKS = 60
"""A retrial starts this long before the fault, so that it meets the same situation."""
_AFTERMATH_TICKS = 20
SWEEP_OFFSETS = tuple(quarter / 4 for quarter in range(-4, 5))


class Retrial(NamedTuple):
    """A fault, and a world shortly before it."""

    scene: Scene
    world: World
    fault: Event

    @property
    def body(self) -> int:
        return self.scene.index_of(self.fault.body) or 0

    def faults(self, scene: Scene, world: World) -> set[str]:
        count, body = self.fault.tick + _AFTERMATH_TICKS - world.tick, self.body
        return {
            f.kind
            for tick in ticks_from(scene, world, count)
            for f in tick.report(body).faults
            if f.is_serious or f.kind == self.fault.kind
        }


class Cure(NamedTuple):
    rule: str
    value: RuleValue
    brings: tuple[str, ...]
    """Faults that the scene did not have before."""
    leaves: tuple[str, ...]

    def __str__(self) -> str:
        effects = (("brings", self.brings), ("leaves", self.leaves))
        told = (f" ({verb} {', '.join(kinds)})" for verb, kinds in effects if kinds)
        return describe_changes({self.rule: self.value}) + "".join(told)


def find_cures(retrial: Retrial, progress: Progress) -> list[Cure]:
    """Each single change of rule that removes the fault; those with no side effect first."""
    scene, cures = retrial.scene, dict[str, Cure]()
    known, changes = retrial.faults(scene, retrial.world), list(_single_changes(scene.rules))
    for rule, value in tracked(changes, progress):
        if rule not in cures or cures[rule].brings:
            changed = replace(scene, overrides={**scene.overrides, rule: value})
            found = retrial.faults(changed, retrial.world)
            if retrial.fault.kind not in found and (rule not in cures or found <= known):
                brings, leaves = tuple(sorted(found - known)), tuple(sorted(found & known))
                cures[rule] = Cure(rule, value, brings, leaves)
    return sorted(cures.values(), key=lambda cure: (len(cure.brings), len(cure.leaves)))


def _single_changes(rules: Rules) -> Iterator[tuple[str, RuleValue]]:
    for name, (_, allowed) in RULE_SPECS.items():
        now = getattr(rules, name)
        if isinstance(allowed, Range):
            usual = [float(getattr(known.rules, name)) for known in RULE_SETS.values()]
            scaled = now * 2, now / 2, now * 8, now / 4
            values: list[RuleValue] = [allowed.clamp(value) for value in (*usual, *scaled)]
            values += [0.0] if allowed.low == 0 else []
        else:
            values = [not now] if allowed is None else list(allowed)
        yield from ((name, value) for value in dict.fromkeys(values) if value != now)


def sweep_start(retrial: Retrial, progress: Progress) -> dict[Vec, bool]:
    """Whether the fault happens, for each small shift of the body's start."""
    world, body, found = retrial.world, retrial.body, {}
    for shift in tracked([Vec(x, y) for y in SWEEP_OFFSETS for x in SWEEP_OFFSETS], progress):
        states = list(world.states)
        states[body] = msgspec.structs.replace(states[body], box=states[body].box.moved(shift))
        shifted = msgspec.structs.replace(world, states=tuple(states))
        found[shift] = retrial.fault.kind in retrial.faults(retrial.scene, shifted)
    return found
