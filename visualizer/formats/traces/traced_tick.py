"""One tick of a trace, as `run` prints it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from visualizer.core.text import pair
from visualizer.formats.traces.judging import TracedFault
from visualizer.formats.traces.lines import Line
from visualizer.formats.traces.trace import Trace
from visualizer.scenes.model.world import Fault


class TracedTick(NamedTuple):
    lines: list[Line]
    alerts: dict[int, str]
    """By step."""
    traced: list[TracedFault]
    state: dict[str, Any]

    @staticmethod
    def of(trace: Trace, index: int) -> "TracedTick":
        state = {key: value for line in trace.states_of(index) for key, value in line.items()}
        return TracedTick(
            trace.lines_of(index), trace.alerts_of(index), trace.faults_of(index), state
        )

    @property
    def tick(self) -> int:
        return self.lines[0].tick

    def faults(self) -> Iterator[tuple[str, Fault]]:
        return ((each.body, each.fault) for each in self.traced)

    def to_dict(self) -> dict[str, Any]:
        objects: dict[str, dict[str, Any]] = {
            name: {"box": box} for line in self.lines for name, box in line.boxes.items()
        }
        for name, fault in self.faults():
            objects[name].setdefault("faults", []).append(fault.to_dict())
        more = {"alerts": list(self.alerts.values()), "state": self.state}
        always = {"tick": self.tick, "objects": objects, "steps": msgspec.to_builtins(self.lines)}
        return always | {key: value for key, value in more.items() if value}

    def __str__(self) -> str:
        told = [f"tick {self.tick}"]
        for step, line in enumerate(self.lines):
            facts = [f"{name} at {pair(box[:2], 3)}" for name, box in line.boxes.items()]
            facts += [line.note] if line.note not in ("", self.alerts.get(step)) else []
            facts += [f"ALERT: {self.alerts[step]}"] if step in self.alerts else []
            told.append(f"  {line.phase or step + 1}: {', '.join(facts)}")
            told += [f"    {each.fault.explanation}" for each in self.traced if each.step == step]
        return "\n".join(told)
