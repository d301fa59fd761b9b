"""Trace mode: a log from the user's own game, on the same timelines as a scene."""

import bisect
from collections.abc import Iterator

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec, clamp
from visualizer.core.listing import Listing
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Shape, outline
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.figures.scene.trace import Logged, tell_line, trace_shapes
from visualizer.formats.trace import Line, Trace
from visualizer.workspace.mode import Pointer, TickMark
from visualizer.workspace.shared import Shared
from visualizer.workspace.timeline import to_next_phase
from visualizer.workspace.world_mode import WorldMode


class TraceMode(WorldMode):
    name = subject = "trace"
    summary = "Step through a log from your own game"
    overlays = ("start", "names", "art")

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self.opened: Trace | None = None
        self.lines = [Line(0)]
        """Those of the current tick."""
        self.index = 0
        """Of the current tick, among the logged ones."""
        self.selected: str | None = None
        self.stops_at_alerts = True

    @property
    def trace(self) -> Trace:
        if self.opened is None:
            raise InputError("no trace is open")
        return self.opened

    def open(self, trace: Trace, keep_place: bool = False) -> None:
        tick, self.opened = self.tick_number if keep_place else 0, trace
        self.ticks.first, self.ticks.last = trace.ticks[0], trace.ticks[-1]
        self.seek_tick(tick)
        if not keep_place:
            self.selected = next(iter(self.logged.boxes), None)

    @property
    def logged(self) -> Logged:
        return Logged.of(self.lines[: self.steps.index + 1])

    def select(self, name: str) -> None:
        self.selected = name if name in self.logged.boxes else None

    def go_to_alert(self, index: int) -> None:
        alert = self.trace.alerts[index]
        self.seek_tick(alert.tick)
        self.seek_step(alert.step)

    # What is shown

    def title(self) -> str:
        return self.trace.path.name

    def world_bounds(self) -> Box:
        return self.trace.bounds

    def followed(self) -> Vec | None:
        box = Logged.of(self.lines).boxes.get(self.selected or "")
        return box.centre if box else None

    def focus(self) -> Box | None:
        name = self.selected or ""
        places = [Box(*line.boxes[name]) for line in self.lines if name in line.boxes]
        if not places:
            return None
        extent = Box.covering(places)
        return Box.around(extent.centre, max(extent.size) * 1.1 + 6)

    @property
    def magnifies(self) -> bool:
        return super().magnifies and not self.steps.at_end

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        steps = self.steps
        shapes = list(
            trace_shapes(self.trace, self.lines, steps.index, steps.progress, camera, style)
        )
        if interactive and (box := self.logged.boxes.get(self.selected or "")):
            shapes.append(outline(box.grown(4 / camera.zoom), style.theme.accent, 1.5))
        return shapes

    def listing(self) -> Listing:
        return Listing.parse("")

    def tell(self, index: int) -> StepText:
        return tell_line(self.lines, index)

    def values(self) -> dict[str, str | float | None]:
        line, box = self.lines[self.steps.index], self.logged.boxes.get(self.selected or "")
        return super().values() | {
            "tick": line.tick,
            "phase": line.phase,
            "note": line.note,
            "x": box and box.left,
            "y": box and box.top,
        }

    def what_is_at(self, point: Vec) -> str:
        found = {
            name: box
            for name, box in (self.trace.scenery | self.logged.boxes).items()
            if box.contains(point)
        }
        return min(found, key=lambda name: found[name].width * found[name].height, default="")

    def marks(self) -> Iterator[TickMark]:
        return (TickMark(alert.tick, "failure") for alert in self.trace.alerts)

    def marks_version(self) -> object:
        return id(self.trace), len(self.trace.alerts)

    # Time

    @property
    def tick_number(self) -> int:
        return self.lines[0].tick

    def seek_tick(self, number: int) -> None:
        self._show(self.trace.index_of(number))
        self.ticks.seek(self.tick_number)

    def step_tick(self, by: int) -> None:
        ticks = self.trace.ticks
        self.seek_tick(ticks[int(clamp(self.index + by, 0, len(ticks) - 1))])

    def seek_step(self, index: int) -> None:
        self.ticks.seek(self.tick_number)
        self.steps.seek(index)

    def step(self, by: int) -> None:
        """Steps run on into the next or the previous tick."""
        wanted, before = self.steps.index + by, self.index
        if not 0 <= wanted <= self.steps.last:
            self.step_tick(1 if by > 0 else -1)
        is_same_tick = self.index == before
        self.seek_step(wanted if is_same_tick else 0 if by > 0 else self.steps.last)

    def step_phase(self, by: int) -> None:
        """To the first line of the next phase, or of the one before."""
        phases = [line.phase for line in self.lines]
        self.step(to_next_phase(phases, self.steps.index, by))

    def toggle_play(self) -> None:
        self.steps.seek(self.steps.last)
        if self.ticks.playing:
            self.ticks.seek(self.tick_number)
        else:
            self.ticks.toggle()

    def advance(self, seconds: float) -> None:
        preferences, before = self.shared.preferences, self.tick_number
        self.steps.advance(seconds * preferences.speed / 4)
        if self.ticks.playing:
            self.ticks.advance(seconds * preferences.tick_rate)
            self._show(self.trace.index_of(int(self.ticks.position)))
            alerts = self.trace.alerts if self.stops_at_alerts else []
            passed = bisect.bisect_right(alerts, before, key=lambda alert: alert.tick)
            if passed < len(alerts) and alerts[passed].tick <= self.tick_number:
                self.go_to_alert(passed)

    def _show(self, index: int) -> None:
        self.index, self.lines = index, self.trace.lines_of(index)
        self.steps.last = len(self.lines) - 1
        self.steps.seek(self.steps.last)

    # The pointer

    def can_grab(self, pointer: Pointer) -> bool:
        return self.what_is_at(pointer.at) in self.logged.boxes

    def press(self, pointer: Pointer) -> None:
        self.select(self.what_is_at(pointer.at))
