"""A game's log, judged as its lines come, and kept on disk."""

import bisect
import itertools
import math
import pickle
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from visualizer.core import limits
from visualizer.core.errors import InputError, warning
from visualizer.core.geometry import ZERO, Box, Vec, clamp
from visualizer.core.progress import Progress
from visualizer.core.text import first_few, number
from visualizer.referee.spans import FaultLog, Span
from visualizer.runs.logged.as_scene import scene_of_tick
from visualizer.runs.logged.courses import Course, courses_in
from visualizer.runs.logged.frame import LoggedTick, alert_of
from visualizer.runs.logged.ghost import ghost_boxes, next_parting
from visualizer.runs.logged.heading import Heading
from visualizer.runs.logged.judging import LogJudge, Memory
from visualizer.runs.logged.lines import Line, in_the_world, upright
from visualizer.runs.logged.shelf import Shelf
from visualizer.runs.run import Event, Parting, Run
from visualizer.runs.verdict import Cast
from visualizer.scenes.model.level import Art
from visualizer.scenes.model.scene import Scene

_MOST_ALERTS = 10_000
_SAMPLED_TICKS = 100
_MOST_NAMED = 4


class LoggedRun(Run[LoggedTick]):
    """Its reader calls `add` for each line, and then `settle`."""

    title = "trace"
    event_kinds: ClassVar = {"alert": "The game flagged a line"}

    def __init__(self, path: Path, heading: Heading, art: Art | None) -> None:
        self.path, self.heading, self.art = path, heading, art
        self.bounds = Box(0, 0, 320, 192)
        self._judge = LogJudge(heading)
        self.roles = self._judge.roles
        self._ticks, self._alerts, self._shelf = array("q"), list[Event](), Shelf()
        self._logs = defaultdict[str | None, FaultLog](FaultLog)
        """A box that is not known for a body has a log of its own, under its name."""
        # The last tick stays open, as more of its lines may come.
        self._open, self._camera = LoggedTick([], []), ZERO
        self._memory = self._latest = Memory()
        self._measured = 0

    def add(self, line: Line) -> None:
        if self._open.steps and line.tick != self._ticks[-1]:
            if line.tick < self._ticks[-1]:
                raise InputError(
                    f"tick {line.tick} comes after tick {self._ticks[-1]}; begin a new file for "
                    "each run"
                )
            self._close_tick()
        if not self._open.steps:
            self._ticks.append(line.tick)
        elif len(self._open.steps) >= limits.TRACE_STEPS:
            raise InputError(
                f"tick {line.tick} has more lines than the limit of {limits.TRACE_STEPS:,}"
            )
        if line.camera_offset:
            self._camera = Vec(*line.camera_offset)
        if line.alert and len(self._alerts) < _MOST_ALERTS:
            self._alerts.append(Event(line.tick, "alert", detail=alert_of(line)))
        self._open.steps.append(in_the_world(line, self._camera))

    def settle(self) -> None:
        if self._open.steps:
            self._judge_open_tick()
            self._measure()

    def _judge_open_tick(self) -> None:
        self._open.found[:], self._latest = self._judge.faults_in(self._open.steps, self._memory)

    def _close_tick(self) -> None:
        self._judge_open_tick()
        for fault in self._open.found:
            name = (
                fault.body
                if self.roles.records[fault.body].is_hinted or fault.body in self._logs
                else None
            )
            self._logs[name].add(self._ticks[-1], fault)
        self._shelf.append(pickle.dumps(tuple(self._open)))
        self._open, self._memory = LoggedTick([], []), self._latest

    def _measure(self) -> None:
        """From some of the ticks, as it only frames the view."""
        boxes = [*self.heading.scenery.values(), *([self.art.bounds] if self.art else [])]
        boxes = [self.bounds] if self._measured else boxes
        fresh = self._ticks[max(self._measured - 1, 0) :]
        for tick in fresh[:: max(math.ceil(len(fresh) / _SAMPLED_TICKS), 8 * bool(self._measured))]:
            for line in self.frame(tick).steps:
                boxes += map(upright, line.boxes.values())
                boxes += [
                    Box(at[0], at[1], 0, 0)
                    for at in (*line.points.values(), *line.vectors.values())
                ]
        self.bounds, self._measured = Box.covering(boxes or [self.bounds]), len(self._ticks)

    @property
    def ticks(self) -> Sequence[int]:
        return self._ticks

    @property
    def events(self) -> Sequence[Event]:
        return self._alerts

    @property
    def faults(self) -> Sequence[Span]:
        proved = [name for name in self._logs if name is not None and self.roles.of(name) == "body"]
        latest = self.frame(self._ticks[-1]).found
        plain = [fault for fault in latest if fault.body not in proved]
        spans = self._logs[None].with_tick(self._ticks[-1], plain)
        for name in proved:
            own = [fault for fault in latest if fault.body == name]
            spans = sorted(
                [*spans, *self._logs[name].with_tick(self._ticks[-1], own)], key=lambda s: s.tick
            )
        return spans

    @property
    def notes(self) -> list[str]:
        speed = self._latest.speed_per_second
        return [warning(_per_second_hint(speed, self.heading))] if speed else []

    @property
    def believes_wishes(self) -> bool:
        return self._latest.speed_per_second is None

    def index_of(self, tick: int) -> int:
        """Of the last tick that is not later; a game need not log every one."""
        return max(bisect.bisect_right(self._ticks, tick) - 1, 0)

    def frame(self, tick: int) -> LoggedTick:
        index = self.index_of(tick)
        lines, faults = (
            self._open if index == len(self._shelf) else pickle.loads(self._shelf[index])
        )
        return LoggedTick(list(lines), [f for f in faults if self.roles.of(f.body) == "body"])

    def frames(self, first: int | None, count: int | None) -> Iterator[LoggedTick]:
        ticks = self._ticks[bisect.bisect_left(self._ticks, first or 0) :][:count]
        if not ticks:
            raise InputError(f"--from: the trace ends at tick {self._ticks[-1]}")
        return map(self.frame, ticks)

    def tick_beside(self, tick: int, by: int) -> int:
        return self._ticks[int(clamp(self.index_of(tick) + by, 0, len(self._ticks) - 1))]

    def deciding_step(self, frame: LoggedTick, event: Event) -> int:
        faults = (f for f in frame.found if (f.kind, f.body) == (event.kind, event.body))
        lines = enumerate(frame.steps)
        alerts = (step for step, line in lines if line.alert and alert_of(line) == event.detail)
        return next(
            itertools.chain((f.cause.step or 0 for f in faults), alerts), len(frame.steps) - 1
        )

    def cast(self, first: int, last: int) -> Cast:
        records = self.roles.records.items()
        present = {n: r for n, r in records if r.first_tick <= last and first <= r.last_tick}
        bodies = [name for name, record in present.items() if record.role == "body"]
        solids = len(self._judge.scenery) + sum(
            r.role in ("solid", "one-way") for r in present.values()
        )
        unjudged = [
            name for name, record in present.items() if record.is_hinted and record.is_alive
        ]
        doubtful = [name for name, record in present.items() if record.is_in_doubt]
        if not any(present[name].is_alive for name in bodies):
            doubtful += [name for name in bodies if present[name].withheld]
        doubts = []
        if not bodies:
            doubts.append(
                'no box is a body; list yours under "bodies" in the heading'
                if present
                else 'no line has a body in its "boxes"'
            )
        if not solids:
            doubts.append(
                'there is no solid; give the heading "scenery", or list names under "solid"'
            )
        if bodies and doubtful:
            doubts.append(
                f"{first_few(doubtful, _MOST_NAMED)} would have a serious fault as a body, and has "
                'not shown whether it is one; list it under "bodies" or "ignore" in the heading'
            )
        has_wishes = self.believes_wishes and any(present[name].has_wished for name in bodies)
        return Cast(bodies, solids, doubts, unjudged, has_wishes)

    def courses_at(self, tick: int) -> dict[str, Course]:
        frame, earlier = self.frame(tick), self.frame(tick - 1)
        before = earlier.boxes if earlier.tick == frame.tick - 1 else {}
        return courses_in(frame.steps, before, self.heading)

    def scene_at(self, tick: int) -> Scene:
        return scene_of_tick(self, self.frame(tick).tick)

    def ghost(self, tick: int, rule_set: str, at_start: bool = False) -> dict[str, Box]:
        return ghost_boxes(self, tick, rule_set)

    def parting(self, rule_set: str, shown_tick: int) -> Callable[[Progress], Parting | None]:
        """The next after the tick that is shown, as each tick begins where the game's began."""
        index = self.index_of(shown_tick)
        return partial(next_parting, self, rule_set, self._ticks[index + bool(index) :])


def _per_second_hint(speed: float, heading: Heading) -> str:
    if heading.is_per_second:
        return "the velocities are far longer than the moves, so they are not used to judge them."
    return (
        f"a velocity of {number(speed)} looks like a speed per second, so the velocities are not "
        'used. If they are, put "velocities": "per second" in the heading, and "ticks_per_second" '
        "if that is not 60."
    )
