"""Showing a run: its tick at the playhead, the followed body, live play and a ghost."""

import bisect
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar

from visualizer.core import limits
from visualizer.core.geometry import Box, Vec
from visualizer.core.text import Listing
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.captions import StepText
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.style import Style
from visualizer.figures.platformer.game import GameView
from visualizer.figures.platformer.tick import SceneView
from visualizer.figures.platformer.trace import TraceView
from visualizer.figures.platformer.view import Ghost, TickView
from visualizer.hunts.game.run import GameRun
from visualizer.platformer.runs.run import Breakpoints, Divergence, Event, Run, RunStep, RunTick
from visualizer.platformer.runs.simulated import SimulatedRun
from visualizer.platformer.scenes.rules import DEFAULT_RULES
from visualizer.platformer.scenes.scene import Scene
from visualizer.platformer.traces.run import LoggedRun
from visualizer.referee.groups import FaultGroup, by_cause, in_rows
from visualizer.workspace.modes.mode import Mode
from visualizer.workspace.playhead import Playhead, TickMark
from visualizer.workspace.session import Session
from visualizer.workspace.settings import RunSettings

_PREPARE_SECONDS = 0.006
_MARK_COLOURS = {"attribute": "left", "contact": "normal", "alert": "warning"}

F = TypeVar("F", bound=RunTick)
S = TypeVar("S", bound=RunSettings)

TICK_VIEWS: dict[type, type[TickView[Any, Any]]] = {
    GameRun: GameView,
    LoggedRun: TraceView,
    SimulatedRun: SceneView,
}

_OPENING_SIZE = Vec(640, 400)


