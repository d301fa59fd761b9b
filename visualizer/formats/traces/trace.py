"""A trace from the user's own game: JSON Lines, judged as they come and kept on disk."""

import bisect
import math
from array import array
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, warning
from visualizer.core.files import PathLike
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.progress import Progress, unwatched
from visualizer.core.text import number
from visualizer.formats.art_files import read_art
from visualizer.formats.traces.growing import GrowingFile
from visualizer.formats.traces.heading import Heading
from visualizer.formats.traces.judging import Memory, Ruling, TracedFault, TraceJudge
from visualizer.formats.traces.lines import LINES, Line, in_the_world, offset_of, state_in, upright
from visualizer.formats.traces.shelf import Shelf
from visualizer.scenes.referee.spans import FaultLog, Span

_MOST_ALERTS = 10_000
_MOST_NOTES = 5
_SAMPLED_TICKS = 100
# What a running game logs between two looks is far less. More would hold up the window.
_MOST_BYTES_AT_ONCE = 1 << 18


class Alert(NamedTuple):
    tick: int
    step: int
    words: str


class _Kept(Struct, array_like=True):
    """What is kept of a tick, beside its lines."""

    camera: Vec
    faults: list[TracedFault]
    alerts: dict[int, str]


_KEPT = msgspec.msgpack.Decoder(_Kept)


