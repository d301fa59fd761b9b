"""A game's log, judged as its lines come, and kept on disk."""

import bisect
import math
import pickle
import tempfile
import threading
import weakref
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from visualizer.core import limits
from visualizer.core.errors import InputError, warning
from visualizer.core.files import find_file, is_file, normalised, read_text
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import first_few, number
from visualizer.platformer.runs.run import Coverage, Event
from visualizer.platformer.scenes.art import Art
from visualizer.platformer.traces.judging import LogJudge, Memory
from visualizer.platformer.traces.lines import (
    Heading,
    LoggedTick,
    LogLine,
    Role,
    alert_of,
    in_the_world,
    upright,
)
from visualizer.platformer.traces.roles import BoxRecord
from visualizer.platformer.traces.run import LoggedRun
from visualizer.platformer.traces.scenery import Scenery
from visualizer.referee.groups import FaultLog, Span

_MOST_ALERTS = 10_000
_SAMPLED_TICKS = 100
_MOST_NAMED = 4
_ENCODE, _DECODE = msgspec.json.Encoder().encode, msgspec.json.Decoder(list[LogLine]).decode


class RecordFile:
    """Records kept in a temporary file, so that a long trace takes little memory."""

    def __init__(self) -> None:
        self._ends = array("q", [0])
        self._lock = threading.Lock()
        self._is_at_end = True
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as this does)
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> bytes:
        with self._lock:
            self._is_at_end = False
            self._file.seek(self._ends[index])
            return self._file.read(self._ends[index + 1] - self._ends[index])

    def append(self, record: bytes) -> None:
        with self._lock:
            try:
                if not self._is_at_end:
                    self._file.seek(self._ends[-1])
                self._is_at_end = True
                self._ends.append(self._ends[-1] + self._file.write(record))
            except OSError as error:
                raise InputError(f"it cannot be copied for reading ({error.strerror})") from None


