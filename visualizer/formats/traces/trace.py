"""A trace file as a run, which may still be growing."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from visualizer.core.errors import InputError, blame, warning
from visualizer.core.files import PathLike
from visualizer.core.progress import Progress, unwatched
from visualizer.core.text import count, first_few
from visualizer.formats.art_files import read_art
from visualizer.formats.game_finds import read_find
from visualizer.formats.open_options import OpenOptions
from visualizer.formats.scene_files import is_find_file
from visualizer.formats.traces.growing import GrowingFile
from visualizer.formats.traces.heading import HeadingReader
from visualizer.formats.traces.lines import LineReader
from visualizer.formats.traces.scenery import KEYS, SceneryReader
from visualizer.runs.logged.run import LoggedRun
from visualizer.runs.logged.scenery import Scenery
from visualizer.runs.verdict import Coverage
from visualizer.scenes.model.level import LevelOptions
from visualizer.scenes.model.scene import Scene

_MOST_NOTES = 5
_SCENERY_KEYS = {spelled for key in KEYS for spelled in (key, key.title(), key.upper())}
# What a running game logs between two looks is far less. More would hold up the window.
_MOST_BYTES_AT_ONCE = 1 << 18
_LIKE_BOXES = re.compile(r".*(box|rect|bod(y|ies)|bound|object|entit|pos).*", re.IGNORECASE)


class Trace(LoggedRun):
    """It keeps its own copy of the lines, so the game may write the next run meanwhile."""

    def __init__(self, file: PathLike, options: OpenOptions, progress: Progress) -> None:
        path = Path(file).absolute()
        self._file = GrowingFile(path)
        lines = self._file.new_lines(progress, math.inf)
        _, first = next(lines, None) or self._file.unfinished
        head = self._head = HeadingReader(first)
        background = head.heading.background
        art, self._art_notes = read_art(background, path.parent) if background else (None, ())
        self._reader = LineReader()
        self._scenery = SceneryReader(path.parent, options)
        super().__init__(path, self._scenery.changed(Scenery(head.heading), head.raw), art)
        self._lines = self._unread = 0
        self._damage: list[str] = []
        self._stopped: list[str] = []
        self._take(lines)
        if not self.ticks:
            raise InputError(" ".join(["the trace has no line with a tick.", *self._damage[:1]]))

    @property
    def notes(self) -> list[str]:
        notes = [*self._file.notes, *self._head.notes, *self._scenery.notes, *self._damage]
        if (more := self._unread - _MOST_NOTES) > 0:
            notes.append(warning(f"{more:,} more lines could not be read whole."))
        serial, unfinished = self._file.unfinished
        if unfinished:
            notes.append(warning(f"line {serial:,} is left out: it is cut off."))
        return [*notes, *super().notes, *self._art_notes, *self._stopped]

    def cast(self, first: int, last: int) -> Coverage:
        cast = super().cast(first, last)
        doubts = list(cast.doubts)
        if not self.roles.records:
            keys = (key for line in self.frame(first).steps for key in line.state)
            if typed := next(filter(_LIKE_BOXES.fullmatch, keys), None):
                doubts[0] += f' (did you mean "boxes", where the lines have "{typed}"?)'
        if self._unread:  # The fault may be in just those.
            doubts.append(f"{self._unread:,} of its {self._lines:,} lines could not be read whole")
        if self._scenery.lost:
            doubts.append(f"{count(len(self._scenery.lost), 'solid')} could not be read")
        return cast._replace(doubts=doubts)

    def was_rewritten(self) -> bool:
        return self._file.was_rewritten()

    def read_on(self) -> bool:
        before = self._lines
        if not self._stopped:
            try:
                self._take(self._file.new_lines(unwatched, _MOST_BYTES_AT_ONCE))
            except InputError as error:
                self._stopped.append(warning(f"the file is no longer followed: {error}."))
                self.settle()
        return self._lines != before

    def _take(self, lines: Iterator[tuple[int, str]]) -> None:
        before = self._lines
        for serial, text in lines:
            try:
                self._take_line(serial, text)
            except msgspec.DecodeError as error:
                self._lines += 1
                cause = error if text.endswith("}") else "it is cut off"
                self._note_damage(f"line {serial:,} is left out: {cause}.")
        with suppress(msgspec.DecodeError):
            self._take_line(*self._file.unfinished)
            self._file.take_unfinished()
        if self._lines != before:
            self.settle()

    def _take_line(self, serial: int, text: str) -> None:
        line, unread = self._reader.read(text)
        try:
            self.add(line)
        except InputError as error:
            raise InputError(f"line {serial:,}: {error}") from None
        if line.state and not _SCENERY_KEYS.isdisjoint(line.state):
            given = {key.lower(): value for key, value in line.state.items()}
            self.change_scenery(self._scenery.changed(self.scenery_at(line.tick), given))
        self._lines += 1
        if unread:
            names = first_few(unread, 3)
            self._note_damage(
                f"line {serial:,} is read without {names}: a box is "
                "[left, top, width, height], under its name."
            )

    def _note_damage(self, words: str) -> None:
        self._unread += 1
        if self._unread <= _MOST_NOTES:
            self._damage.append(warning(words))


def read_trace(
    path: PathLike, options: OpenOptions | None = None, progress: Progress = unwatched
) -> LoggedRun:
    """Or a find in a game. The options are for a trace's terrain."""
    if is_find_file(path):
        return read_find(path)
    with blame(path):
        return Trace(path, options or OpenOptions(), progress)


def read(path: Path, options: LevelOptions) -> Scene:
    """Its first tick, where a scene is wanted."""
    trace = (
        read_find(path)
        if is_find_file(path)
        else Trace(path, OpenOptions(level=options), unwatched)
    )
    return trace.scene_at(trace.ticks[0])
