"""One tick of a trace, as `run` prints it."""

import bisect
from typing import Any, NamedTuple

import msgspec

from visualizer.core.text import pair
from visualizer.formats.trace import Line, Trace


class TracedTick(NamedTuple):
    lines: list[Line]
    alerts: dict[int, str]
    """By step."""

    @staticmethod
    def of(trace: Trace, index: int) -> "TracedTick":
        tick = trace.ticks[index]
        first, end = (bisect.bisect_left(trace.alerts, (number,)) for number in (tick, tick + 1))
        return TracedTick(trace.lines_of(index), {a.step: a.words for a in trace.alerts[first:end]})

    def to_dict(self) -> dict[str, Any]:
        return {
            "tick": self.lines[0].tick,
            "objects": {
                name: {"box": box} for line in self.lines for name, box in line.boxes.items()
            },
            "steps": msgspec.to_builtins(self.lines),
        } | ({"alerts": list(self.alerts.values())} if self.alerts else {})

    def __str__(self) -> str:
        told = [f"tick {self.lines[0].tick}"]
        for step, line in enumerate(self.lines):
            facts = [f"{name} at {pair(box[:2], 3)}" for name, box in line.boxes.items()]
            facts += [line.note] if line.note not in ("", self.alerts.get(step)) else []
            facts += [f"ALERT: {self.alerts[step]}"] if step in self.alerts else []
            told.append(f"  {line.phase or step + 1}: {', '.join(facts)}")
        return "\n".join(told)
