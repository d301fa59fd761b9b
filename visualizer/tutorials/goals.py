"""What a lesson's try aims at, and whether the reader has got there."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, suggest
from visualizer.core.settings import spelled
from visualizer.core.tables import Table, field_name
from visualizer.tutorials.controls import values_in
from visualizer.workspace.modes.probe import ProbeMode
from visualizer.workspace.modes.run import RunMode
from visualizer.workspace.modes.scene.mode import SceneMode
from visualizer.workspace.workspace import Workspace

NOT_YET, REACHED = "Goal: not there yet", "Goal reached"


@dataclass(frozen=True)
class Goal:
    wanted: Mapping[str, object]
    """By name: a value, a list of values of which any will do, or a range of numbers."""
    body: str | None
    """The one that the page changes."""

    def is_met(self, workspace: Workspace) -> bool:
        facts = _facts_of(workspace, self.body)
        return all(_fits(facts.get(name), wanted) for name, wanted in self.wanted.items())

    def seen_in(self, workspace: Workspace) -> str:
        """The values that it goes by, as they now are."""
        facts = _facts_of(workspace, self.body)
        return ", ".join(f"{name} = {_spelled(facts[name])}" for name in self.wanted)

    def check(self, workspace: Workspace) -> None:
        facts = _facts_of(workspace, self.body)
        for name in self.wanted:
            if name not in facts:
                raise InputError(f"goal: this page has no value '{name}'. {suggest(name, facts)}")


def read_goal(page: Table, body: str | None) -> Goal | None:
    wanted = {field_name(name): value for name, value in page.mapping("goal").items()}
    for name, value in wanted.items():
        if isinstance(value, Mapping):
            with blame(f"goal: {name}"):
                span, (low, high) = Table(value, ("from", "to")), limits.COORDINATE
                ends = (("from", low), ("to", high))
                wanted[name] = limits.Range(*(span.number(*e, limits.COORDINATE) for e in ends))
                if wanted[name].low > wanted[name].high:
                    raise InputError("from must not be more than to")
    return Goal(wanted, body) if wanted else None


def _spelled(fact: object) -> str:
    if isinstance(fact, set):
        return " or ".join(sorted(map(_spelled, fact)))
    return json.dumps(
        round(fact, 2) if isinstance(fact, float) else fact, ensure_ascii=False, default=str
    )


def _fits(fact: object, wanted: object) -> bool:
    """A fact that is a set fits if one of its members does."""
    if isinstance(fact, set):
        return any(_fits(each, wanted) for each in fact)
    if isinstance(wanted, limits.Range):
        return isinstance(fact, int | float) and wanted.low <= fact <= wanted.high
    if isinstance(wanted, list):
        return fact == tuple(wanted) or any(_fits(fact, each) for each in wanted)
    return fact == wanted


def _facts_of(workspace: Workspace, body: str | None) -> dict[str, Any]:
    mode, step = workspace.mode, workspace.mode.playhead.steps.index
    facts = {**spelled(mode.settings), **mode.values(), "at_step": {step, mode.tell(step).line}}
    if mode.subject == "image":
        facts |= vars(workspace.preferences.search)
    if isinstance(mode, ProbeMode) and (probe := mode.probe):
        is_turned = probe.normal and probe.incoming and probe.incoming.dot(probe.normal) < 0
        contacts = len(probe.overlap.contacts) if probe.overlap else 0
        facts |= {"reflects": bool(is_turned), "contacts": contacts}
    if isinstance(mode, RunMode):
        kinds = {fault.kind for fault in mode.playhead.tick.faults()}
        facts |= {"phase": mode.playhead.current_step.phase, "fault": kinds or "none"}
    if isinstance(mode, SceneMode):
        tick = mode.playhead.tick
        reports = map(tick.report, range(len(tick.after.states)))
        facts |= values_in(mode.editor.scene, body) | {"crushed": any(r.crushed for r in reports)}
    return facts
