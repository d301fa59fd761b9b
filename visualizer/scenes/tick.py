"""One tick: a function of the scene, the world before it and the keys held."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from visualizer.core import limits
from visualizer.core.errors import choose
from visualizer.core.geometry import Box
from visualizer.core.text import pair, tidy_list
from visualizer.scenes.behaviours import BEHAVIOURS
from visualizer.scenes.blame import blame_outcomes
from visualizer.scenes.contacts import feel_attributes, push_pairs, touch_touchables
from visualizer.scenes.destinations import find_destinations
from visualizer.scenes.frame import Frame
from visualizer.scenes.rules import RULE_SETS, RuleValue, check_rule
from visualizer.scenes.scene import Scene
from visualizer.scenes.solids import collide_with_solids
from visualizer.scenes.steps import Milestone, Phase, Step
from visualizer.scenes.world import Report, World, first_world

_NOTHING = Report()
# Each with the phase to mark when it finds nothing to do. The solids have a step for each mover.
_PIPELINE: tuple[tuple[Phase | None, Callable[[Frame], None]], ...] = (
    ("destinations", find_destinations),
    (None, collide_with_solids),
    ("attributes", feel_attributes),
    ("touchables", touch_touchables),
    ("pairs", push_pairs),
)


def run_tick(scene: Scene, world: World, keys: int, record: bool = False) -> Tick:
    frame = Frame(scene, world, keys, [Milestone("start")] if record else None)
    for phase, run in _PIPELINE:
        recorded = len(frame.steps or ())
        run(frame)
        if phase and len(frame.steps or ()) == recorded:
            frame.record(Milestone(phase))
    blame_outcomes(frame)
    return Tick(scene, world, _commit(frame), dict(frame.reports), frame.steps or [])


def _commit(frame: Frame) -> World:
    for index, box in enumerate(frame.destinations):
        if box is not frame.starts[index]:
            frame.states[index] = msgspec.structs.replace(frame.states[index], box=box)
    for index, body in enumerate(frame.scene.bodies):
        if body.behaviour != "constant" and not frame.states[index].gone:
            frame.states[index] = BEHAVIOURS[body.behaviour].react(
                frame, index, frame.reports[index]
            )
    frame.record(Milestone("commit"))
    return World(frame.tick, tuple(frame.states), tuple(frame.rides))


@dataclass(frozen=True)
class Tick:
    """The result of one tick of a scene."""

    scene: Scene = field(repr=False)
    before: World = field(repr=False)
    after: World = field(repr=False)
    reports: dict[int, Report] = field(repr=False)
    steps: list[Step] = field(repr=False)

    @property
    def tick(self) -> int:
        return self.after.tick

    @property
    def boxes(self) -> dict[str, Box]:
        """Where each body is after the tick, by name."""
        return {b.name: s.box for b, s in zip(self.scene.bodies, self.after.states, strict=True)}

    def report(self, index: int) -> Report:
        return self.reports.get(index, _NOTHING)

    def to_dict(self) -> dict[str, Any]:
        """What `run --json` prints, but for the scene's name."""
        names = (body.name for body in self.scene.bodies)
        return {"tick": self.tick, "objects": {n: self._object(i) for i, n in enumerate(names)}}

    def _object(self, index: int) -> dict[str, Any]:
        state, report, bodies = self.after.states[index], self.report(index), self.scene.bodies
        facts = {
            "hits": [
                {"sides": list(hit.sides), "crush": hit.crush}
                | ({"normal": tidy_list(hit.normal)} if hit.normal else {})
                for hit in report.hits
            ],
            "attributes": list(report.attributes),
            "contacts": [
                {"other": bodies[c.other].name, "sides": [c.side]} for c in report.contacts
            ],
            "faults": [
                {"kind": f.kind, "phase": f.phase, "explanation": f.explanation}
                for f in report.faults
            ],
            "events": report.events,
            "coins": state.coins,
            "gone": state.gone,
        }
        return {"box": tidy_list(state.box)} | {key: fact for key, fact in facts.items() if fact}

    def happenings(self, index: int) -> list[str]:
        """What happened to one body, in a few words each."""
        report, scene = self.report(index), self.scene
        words = [
            f"{'CRUSHED' if hit.crush else 'hit'} {'+'.join(hit.sides)}" for hit in report.hits
        ]
        words += [f"feels {name}" for name in report.attributes]
        words += [f"meets {scene.bodies[c.other].name} ({c.side})" for c in report.contacts]
        words += [fault.kind.upper() for fault in report.faults if fault.kind != "crush"]
        return [*dict.fromkeys(words), *report.events]

    def __str__(self) -> str:
        lines = [f"tick {self.tick}"]
        for index, (body, state) in enumerate(
            zip(self.scene.bodies, self.after.states, strict=True)
        ):
            happened = self.happenings(index)
            if happened or self.tick == 1 or state.box != self.before.states[index].box:
                lines.append(
                    f"  {body.name} at {pair(state.box.origin, 3)}  {', '.join(happened)}".rstrip()
                )
            lines += [f"    {fault.explanation}" for fault in self.report(index).faults]
        return "\n".join(lines) if len(lines) > 1 else f"{lines[0]}  nothing moves"


def with_rules(scene: Scene, rules: str | None, overrides: Mapping[str, RuleValue] | None) -> Scene:
    """The scene under another rule set, or with more rules changed. Its own changes stay."""
    changes = dict(check_rule(name, value) for name, value in (overrides or {}).items())
    rule_set = scene.rule_set if rules is None else choose("rule set", rules, RULE_SETS)
    return replace(scene, rule_set=rule_set, overrides={**scene.overrides, **changes})


def run_scene(
    scene: Scene,
    ticks: int,
    *,
    rules: str | None = None,
    overrides: Mapping[str, RuleValue] | None = None,
) -> Iterator[Tick]:
    """Run a scene from its start, with the input that it scripts."""
    limits.TICKS.check("ticks", ticks)
    return ticks_from(with_rules(scene, rules, overrides), first_world(scene), ticks)


def ticks_from(scene: Scene, world: World, count: int) -> Iterator[Tick]:
    for _ in range(count):
        tick = run_tick(scene, world, scene.keys_in(world.tick + 1))
        world = tick.after
        yield tick