class Trace:
    """It keeps its own copy of the lines, so the game may write the next run meanwhile."""

    def __init__(self, file: PathLike, progress: Progress = unwatched) -> None:
        self.path = Path(file).absolute()
        self.ticks = array("q")
        self.alerts: list[Alert] = []
        self._log = FaultLog()
        self._file, self._texts, self._kept = GrowingFile(self.path), Shelf(), Shelf()
        self._skipped: list[str] = []
        self._skipped_count, self._stopped = 0, ""
        # The last tick stays open, as more of its lines may come.
        self._open: list[tuple[Line, bytes]] = []
        self._camera = self._open_camera = ZERO
        self._memory = Memory()

        lines = self._file.new_lines(progress, math.inf)
        _, first = next(lines, None) or self._file.unfinished
        self.heading = Heading(first)
        self.title, self.scenery = self.heading.title, self.heading.scenery
        self.judge = TraceJudge(self.heading)
        self._take(lines)
        if not self.ticks:
            raise InputError(" ".join(["the trace has no line with a tick.", *self._skipped[:1]]))
        background = self.heading.background
        self.art, self._art_notes = (
            read_art(background, self.path.parent) if background else (None, ())
        )
        self.bounds = self._measure()

    @property
    def notes(self) -> list[str]:
        notes = [*self.heading.notes, *self._skipped]
        if (more := self._skipped_count - _MOST_NOTES) > 0:
            notes.append(warning(f"{more:,} more lines are left out."))
        serial, unfinished = self._file.unfinished
        if unfinished:
            notes.append(warning(f"line {serial:,} is left out: it is cut off."))
        if speed := self._ruling.memory.speed_per_second:
            notes.append(warning(_per_second_hint(speed, self.heading)))
        return [*notes, *self._art_notes, *filter(None, [self._stopped])]

    @property
    def faults(self) -> list[Span]:
        return self._log.with_tick(self.ticks[-1], [(t.body, t.fault) for t in self._ruling.faults])

    @property
    def believes_wishes(self) -> bool:
        return self._ruling.memory.speed_per_second is None

    def index_of(self, tick: int) -> int:
        """Of the last tick that is not later; a game need not log every one."""
        return max(bisect.bisect_right(self.ticks, tick) - 1, 0)

    def lines_of(self, index: int) -> list[Line]:
        """In world coordinates."""
        camera, lines = self._kept_of(index).camera, []
        for line in map(LINES.decode, self._texts_of(index)):
            camera = offset_of(line) or camera
            lines.append(in_the_world(line, camera))
        return lines

    def states_of(self, index: int) -> list[dict[str, Any]]:
        return [state_in(text) for text in self._texts_of(index)]

    def faults_of(self, index: int) -> list[TracedFault]:
        return self._kept_of(index).faults

    def alerts_of(self, index: int) -> dict[int, str]:
        return self._kept_of(index).alerts

    def was_rewritten(self) -> bool:
        return self._file.was_rewritten()

    def read_on(self) -> bool:
        """Take in what the game has logged since. True if there was anything."""
        before = len(self.ticks), len(self._open)
        if not self._stopped:
            try:
                self._take(self._file.new_lines(unwatched, _MOST_BYTES_AT_ONCE))
            except InputError as error:
                self._stopped = warning(f"the file is no longer followed: {error}.")
                self._rule_on_open_tick()
        for index in range(before[0] - 1, len(self.ticks), 8):
            self.bounds = Box.covering([self.bounds, *self._places_in(index)])
        return before != (len(self.ticks), len(self._open))

    def _texts_of(self, index: int) -> list[bytes]:
        is_open = index == len(self._texts)
        return [text for _, text in self._open] if is_open else self._texts[index].split(b"\n")

    def _kept_of(self, index: int) -> _Kept:
        if index == len(self._kept):
            return _Kept(self._open_camera, self._ruling.faults, self._ruling.alerts)
        return _KEPT.decode(self._kept[index])

    def _take(self, lines: Iterator[tuple[int, str]]) -> None:
        for serial, text in lines:
            try:
                self._add(serial, LINES.decode(text), text)
            except (msgspec.DecodeError, RecursionError) as error:
                self._skipped_count += 1
                cause = "it is cut off" if "truncated" in str(error) else str(error)
                if self._skipped_count <= _MOST_NOTES:
                    self._skipped.append(warning(f"line {serial:,} is left out: {cause}."))
        serial, text = self._file.unfinished
        with suppress(msgspec.DecodeError, RecursionError):
            self._add(serial, LINES.decode(text), text)
            self._file.take_unfinished()
        if self._open:
            self._rule_on_open_tick()

    def _add(self, serial: int, line: Line, text: str) -> None:
        if self._open and line.tick != self.ticks[-1]:
            if line.tick < self.ticks[-1]:
                raise InputError(
                    f"line {serial:,}: tick {line.tick} comes after tick {self.ticks[-1]}; begin "
                    "a new file for each run"
                )
            self._close_tick()
        if not self._open:
            self.ticks.append(line.tick)
        elif len(self._open) >= limits.TRACE_STEPS:
            most = limits.TRACE_STEPS
            raise InputError(f"tick {line.tick} has more lines than the limit of {most:,}")
        if line.camera_offset is not None:
            self._camera = offset_of(line) or self._camera
        self._open.append((in_the_world(line, self._camera), text.encode()))

    def _rule_on_open_tick(self) -> None:
        tick = self.ticks[-1]
        self._ruling: Ruling = self.judge.rule_on([line for line, _ in self._open], self._memory)
        while self.alerts and self.alerts[-1].tick == tick:
            self.alerts.pop()
        if len(self.alerts) < _MOST_ALERTS:
            self.alerts += [Alert(tick, *alert) for alert in self._ruling.alerts.items()]

    def _close_tick(self) -> None:
        self._rule_on_open_tick()
        faults, alerts, self._memory = self._ruling
        for traced in faults:
            self._log.add(self.ticks[-1], traced.body, traced.fault)
        self._kept.append(msgspec.msgpack.encode(_Kept(self._open_camera, faults, alerts)))
        self._texts.append(b"\n".join([text for _, text in self._open]))
        self._open, self._open_camera = [], self._camera

    def _measure(self) -> Box:
        """From some of the ticks, as it only frames the view."""
        boxes = [*self.scenery.values(), *([self.art.bounds] if self.art else [])]
        for index in range(0, len(self.ticks), math.ceil(len(self.ticks) / _SAMPLED_TICKS)):
            boxes += self._places_in(index)
        return Box.covering(boxes) if boxes else Box(0, 0, 320, 192)

    def _places_in(self, index: int) -> Iterator[Box]:
        for line in self.lines_of(index):
            yield from map(upright, line.boxes.values())
            for at in (*line.points.values(), *line.vectors.values()):
                yield Box(at[0], at[1], 0, 0)


def _per_second_hint(speed: float, heading: Heading) -> str:
    if heading.is_per_second:
        return "the velocities are far longer than the moves, so they are not used to judge them."
    return (
        f"a velocity of {number(speed)} looks like a speed per second, so the velocities are not "
        'used. If they are, put "velocities": "per second" in the heading, and "ticks_per_second" '
        "if that is not 60."
    )


def read_trace(path: PathLike, progress: Progress = unwatched) -> Trace:
    with blame(path):
        return Trace(path, progress)
