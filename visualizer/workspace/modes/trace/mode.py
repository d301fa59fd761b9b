"""The Trace tab: a logged run, and a chart of one of its values."""

from typing import ClassVar

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec, clamp
from visualizer.figures.draw.charts import chart_area
from visualizer.figures.draw.drawing import Pane
from visualizer.figures.draw.style import Style
from visualizer.figures.scene.state_chart import state_chart
from visualizer.referee.kinds import FAULT_KINDS
from visualizer.runs.breakpoints import Breakpoints
from visualizer.runs.logged.frame import LoggedTick
from visualizer.runs.logged.lines import Line
from visualizer.runs.logged.run import LoggedRun
from visualizer.workspace.modes.pointing import Pointer
from visualizer.workspace.modes.run.mode import RunMode
from visualizer.workspace.modes.run.settings import TraceSettings
from visualizer.workspace.modes.trace.plot import series_of, ticks_round
from visualizer.workspace.session import Session
from visualizer.workspace.sources import OpenFile
from visualizer.workspace.view import Moment


class TraceMode(RunMode[TraceSettings, LoggedTick]):
    name = subject = "trace"
    summary = "Step through a log from your own game"
    overlays: ClassVar = {
        "start": "Where each body began the tick",
        "names": "The bodies' names",
        "art": "A level's own art, under the collision shapes",
    }
    first_settings = TraceSettings()
    moment_fields = ("tick", "ticks", "at_step")
    trace: LoggedRun

    def __init__(self, session: Session) -> None:
        # A log is opened to see its bug, so play stops at any that a player would notice.
        kinds = {*FAULT_KINDS, *LoggedRun.event_kinds}
        super().__init__(session, Breakpoints(kinds, minor_too=False, any_body=True))

    @property
    def file(self) -> OpenFile:
        return OpenFile(self.trace, self.trace.path, self._options)

    def open(self, file: OpenFile, keep_place: bool = False) -> None:
        assert isinstance(file.source, LoggedRun)
        self.trace, self._options, playhead = file.source, file.options, self.playhead
        was_at_end = keep_place and playhead.tick_number == playhead.ticks.last
        place = playhead.tick_number if keep_place else 0
        playhead.load(self.trace, self.trace.length if was_at_end else place)
        if not keep_place:
            self.select(next(iter(playhead.frame.boxes), None))

    def go_to(self, moment: Moment) -> None:
        first, last = self.trace.ticks[0], self.trace.length
        if not first <= (tick := first if moment.tick is None else moment.tick) <= last:
            raise InputError(f"tick: the trace runs from tick {first} to {last}")
        self.playhead.seek_tick(moment.ticks[1] if moment.ticks else tick)

    @property
    def lines_so_far(self) -> list[Line]:
        return self.playhead.frame.steps[: self.playhead.step_index + 1]

    def can_grab(self, pointer: Pointer) -> bool:
        return self.what_is_at(pointer.at) in self.playhead.frame.boxes

    def press(self, pointer: Pointer) -> None:
        self.select(self.what_is_at(pointer.at) if self.can_grab(pointer) else None)

    # The chart

    @property
    def chart_height(self) -> int:
        return 130 if self.settings.plot else 0

    def charts(self, box: Box, style: Style) -> list[Pane]:
        key, now = self.settings.plot or "", self.playhead.tick_number
        ticks = ticks_round(self.trace, now)
        return [state_chart(key, ticks, series_of(self.trace, key, ticks), now, box, style)]

    def press_chart(self, box: Box, at: Vec) -> None:
        ticks, area = ticks_round(self.trace, self.playhead.tick_number), chart_area(box)
        share = clamp((at.x - area.left) / area.width, 0, 1)
        self.playhead.seek_tick(round(ticks[0] + share * (ticks[-1] - ticks[0])))
