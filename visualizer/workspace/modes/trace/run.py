"""A trace under the playhead. Its ticks need not follow one another."""

import bisect
from collections.abc import Iterator

from visualizer.core.geometry import clamp
from visualizer.formats.trace import Line, Trace
from visualizer.workspace.playhead import Playhead, TickMark


class TraceRun(Playhead):
    has_ticks = has_phases = True
    trace: Trace

    def __init__(self) -> None:
        super().__init__(lambda index: self.lines[index].phase)
        self.lines = [Line(0)]
        """Those of the current tick."""
        self.index = 0
        """Of the current tick, among the logged ones."""
        self.stops_at_alerts = True

    def load(self, trace: Trace, tick: int) -> None:
        self.trace, self.ticks.first, self.ticks.last = trace, trace.ticks[0], trace.ticks[-1]
        self.seek_tick(tick)

    def go_to_alert(self, index: int) -> None:
        self.seek_tick(self.trace.alerts[index].tick)
        self.seek_step(self.trace.alerts[index].step)

    def _load(self, number: int) -> int:
        self.index = self.trace.index_of(number)
        self.lines = self.trace.lines_of(self.index)
        self.tick_number = self.lines[0].tick
        return len(self.lines) - 1

    def _play(self, number: int) -> None:
        super()._play(number)
        alerts = self.trace.alerts if self.stops_at_alerts else []
        index = bisect.bisect_left(alerts, number, key=lambda alert: alert.tick)
        if index < len(alerts) and alerts[index].tick == number:
            self.go_to_alert(index)

    def _tick_beside(self, by: int) -> int:
        return self.trace.ticks[int(clamp(self.index + by, 0, len(self.trace.ticks) - 1))]

    def marks(self) -> Iterator[TickMark]:
        return (TickMark(alert.tick, "failure") for alert in self.trace.alerts)

    def marks_version(self) -> object:
        return id(self.trace), len(self.trace.alerts)
