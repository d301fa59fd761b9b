"""A trace under the playhead. Its ticks need not follow one another."""

import bisect
from collections.abc import Iterator

from visualizer.core.geometry import clamp
from visualizer.formats.traces.judging import TracedFault
from visualizer.formats.traces.lines import Line
from visualizer.formats.traces.trace import Trace
from visualizer.scenes.referee.kinds import FAULT_KINDS
from visualizer.workspace.playhead import Playhead, TickMark, fault_marks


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
        self.breakpoints: set[str] = set(FAULT_KINDS)
        self.stops_at_minor = False
        self.faults: list[TracedFault] = []
        """Those of the current tick."""

    def load(self, trace: Trace, tick: int) -> None:
        self.trace, self.ticks.first, self.ticks.last = trace, trace.ticks[0], trace.ticks[-1]
        self.seek_tick(tick)

    def read_on(self) -> bool:
        """Take in a running game's new lines. A playhead at the end stays at the end."""
        is_at_end = self.tick_number == self.ticks.last and self.steps.at_end and not self.playing
        before = self.ticks.last
        if not self.trace.read_on():
            return False
        self.ticks.last = self.trace.ticks[-1]
        if is_at_end:
            self.seek_tick(self.ticks.last)
            self._stop_within(before + 1, self.ticks.last)
        return True

    def go_to_fault(self, index: int) -> None:
        span = self.trace.faults[index]
        self.seek_tick(span.tick)
        own = (t for t in self.faults if (t.body, t.fault.kind) == (span.body, span.first.kind))
        self.seek_step(next((traced.step for traced in own), self.steps.last))

    def go_to_alert(self, index: int) -> None:
        self.seek_tick(self.trace.alerts[index].tick)
        self.seek_step(self.trace.alerts[index].step)

    def _load(self, number: int) -> int:
        self.index = self.trace.index_of(number)
        self.lines = self.trace.lines_of(self.index)
        self.tick_number, self.faults = self.lines[0].tick, self.trace.faults_of(self.index)
        return len(self.lines) - 1

    def _play(self, number: int) -> None:
        super()._play(number)
        self._stop_within(number, number)

    def _stop_within(self, first: int, last: int) -> None:
        """At the first fault that has a breakpoint, or else at the first alert."""
        spans, alerts = self.trace.faults, self.trace.alerts if self.stops_at_alerts else []
        for index in range(bisect.bisect_left(spans, first, key=lambda s: s.tick), len(spans)):
            span = spans[index]
            if span.tick > last:
                break
            if span.first.kind in self.breakpoints and (span.is_serious or self.stops_at_minor):
                self.go_to_fault(index)
                return
        index = bisect.bisect_left(alerts, first, key=lambda alert: alert.tick)
        if index < len(alerts) and alerts[index].tick <= last:
            self.go_to_alert(index)

    def _tick_beside(self, by: int) -> int:
        return self.trace.ticks[int(clamp(self.index + by, 0, len(self.trace.ticks) - 1))]

    def marks(self) -> Iterator[TickMark]:
        yield from (TickMark(alert.tick, "warning") for alert in self.trace.alerts)
        yield from fault_marks(self.trace.faults)

    def marks_version(self) -> object:
        return id(self.trace), len(self.trace.ticks)
