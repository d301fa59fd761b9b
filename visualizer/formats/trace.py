"""A trace from the user's own game: JSON Lines, read one tick at a time."""

import bisect
import io
import itertools
import json
import math
import tempfile
import threading
import weakref
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, warning
from visualizer.core.files import PathLike, open_for_reading
from visualizer.core.geometry import Box
from visualizer.core.progress import Progress, unwatched
from visualizer.core.text import pair
from visualizer.formats.art_files import read_art
from visualizer.formats.tables import check_version

VERSION = 1
_MOST_ALERTS = 10_000
_MOST_NOTES = 5
_SAMPLED_TICKS = 100

Number = Annotated[float, Meta(ge=limits.COORDINATE.low, le=limits.COORDINATE.high)]
Four = tuple[Number, Number, Number, Number]


class Head(Struct):
    title: str = ""
    background: str = ""
    scenery: dict[str, Four] | list[Four] = {}
    """Boxes that never move."""


class Line(Struct, omit_defaults=True):
    """Unknown keys are the game's own business."""

    tick: Annotated[int, Meta(ge=0, le=int(limits.TRACE_TICK.high))]
    phase: Any = ""
    boxes: dict[str, Four] = {}
    points: dict[str, tuple[Number, Number]] = {}
    vectors: dict[str, Four] = {}
    note: Any = ""
    alert: Any = False

    def __post_init__(self) -> None:
        """A number for a phase, or words for an alert, are no reason to lose the line."""
        if not (isinstance(self.phase, str) and isinstance(self.note, str)):
            self.phase, self.note = ("" if v is None else str(v) for v in (self.phase, self.note))
        if isinstance(self.alert, str):
            self.note = self.note or self.alert
        self.alert = bool(self.alert)


class Alert(NamedTuple):
    tick: int
    step: int
    words: str


_LINES = msgspec.json.Decoder(Line, strict=False)


