"""One tick of a log."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from visualizer.core.geometry import Box
from visualizer.core.text import pair
from visualizer.referee.fault import Fault
from visualizer.runs.logged.lines import LogLine, state_in, upright

_UNPRINTED = ("state", "lost", "source")


class LoggedTick(NamedTuple):
    steps: list[LogLine]
    """In world coordinates."""
    found: list[Fault]

    @property
    def tick(self) -> int:
        return self.steps[0].tick

    @property
    def boxes(self) -> dict[str, Box]:
        return {name: upright(box) for line in self.steps for name, box in line.boxes.items()}

    def faults(self) -> Iterator[Fault]:
        return iter(self.found)

    def faults_at(self, step: int) -> list[Fault]:
        return [fault for fault in self.found if fault.cause.step == step]

    def to_dict(self) -> dict[str, Any]:
        objects: dict[str, dict[str, Any]] = {
            name: {"box": box} for line in self.steps for name, box in line.boxes.items()
        }
        for fault in self.found:
            objects.setdefault(fault.body, {"box": None}).setdefault("faults", []).append(
                fault.to_dict()
            )
        printed = msgspec.to_builtins(self.steps)
        steps = [{k: v for k, v in line.items() if k not in _UNPRINTED} for line in printed]
        alerts = [alert_of(line) for line in self.steps if line.alert]
        more = {"alerts": alerts, "state": state_in(self.steps)}
        always = {"tick": self.tick, "objects": objects, "steps": steps}
        return always | {key: value for key, value in more.items() if value}

    def __str__(self) -> str:
        told = [f"tick {self.tick}"]
        for step, line in enumerate(self.steps):
            facts = [f"{name} at {pair(box[:2], 3)}" for name, box in line.boxes.items()]
            facts += filter(None, [f"ALERT: {alert_of(line)}" if line.alert else line.note])
            where = "{}:{}".format(*line.source) if line.source else line.phase
            told.append(f"  {where or step + 1}: {', '.join(facts)}")
            told += [f"    {fault.explanation}" for fault in self.faults_at(step)]
        return "\n".join(told)


def alert_of(line: LogLine) -> str:
    return line.note or line.phase or "alert"
