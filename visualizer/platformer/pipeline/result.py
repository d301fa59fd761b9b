"""A finished tick, as JSON and in words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from visualizer.core.geometry import Box
from visualizer.core.text import pair, tidy_list
from visualizer.platformer.pipeline.steps import TickStep
from visualizer.platformer.scenes.scene import Scene
from visualizer.platformer.scenes.world import BodyReport, World
from visualizer.referee.faults import Fault

_NOTHING = BodyReport()


@dataclass(frozen=True)
class Tick:
    """The result of one tick of a scene."""

    scene: Scene = field(repr=False)
    before: World = field(repr=False)
    after: World = field(repr=False)
    reports: dict[int, BodyReport] = field(repr=False)
    steps: list[TickStep] = field(repr=False)
    is_unsteady: bool = field(repr=False, default=False)
    """Whether the user's function gave two answers to one of its moves."""

    @property
    def tick(self) -> int:
        return self.after.tick

    @property
    def boxes(self) -> dict[str, Box]:
        """Where each body is after the tick, by name."""
        return {b.name: s.box for b, s in zip(self.scene.bodies, self.after.states, strict=True)}

    def report(self, index: int) -> BodyReport:
        return self.reports.get(index, _NOTHING)

    def faults(self) -> Iterator[Fault]:
        return (fault for report in self.reports.values() for fault in report.faults)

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
            "faults": [fault.to_dict() for fault in report.faults],
            "events": report.events,
            "coins": state.coins,
            "gone": state.gone,
        }
        return {"box": tidy_list(state.box)} | {key: fact for key, fact in facts.items() if fact}

    def happenings(self, index: int) -> list[str]:
        """What happened to one body, in a few words each."""
        report, scene = self.report(index), self.scene
        words = [f"{'CRUSHED' if h.crush else 'hit'} {'+'.join(h.sides)}" for h in report.hits]
        words += [f"on a tile marked {name}" for name in report.attributes]
        words += [f"meets {scene.bodies[c.other].name} ({c.side})" for c in report.contacts]
        faults = (fault for fault in report.faults if fault.kind != "crush" or not report.crushed)
        words += [fault.kind.upper() if fault.is_serious else fault.kind for fault in faults]
        return [*dict.fromkeys(words), *report.events]

    def __str__(self) -> str:
        lines = [f"tick {self.tick}"]
        for index, body in enumerate(self.scene.bodies):
            box, happened = self.after.states[index].box, ", ".join(self.happenings(index))
            if happened or self.tick == 1 or box != self.before.states[index].box:
                lines.append(f"  {body.name} at {pair(box.origin, 3)}  {happened}".rstrip())
            lines += [f"    {fault.explanation}" for fault in self.report(index).faults]
        return "\n".join(lines) if len(lines) > 1 else f"{lines[0]}  nothing moves"