class RunPlayhead(Playhead, Generic[F]):
    """A run under the playhead: the followed body's steps, live play and breakpoints."""

    has_ticks = has_phases = True
    run: Run[F]
    tick: F

    def __init__(self, breakpoints: Breakpoints, select: Callable[[str], None]) -> None:
        super().__init__(lambda index: self.tick.steps[self._shown[index]].phase)
        self.breakpoints, self._select = breakpoints, select
        self.followed: str | None = None
        self.arrival: tuple[Event, float] | None = None
        """The event that the cursor was brought to, and the step that it was left on."""
        self.keys = 0
        """The player's keys, as held now."""
        self.is_live = False
        """Whether the keyboard has taken over from the recording."""
        self.on_played: Callable[[F], None] = lambda tick: None
        self._skips_others = False
        self._shown: Sequence[int] = [0]

    def load(self, run: Run[F], tick: int) -> None:
        self.run, self.ticks.first = run, run.ticks[0]
        self.seek_tick(tick)

    def follow(self, body: str | None, skips_others: bool) -> None:
        index, self.followed, self._skips_others = self.step_index, body, skips_others
        self.steps.last = self._filter()
        self.go_to_step(index)

    # Where we are

    @property
    def step_index(self) -> int:
        """Among all the steps of the tick, shown or not."""
        return self._shown[self.steps.index]

    @property
    def current_step(self) -> RunStep:
        return self.tick.steps[self.step_index]

    def index_in_tick(self, shown_index: int) -> int:
        return self._shown[shown_index]

    def phases(self) -> list[tuple[str, range]]:
        """Each stretch of the steps that are shown, with its phase."""
        stretches = itertools.groupby(range(len(self._shown)), self._phase_of)
        return [(phase, range((own := list(steps))[0], own[-1] + 1)) for phase, steps in stretches]

    def first_of(self, phase: str) -> int:
        """The followed body's turn in that phase, or else the first."""
        found = [i for i in range(len(self._shown)) if self._phase_of(i) == phase]
        own = set(self.run.steps_about(self.tick, self.followed) if self.followed else ())
        return next(iter([i for i in found if self._shown[i] in own] or found), self.steps.index)

    # Moving about

    def go_to_step(self, index_in_tick: int) -> None:
        self.steps.seek(bisect.bisect_left(self._shown, index_in_tick))

    def go_to_phase(self, phase: str, further: int = 0) -> None:
        """And so many steps further, if that is still in the phase."""
        self.seek_step(first := self.first_of(phase))
        if 0 <= first + further <= self.steps.last and self._phase_of(first + further) == phase:
            self.steps.seek(first + further)

    def go_to_event(self, event: Event) -> None:
        self.seek_tick(event.tick)
        if event.body and self.followed not in (None, event.body):
            self._select(event.body)
        self.go_to_step(self.run.deciding_step(self.tick, event))
        self.arrival = event, self.steps.position

    @property
    def causes(self) -> list[FaultGroup]:
        return sorted(in_rows(by_cause(self.run.faults)), key=lambda group: group.worst.tick)

    def go_to_fault(self, index: int) -> None:
        """To the worst case of one of the causes."""
        self.go_to_event(Event.of(self.causes[index].worst))

    # Playing

    @property
    def steers(self) -> bool:
        return self.ticks.playing and self.run.can_steer

    def pause(self) -> None:
        super().pause()
        self.is_live, self.arrival = False, None

    def read_on(self) -> bool:
        """Take in a running game's new frames. A playhead at the end stays at the end."""
        last = self.ticks.last
        is_at_end = self.tick_number == last and self.steps.at_end and not self.playing
        if not self.run.read_on():
            return False
        self.ticks.last = self.run.ticks[-1]
        if is_at_end:
            self.seek_tick(self.ticks.last)
            self._stop_in(range(last + 1, self.ticks.last + 1))
        return True

    def _load(self, number: int) -> int:
        self.tick = self.run.tick(number)
        self.tick_number, self.ticks.last = self.tick.tick, self.run.ticks[-1]
        return self._filter()

    def _play(self, number: int) -> None:
        self.is_live |= bool(self.keys) and self.run.can_steer
        if self.is_live:
            self.run.press(number, self.keys)
        super()._play(number)
        self.on_played(self.tick)
        self._stop_in(range(number, number + 1))

    def _stop_in(self, ticks: range) -> None:
        if event := self.breakpoints.first_in(self.run, ticks, self.followed):
            self.go_to_event(event)

    def _tick_beside(self, by: int) -> int:
        return self.run.tick_beside(self.tick_number, by)

    @property
    def _is_over(self) -> bool:
        return self.tick_number >= (limits.TICKS.high if self.run.can_steer else self.run.length)

    @property
    def _pace(self) -> float:
        """A run of a few ticks is slowed, or it would be over in a blink."""
        return 1 if self.steers else min(1, (self.run.length - self.ticks.first + 1) / Scene.ticks)

    @property
    def is_working(self) -> bool:
        return self.run.ticks[-1] < self.run.length and not self.is_live

    def work(self, seconds: float = _PREPARE_SECONDS) -> None:
        self.run.prepare(seconds)
        self.ticks.last = self.run.ticks[-1]

    def marks(self) -> Iterator[TickMark]:
        for event in self.run.events:
            if not event.body or self.followed in (None, event.body):
                yield TickMark(event.tick, _MARK_COLOURS.get(event.kind, "right"))
        for span in self.run.faults:
            yield TickMark(span.tick, "failure" if span.is_serious else "warning")

    def marks_version(self) -> object:
        run = self.run
        return id(run), len(run.events), len(run.faults), len(run.ticks) // 16, self.followed

    def _filter(self) -> int:
        body = self.followed if self._skips_others else None
        everything = range(len(self.tick.steps))
        self._shown = self.run.steps_about(self.tick, body) if body else everything
        return len(self._shown) - 1


class RunMode(Mode[S], Generic[S, F]):
    """A run with its playhead, the body that is followed, and a ghost."""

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
        view = next(view for kind, view in TICK_VIEWS.items() if isinstance(at.run, kind))
        return view(at.run, at.tick, *moment)

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        ghost = None if self.pairing() else self.ghost(at_start=self.playhead.step_index == 0)
        return self.tick_view.shapes(camera, style, ghost, interactive)

    def tell(self, index: int) -> StepText:
        return self.tick_view.tell(self.playhead.index_in_tick(index))

    def caption(self) -> str:
        arrival = self.playhead.arrival
        if arrival is None or arrival[1] != self.playhead.steps.position:
            return super().caption()
        event, faults = arrival[0], self.playhead.tick.faults()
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
        box = self.playhead.tick.boxes.get(self.settings.body) if self.settings.body else None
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
        shown = self.playhead.tick
        faults = () if self.playhead.ticks.playing else shown.faults()
        boxes = [shown.boxes[fault.body] for fault in faults if fault.body in shown.boxes]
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
