"""What trace mode shows, and what the user can do in it."""

from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec, clamp
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.charts import chart_area
from visualizer.figures.draw.drawing import Pane
from visualizer.figures.draw.shapes import Shape, outline
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.figures.scene.outcomes import fault_shapes, ghost_shapes
from visualizer.figures.scene.state_chart import state_chart
from visualizer.figures.scene.trace import Logged, tell_line, trace_shapes
from visualizer.formats.open_options import OpenOptions
from visualizer.formats.traces.ghost import ghost_boxes, trace_parting
from visualizer.formats.traces.trace import Trace
from visualizer.scenes.model.rules import DEFAULT_RULES
from visualizer.workspace.modes.mode import Pointer
from visualizer.workspace.modes.trace.plot import indices_round, series_of, values_in
from visualizer.workspace.modes.trace.run import TraceRun
from visualizer.workspace.modes.trace.settings import TraceSettings
from visualizer.workspace.modes.world_mode import WorldMode
from visualizer.workspace.session import Session
from visualizer.workspace.sources import OpenFile
from visualizer.workspace.view import Moment


class TraceMode(WorldMode[TraceSettings]):
    name = subject = "trace"
    summary = "Step through a log from your own game"
    overlays: ClassVar = {
        "start": "Where each body began the tick",
        "names": "The bodies' names",
        "art": "A level's own art, under the collision shapes",
    }
    first_settings = TraceSettings()
    moment_fields = ("tick", "ticks", "at_step")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.playhead = self.run = TraceRun()

    @property
    def file(self) -> OpenFile:
        return OpenFile(self.run.trace, self.run.trace.path, OpenOptions())

    def open(self, file: OpenFile, keep_place: bool = False) -> None:
        assert isinstance(file.source, Trace)
        was_at_end = keep_place and self.run.tick_number == self.run.ticks.last
        place = self.run.tick_number if keep_place else 0
        self.run.load(file.source, file.source.ticks[-1] if was_at_end else place)
        if not keep_place:
            self.change(body=next(iter(self.logged.boxes), None))

    def borrow(self, settings: TraceSettings) -> None:
        super().borrow(replace(settings, body=settings.body or self.settings.body))

    def go_to(self, moment: Moment) -> None:
        first, last = self.run.ticks.first, self.run.ticks.last
        if not first <= (tick := first if moment.tick is None else moment.tick) <= last:
            raise InputError(f"tick: the trace runs from tick {first} to {last}")
        self.run.seek_tick(moment.ticks[1] if moment.ticks else tick)

    def select(self, name: str) -> None:
        self.change(body=name if name in self.logged.boxes else None)

    @property
    def logged(self) -> Logged:
        return Logged.of(self.run.lines[: self.run.steps.index + 1])

    @property
    def state(self) -> dict[str, Any]:
        """The game's own keys, as logged so far in this tick."""
        states = self.run.trace.states_of(self.run.index)[: self.run.steps.index + 1]
        return {key: value for state in states for key, value in state.items()}

    @property
    def plottable(self) -> list[str]:
        return list(values_in(self.run.lines, self.run.trace.states_of(self.run.index)))

    def go_to_parting(self) -> None:
        """The next after the playhead."""
        run, trace, rules = self.run, self.run.trace, self.settings.ghost or DEFAULT_RULES
        after = run.index + bool(run.index)

        def done(found: tuple[int, str] | None) -> None:
            if found is None:
                self.session.notices.post("From here on, they agree to within a pixel.")
            elif run.trace is trace:
                run.seek_tick(found[0])
                self.select(found[1])

        work = partial(trace_parting, trace, rules, after)
        self.session.jobs.start("parting", "Comparing the runs", work, done)

    # What is shown

    def _ghost_boxes(self) -> dict[str, Box]:
        rules = self.settings.ghost
        return ghost_boxes(self.run.trace, self.run.index, rules) if rules else {}

    @property
    def chart_height(self) -> int:
        return 130 if self.settings.plot else 0

    def charts(self, box: Box, style: Style) -> list[Pane]:
        trace, key = self.run.trace, self.settings.plot or ""
        indices = indices_round(trace, self.run.index)
        ticks, values = trace.ticks[indices.start : indices.stop], series_of(trace, key, indices)
        return [state_chart(key, ticks, values, self.run.tick_number, box, style)]

    def press_chart(self, box: Box, at: Vec) -> None:
        trace, area = self.run.trace, chart_area(box)
        indices = indices_round(trace, self.run.index)
        first, last = trace.ticks[indices[0]], trace.ticks[indices[-1]]
        share = clamp((at.x - area.left) / area.width, 0, 1)
        self.run.seek_tick(round(first + share * (last - first)))

    def world_bounds(self) -> Box:
        return self.run.trace.bounds

    def followed(self) -> Vec | None:
        box = Logged.of(self.run.lines).boxes.get(self.settings.body or "")
        return box.centre if box else None

    def subject_of_tick(self) -> Box | None:
        name = self.settings.body or ""
        places = [Box(*line.boxes[name]) for line in self.run.lines if name in line.boxes]
        places += filter(None, [self._ghost_boxes().get(name)])
        return Box.covering(places) if places else None

    def focus(self) -> Box | None:
        extent = self.subject_of_tick()
        return Box.around(extent.centre, max(extent.size) * 1.1 + 6) if extent else None

    @property
    def magnifies(self) -> bool:
        return super().magnifies and not self.run.steps.at_end

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        steps = self.run.steps
        shapes = list(
            trace_shapes(self.run.trace, self.run.lines, steps.index, steps.progress, camera, style)
        )
        if self.settings.ghost:
            shapes += ghost_shapes(self._ghost_boxes().values(), self.settings.ghost, style.theme)
        for traced in self.run.faults:
            if traced.step <= steps.index and (box := self.logged.boxes.get(traced.body)):
                shapes += fault_shapes(traced.fault, box, style.theme)
        if interactive and (box := self.logged.boxes.get(self.settings.body or "")):
            shapes.append(outline(box.grown(4 / camera.zoom), style.theme.accent, 1.5))
        return shapes

    def tell(self, index: int) -> StepText:
        told = tell_line(self.run.lines, index)
        faults = [traced.fault for traced in self.run.faults if traced.step == index]
        if worst := max(faults, key=lambda fault: (fault.is_serious, fault.size), default=None):
            return StepText(
                told.line, told.brief, f"Tick {self.run.tick_number}: {worst.explanation}"
            )
        return told

    def values(self) -> dict[str, str | float | None]:
        line, box = (
            self.run.lines[self.run.steps.index],
            self.logged.boxes.get(self.settings.body or ""),
        )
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
            for name, box in (self.run.trace.scenery | self.logged.boxes).items()
            if box.contains(point)
        }
        return min(found, key=lambda name: found[name].width * found[name].height, default="")

    # The pointer

    def can_grab(self, pointer: Pointer) -> bool:
        return self.what_is_at(pointer.at) in self.logged.boxes

    def press(self, pointer: Pointer) -> None:
        self.select(self.what_is_at(pointer.at))
