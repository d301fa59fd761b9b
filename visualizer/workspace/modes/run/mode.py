"""Showing a run: its frame at the playhead, the body that is followed, and a ghost."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar

from visualizer.core.geometry import Box, Vec
from visualizer.core.listing import Listing
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.figures.scene.depiction import Ghost, TickView
from visualizer.figures.scene.tick_depiction import SceneView
from visualizer.figures.scene.trace import TraceView
from visualizer.runs.breakpoints import Breakpoints
from visualizer.runs.logged.frame import LoggedTick
from visualizer.runs.run import Divergence, Frame, Run
from visualizer.scenes.model.rules import DEFAULT_RULES
from visualizer.scenes.result import Tick
from visualizer.workspace.modes.mode import Mode
from visualizer.workspace.modes.run.playhead import RunPlayhead
from visualizer.workspace.modes.run.settings import RunSettings
from visualizer.workspace.session import Session

S = TypeVar("S", bound=RunSettings)
F = TypeVar("F", bound=Frame)

TICK_VIEWS: dict[type[Frame], type[TickView[Any, Any]]] = {
    Tick: SceneView,
    LoggedTick: TraceView,
}

_OPENING_SIZE = Vec(640, 400)


class RunMode(Mode[S], Generic[S, F]):
    place_name, place_field = "Platformer", "body"
    legible_zoom = 3
    playhead: RunPlayhead[F]

    def __init__(self, session: Session, breakpoints: Breakpoints) -> None:
        super().__init__(session)
        self.playhead = RunPlayhead(breakpoints, self.select)

    @property
    def run(self) -> Run[F]:
        return self.playhead.run

    def notes(self) -> Sequence[str]:
        return self.run.notes

    def select(self, body: str | None) -> None:
        self.change(body=body)

    def borrow(self, settings: S) -> None:
        super().borrow(replace(settings, body=settings.body or self.settings.body))

    def refresh(self) -> None:
        self.playhead.follow(self.settings.body, skips_others=False)

    # The ghost

    def ghost(self, at_start: bool = False) -> Ghost | None:
        rule_set, tick = self.settings.ghost, self.playhead.tick_number
        return Ghost(rule_set, self.run.ghost(tick, rule_set, at_start)) if rule_set else None

    def go_to_divergence(self) -> None:
        run, playhead = self.run, self.playhead

        def done(divergence: Divergence | None) -> None:
            if divergence is None:
                self.session.notices.post(f"The two runs do not part before tick {run.length:,}.")
            elif self.run is run:
                playhead.seek_tick(divergence.tick)
                self.select(divergence.body)
                playhead.go_to_step(divergence.step)

        search = run.divergence(self.settings.ghost or DEFAULT_RULES, playhead.tick_number)
        self.session.jobs.start("divergence", "Comparing the runs", search, done)

    # What is shown

    @property
    def tick_view(self) -> TickView[Any, F]:
        at = self.playhead
        moment = at.step_index, self.settings.body, at.steps.progress, at.ticks.playing
        return TICK_VIEWS[type(at.frame)](at.run, at.frame, *moment)

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        ghost = self.ghost(at_start=self.playhead.step_index == 0)
        return self.tick_view.shapes(camera, style, ghost, interactive)

    def tell(self, index: int) -> StepText:
        return self.tick_view.tell(self.playhead.index_in_tick(index))

    def caption(self) -> str:
        arrival = self.playhead.arrival
        if arrival is None or arrival[1] != self.playhead.steps.position:
            return super().caption()
        event, faults = arrival[0], self.playhead.frame.faults()
        if fault := next((f for f in faults if (f.kind, f.body) == (event.kind, event.body)), None):
            return fault.explanation
        summary = self.run.event_kinds.get(event.kind, "A fault was seen here before")
        return f"Breakpoint: {summary.lower()}. {super().caption()}"

    def listing(self) -> Listing:
        return self.tick_view.listing()

    def values(self) -> dict[str, str | float | None]:
        return super().values() | {"tick": self.playhead.tick_number} | self.tick_view.values()

    def what_is_at(self, point: Vec) -> str:
        return self.tick_view.what_is_at(point)

    # Framing a world that may be too large to see whole

    def bounds(self) -> Box:
        bounds = self.run.bounds
        return bounds.grown(max(1, min(16, max(bounds.size) * 0.12)))

    def followed(self) -> Vec | None:
        box = self.playhead.frame.boxes.get(self.settings.body) if self.settings.body else None
        return box.centre if box else None

    @property
    def labels_beside_lens(self) -> bool:
        return False

    def focus(self) -> Box | None:
        return self.tick_view.focus()

    @property
    def magnifies(self) -> bool:
        return super().magnifies and self.tick_view.is_detail

    def must_show(self) -> Box | None:
        """A body that a fault has thrown."""
        frame = self.playhead.frame
        faults = () if self.playhead.ticks.playing else frame.faults()
        boxes = [frame.boxes[fault.body] for fault in faults if fault.body in frame.boxes]
        is_a_place = bool(boxes) and all(map(math.isfinite, boxes[0]))
        return boxes[0].grown(max(boxes[0].size) * 0.4) if is_a_place else None

    def subject_of_tick(self) -> Box | None:
        return self.tick_view.subject(self.ghost())

    def opening_view(self) -> Box | None:
        """A level too large to read whole opens on what is followed."""
        bounds, room = self.bounds(), _OPENING_SIZE * self.opening_scale
        if bounds.width <= 1.4 * room.x and bounds.height <= 1.4 * room.y:
            return None
        size = Vec(min(room.x, bounds.width), min(1.3 * room.y, bounds.height))
        return self._centred(Box(*bounds.origin, *size))

    @property
    def opening_scale(self) -> float:
        return 1

    def close_framing(self) -> Box | None:
        """With enough of its surroundings to tell where it is."""
        subject, whole = self.subject_of_tick(), self.framing()
        if subject is None or subject.width > whole.width or subject.height > whole.height:
            return None
        return subject.grown(0.08 * max(subject.size) + 4)

    def framing(self) -> Box:
        return self.opening_view() or self.bounds()

    def tracking(self, framing: Box) -> Box:
        return framing if framing == self.bounds() else self._centred(framing)

    def watching_seconds(self, index: int) -> float:
        return 0.5 + len(self.tell(index).sentence) / 60

    def _centred(self, framing: Box) -> Box:
        bounds, followed = self.bounds(), self.followed()
        if followed is None:
            return framing
        corners = Box(*bounds.origin, *bounds.size - framing.size)
        return Box(*corners.nearest(followed - framing.size * 0.5), *framing.size)