class Trace:
    """Its lines are kept in a temporary file, so the game may write the next run meanwhile."""

    def __init__(self, file: PathLike, progress: Progress = unwatched) -> None:
        self.path = Path(file).absolute()
        self.ticks = array("q")
        self.alerts: list[Alert] = []
        self.notes: list[str] = []
        self._offsets = array("q")
        self._lock = threading.Lock()
        self._store = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the trace)
        weakref.finalize(self, self._store.close)
        with open_for_reading(file) as opened:
            raw = io.BufferedReader(opened)  # type: ignore[type-var]
            text = io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)), errors="replace")
            lines = _numbered_lines(text, self.path.stat().st_size, progress)
            head = _head(next(lines, (0, ""))[1])
            try:
                self._index(self._decoded(lines))
            except OSError as error:
                raise InputError(f"it cannot be copied for reading ({error.strerror})") from None
        self.title = head.title
        scenery = (
            head.scenery
            if isinstance(head.scenery, dict)
            else {f"scenery {n}": box for n, box in enumerate(head.scenery, 1)}
        )
        self.scenery = {name: upright(box) for name, box in scenery.items()}
        self.art, warnings = (
            read_art(head.background, self.path.parent) if head.background else (None, ())
        )
        self.notes += warnings
        self.bounds = self._measure()

    def index_of(self, tick: int) -> int:
        """Of the last tick that is not later; a game need not log every one."""
        return max(bisect.bisect_right(self.ticks, tick) - 1, 0)

    def lines_of(self, index: int) -> list[Line]:
        with self._lock:
            self._store.seek(self._offsets[index])
            data = self._store.read(self._offsets[index + 1] - self._offsets[index])
        return _LINES.decode_lines(data)

    def _decoded(self, lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, Line, bytes]]:
        skipped = 0
        for number, text in lines:
            try:
                yield number, _LINES.decode(text), text.encode() + b"\n"
            except (msgspec.DecodeError, RecursionError) as error:
                skipped += 1
                cause = "it is cut off" if "truncated" in str(error) else str(error)
                if skipped <= _MOST_NOTES:
                    self.notes.append(warning(f"line {number:,} is left out: {cause}."))
        if skipped > _MOST_NOTES:
            self.notes.append(warning(f"{skipped - _MOST_NOTES:,} more lines are left out."))

    def _index(self, lines: Iterator[tuple[int, Line, bytes]]) -> None:
        offset, step, tick = 0, 0, -1
        seen: dict[str, Four] = {}
        earlier: dict[str, Four] = {}
        for number, line, data in lines:
            if line.tick != tick:
                if line.tick < tick:
                    raise InputError(
                        f"line {number:,}: tick {line.tick} comes after tick {tick}; begin a new "
                        "file for each run"
                    )
                earlier, seen = seen if line.tick == tick + 1 else {}, {}
                step, tick = 0, line.tick
                self.ticks.append(tick)
                self._offsets.append(offset)
            elif (step := step + 1) >= limits.TRACE_STEPS:
                raise InputError(f"tick {tick} has more lines than the limit of {step:,}")
            if len(self.alerts) < _MOST_ALERTS and (words := _alert(line, seen, earlier)):
                self.alerts.append(Alert(tick, step, words))
            seen.update(line.boxes)
            offset += self._store.write(data)
        self._offsets.append(offset)
        if not self.ticks:
            raise InputError(" ".join(["the trace has no line with a tick.", *self.notes[:1]]))

    def _measure(self) -> Box:
        """From some of the ticks, as it only frames the view."""
        boxes = [*self.scenery.values(), *([self.art.bounds] if self.art else [])]
        for index in range(0, len(self.ticks), math.ceil(len(self.ticks) / _SAMPLED_TICKS)):
            for line in self.lines_of(index):
                boxes += map(upright, line.boxes.values())
                boxes += (
                    Box(at[0], at[1], 0, 0)
                    for at in (*line.points.values(), *line.vectors.values())
                )
        return Box.covering(boxes) if boxes else Box(0, 0, 320, 192)


def read_trace(path: PathLike, progress: Progress = unwatched) -> Trace:
    with blame(path):
        return Trace(path, progress)


def upright(box: Four) -> Box:
    """Even if a game's width or height is negative."""
    return Box.enclosing(Box(*box).corners) if min(box[2:]) < 0 else Box(*box)


def _numbered_lines(
    text: io.TextIOWrapper, size: int, progress: Progress
) -> Iterator[tuple[int, str]]:
    done = 0
    for number in itertools.count(1):
        if not (line := text.readline(limits.TRACE_LINE + 1)):
            return
        if len(line) > limits.TRACE_LINE:
            raise InputError(
                f"line {number:,} is over the limit of {limits.TRACE_LINE:,} characters"
            )
        done += len(line)
        if number % 4096 == 0:
            progress(min(1, done / max(size, 1)))
        if line := line.strip(" \t\n\0\x1a"):
            yield number, line


def _head(text: str) -> Head:
    try:
        raw = msgspec.json.decode(text, type=dict[str, Any])
        if "version" not in raw:
            raise InputError(f'a trace must begin with the line {{"version": {VERSION}}}')
        check_version(raw, VERSION)
        return msgspec.convert(
            {key: value for key, value in raw.items() if value is not None}, Head
        )
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"the first line is not a trace's heading: {error}") from None


def _alert(line: Line, seen: dict[str, Four], earlier: dict[str, Four]) -> str:
    """The game's own, or a box that has moved further than its own size at once."""
    if line.alert:
        return str(line.note or line.phase or "alert")
    for name, (left, top, width, height) in line.boxes.items():
        was = seen.get(name) or earlier.get(name)
        if was and max(abs(left - was[0]), abs(top - was[1])) > max(abs(width), abs(height)):
            return f"{name} leaps {pair((left - was[0], top - was[1]), 1)}"
    return ""