class JudgedRun(LoggedRun):
    """Its reader calls `add` for each line, and then `settle`."""

    title = "trace"

    def __init__(self, path: Path, scenery: Scenery, art: Art | None) -> None:
        super().__init__(path, scenery, art)
        self._judge = LogJudge(self.heading, self.source_lines)
        self.roles = self._judge.roles
        self._alerts, self._closed = list[Event](), RecordFile()
        self._logs = defaultdict[str | None, FaultLog](FaultLog)
        """A box that is not known for a body has a log of its own, under its name."""
        # The last tick stays open, as more of its lines may come.
        self._open, self._camera = LoggedTick([], []), ZERO
        self._memory = self._latest = Memory()
        self._measured = 0
        self._sources: dict[str, tuple[str, ...]] = {}
        self._respawns = array("q")

    def add(self, line: LogLine) -> None:
        steps = self._open.steps
        if not steps or line.tick != steps[0].tick:
            self._begin_tick(line.tick)
            steps = self._open.steps
        elif len(steps) >= limits.TRACE_STEPS:
            raise InputError(
                f"tick {line.tick} has more lines than the limit of {limits.TRACE_STEPS:,}"
            )
        if line.camera_offset:
            self._camera = Vec(*line.camera_offset)
        if line.alert and len(self._alerts) < _MOST_ALERTS:
            self._alerts.append(Event(line.tick, "alert", detail=alert_of(line)))
        steps.append(line if self._camera is ZERO else in_the_world(line, self._camera))

    def _begin_tick(self, tick: int) -> None:
        if self._ticks:
            if tick < self._ticks[-1]:
                raise InputError(
                    f"tick {tick} comes after tick {self._ticks[-1]}; begin a new file for each run"
                )
            self._close_tick()
        self._ticks.append(tick)

    def role_of(self, name: str) -> Role:
        return self.roles.of(name)

    def source_lines(self, file: str) -> tuple[str, ...]:
        """Of a file that the log names, if it lies beside the log or below it."""
        if file not in self._sources:
            self._sources[file] = ()
            with suppress(InputError):
                path = normalised(find_file(self.path.parent, file))
                if path.is_relative_to(self.path.parent) and is_file(path):
                    self._sources[file] = tuple(read_text(path).split("\n"))
        return self._sources[file]

    def settle(self) -> None:
        if self._open.steps:
            self._judge_open_tick()
            self._measure()

    def _judge_open_tick(self) -> None:
        steps, scenery = self._open.steps, self._sceneries[-1][1]
        self._open.found[:], self._latest = self._judge.faults_in(steps, scenery, self._memory)

    def _close_tick(self) -> None:
        self._judge_open_tick()
        for fault in self._open.found:
            if fault.is_respawn:
                self._respawns.extend([self._ticks[-1]] * (self.roles.of(fault.body) == "body"))
                continue
            is_apart = self.roles.records[fault.body].is_hinted or fault.body in self._logs
            self._logs[fault.body if is_apart else None].add(self._ticks[-1], fault)
        faults = pickle.dumps(self._open.found) if self._open.found else b""
        self._closed.append(_ENCODE(self._open.steps) + b"\n" + faults)
        self._open, self._memory = LoggedTick([], []), self._latest

    def _measure(self) -> None:
        """From some of the ticks, as it only frames the view."""
        sceneries = [scenery for _, scenery in self._sceneries[:: len(self._sceneries) // 20 + 1]]
        boxes = [box for scenery in sceneries for box in scenery.outlines.values()]
        boxes += [each.bounds for each in (self.art, *(s.terrain for s in sceneries)) if each]
        boxes = [self.bounds] if self._measured else boxes
        fresh = self._ticks[max(self._measured - 1, 0) :]
        for tick in fresh[:: max(math.ceil(len(fresh) / _SAMPLED_TICKS), 8 * bool(self._measured))]:
            for line in self.tick(tick).steps:
                boxes += map(upright, line.boxes.values())
                places = *line.points.values(), *line.vectors.values()
                boxes += [Box(at[0], at[1], 0, 0) for at in places]
        self.bounds, self._measured = Box.covering(boxes or [self.bounds]), len(self._ticks)

    @property
    def events(self) -> Sequence[Event]:
        return self._alerts

    @property
    def faults(self) -> Sequence[Span]:
        proved = [name for name in self._logs if name is not None and self.roles.of(name) == "body"]
        latest = self.tick(self._ticks[-1]).found
        plain = [fault for fault in latest if fault.body not in proved]
        spans = self._logs[None].with_tick(self._ticks[-1], plain)
        for name in proved:
            own = [fault for fault in latest if fault.body == name]
            more = self._logs[name].with_tick(self._ticks[-1], own)
            spans = sorted([*spans, *more], key=lambda span: span.tick)
        return [span for span in spans if self._judge.counts(span.worst)]

    @property
    def notes(self) -> list[str]:
        speed = self._latest.speed_per_second
        notes: list[str] = [warning(_per_second_hint(speed, self.heading))] if speed else []
        for name, inset in self._judge.insets().items():
            notes.append(
                f"{name} rests {number(max(inset))} px inside every solid that it meets, so "
                "that is taken to be meant."
            )
        return notes

    @property
    def believes_wishes(self) -> bool:
        return self._latest.speed_per_second is None

    def tick(self, tick: int) -> LoggedTick:
        index = self.index_of(tick)
        lines, faults, _ = self._open
        if index < len(self._closed):
            text, _, pickled = self._closed[index].partition(b"\n")
            lines, faults = _DECODE(text), pickle.loads(pickled) if pickled else []
        return LoggedTick(list(lines), [fault for fault in faults if self._judge.counts(fault)])

    def coverage(self, first: int, last: int) -> Coverage:
        records = self.roles.records.items()
        present = {n: r for n, r in records if r.first_tick <= last and first <= r.last_tick}
        bodies = {name: record for name, record in present.items() if record.role == "body"}
        firm = sum(record.role in ("solid", "one-way") for record in present.values())
        solids = firm + self._most_solids(last)
        unjudged = [name for name, each in present.items() if each.is_hinted and each.is_alive]
        has_wishes = self.believes_wishes and any(each.has_wished for each in bodies.values())
        respawns = bisect.bisect(self._respawns, last) - bisect.bisect_left(self._respawns, first)
        if last >= self._ticks[-1]:
            respawns += sum(fault.is_respawn for fault in self._open.found)
        doubts = list(self._doubts(present, bodies, solids))
        return Coverage(list(bodies), solids, doubts, unjudged, has_wishes, respawns)

    def _doubts(
        self, present: dict[str, BoxRecord], bodies: dict[str, BoxRecord], solids: int
    ) -> Iterator[str]:
        if not present:
            yield 'no line has a body in its "boxes"'
        elif not bodies:
            yield 'no box is a body; list yours under "bodies" in the heading'
        if not solids and self.heading.background:
            yield 'there is no solid, as the "background" is only drawn; name it as "terrain" too'
        elif not solids:
            yield 'there is no solid; give the heading "scenery", or list names under "solid"'
        doubtful = [name for name, record in present.items() if record.is_in_doubt]
        if not any(record.is_alive for record in bodies.values()):
            doubtful += [name for name, record in bodies.items() if record.withheld]
        if bodies and doubtful:
            yield (
                f"{first_few(doubtful, _MOST_NAMED)} would have a serious fault as a body, and has "
                'not shown whether it is one; list it under "bodies" or "ignore" in the heading'
            )


def _per_second_hint(speed: float, heading: Heading) -> str:
    if heading.is_per_second:
        return "the velocities are far longer than the moves, so they are not used to judge them."
    return (
        f"a velocity of {number(speed)} looks like a speed per second, so the velocities are not "
        'used. If they are, put "velocities": "per second" in the heading, and "ticks_per_second" '
        "if that is not 60."
    )
