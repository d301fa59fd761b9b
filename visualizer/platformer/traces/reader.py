"""A trace file as a run: its heading, its scenery and its lines, which may still be growing."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from visualizer.core.errors import InputError, blame, warning
from visualizer.core.files import PathLike
from visualizer.core.geometry import Box, Vec
from visualizer.core.limits import Range
from visualizer.core.progress import Progress, unwatched
from visualizer.core.samples import referred_to
from visualizer.core.tables import check_version
from visualizer.core.text import count, first_few
from visualizer.platformer.as_mask import masked
from visualizer.platformer.files import is_scene_file, is_trace_file, read_scene
from visualizer.platformer.options import OpenOptions
from visualizer.platformer.runs.run import Coverage
from visualizer.platformer.scene_reader import read_art
from visualizer.platformer.scenes.ground import Terrain
from visualizer.platformer.scenes.level import LevelOptions
from visualizer.platformer.scenes.scene import Scene
from visualizer.platformer.traces.judged_run import JudgedRun
from visualizer.platformer.traces.line_reader import (
    GrowingFile,
    LineReader,
    decode_object,
    plain_key,
)
from visualizer.platformer.traces.lines import Four, Heading, Number, Role, is_number, upright
from visualizer.platformer.traces.scenery import Scenery
from visualizer.terrain.masks.picture import read_picture

VERSION = 1

_TICK_RATE = Range(1, 10_000)
_ROLE_KEYS: dict[Role, str] = {
    "none": "ignore",
    "one-way": "one_way",
    "solid": "solid",
    "body": "bodies",
}
KEYS = ("scenery", "terrain", "inset")
_Polygon = Annotated[list[tuple[Number, Number]], Meta(min_length=3, max_length=2000)]
_MOST_NOTES = 5
_SCENERY_KEYS = {spelled for key in KEYS for spelled in (key, key.title(), key.upper())}
# What a running game logs between two looks is far less. More would hold up the window.
_MOST_BYTES_AT_ONCE = 1 << 18
_LIKE_BOXES = re.compile(r".*(box|rect|bod(y|ies)|bound|object|entit|pos).*", re.IGNORECASE)


class HeadingReader:
    """Reading a trace's first line."""

    def __init__(self, text: str) -> None:
        try:
            self.raw = {plain_key(key): value for key, value in decode_object(text).items()}
        except msgspec.DecodeError as error:
            raise InputError(f"the first line is not a trace's heading: {error}") from None
        if "version" not in self.raw:
            raise InputError(f'a trace must begin with the line {{"version": {VERSION}}}')
        check_version(self.raw, VERSION)
        self.notes: list[str] = []
        if not isinstance(self.raw.get("scenery") or {}, dict | list):
            raise InputError("the heading's scenery must be boxes, by name or in a list")
        names = {role: self._optional(key, str | list[str], []) for role, key in _ROLE_KEYS.items()}
        self.raw["velocities"] = str(self.raw.get("velocities") or "per tick").lower()
        unit = self._optional("velocities", Literal["per tick", "per second"], "per tick")
        self.heading = Heading(
            self._optional("title", str, ""),
            self._optional("background", str, ""),
            {role: [each] if isinstance(each, str) else each for role, each in names.items()},
            unit == "per second",
            _TICK_RATE.clamp(self._optional("ticks_per_second", float, 60)),
        )

    def _optional(self, key: str, kind: Any, default: Any) -> Any:
        """A game may use one of these names for something of its own, and its trace still opens."""
        try:
            return msgspec.convert(self.raw.get(plain_key(key)) or default, kind)
        except msgspec.ValidationError as error:
            self.notes.append(warning(f"the heading's {key} is left out: {error}."))
            return default


class SceneryReader:
    """Reading a trace's scenery, terrain and inset, from its heading or from a later line."""

    def __init__(self, folder: Path, options: OpenOptions) -> None:
        self._folder, self._options = folder, options
        self._last: dict[str, Any] = {}
        self.notes: list[str] = []
        self.lost: set[str] = set()
        """The solids that could not be read."""

    def changed(self, scenery: Scenery, given: Mapping[str, Any]) -> Scenery:
        """A game may use one of these keys for something of its own, such as `"terrain": "ice"`."""
        ours = (key for key in KEYS if key in given)
        fresh = {key: given[key] for key in ours if given[key] != self._last.get(key)}
        self._last |= fresh
        if isinstance(listed := fresh.get("scenery"), dict | list):
            scenery = self._with_shapes(scenery, listed)
        if isinstance(file := fresh.get("terrain"), str) and Path(file).suffix[1:2].isalpha():
            scenery = replace(scenery, terrain=self._terrain(file))
        if is_number(inset := fresh.get("inset", "")) and inset >= 0:
            scenery = replace(scenery, inset=Vec(inset, inset))
        return scenery

    def _with_shapes(self, scenery: Scenery, listed: dict[str, Any] | list[Any]) -> Scenery:
        boxes, polygons = dict[str, Box](), dict[str, tuple[Vec, ...]]()
        numbered = ((f"scenery {serial}", shape) for serial, shape in enumerate(listed, 1))
        for name, shape in listed.items() if isinstance(listed, dict) else numbered:
            try:
                if isinstance(shape, list) and shape and isinstance(shape[0], list):
                    points = msgspec.convert(shape, _Polygon, strict=False)
                    polygons[name] = tuple(Vec(*point) for point in points)
                elif shape:
                    boxes[name] = upright(msgspec.convert(shape, Four, strict=False))
            except msgspec.ValidationError as error:
                self._lose(name, f"the scenery's {name} is left out: {error}.")
        return replace(scenery, boxes=boxes, polygons=polygons)

    def _terrain(self, reference: str) -> Scene | None:
        options = self._options
        try:
            path = referred_to(reference, self._folder).absolute()
            if is_trace_file(path):
                raise InputError("it is a trace, not an image or a level")
            if is_scene_file(path):
                return self._standing_in(read_scene(path, options.level))
            picture, _, mask = masked(read_picture(path), options)
        except InputError as error:
            self._lose(reference, f"the terrain is left out. {error.brief}.")
            return None
        self.notes += [*mask.notes, *([warning(doubt)] if (doubt := mask.warning()) else [])]
        return Scene(terrains=(Terrain(path, picture, mask, options.invert),))

    def _standing_in(self, level: Scene) -> Scene:
        """Only the game knows where the level's moving solids are."""
        self.notes += level.notes
        statics = (body for body in level.bodies if body.group == "static")
        bodies = (body for body in statics if not (body.route or any(body.velocity)))
        tilemaps = (t for t in level.tilemaps if not (t.route or any(t.velocity)))
        return replace(level, bodies=tuple(bodies), tilemaps=tuple(tilemaps))

    def _lose(self, name: str, words: str) -> None:
        if name not in self.lost:
            self.lost.add(name)
            self.notes.append(warning(words))


class Trace(JudgedRun):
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

    def coverage(self, first: int, last: int) -> Coverage:
        coverage = super().coverage(first, last)
        doubts = list(coverage.doubts)
        if not self.roles.records:
            keys = (key for line in self.tick(first).steps for key in line.state)
            if typed := next(filter(_LIKE_BOXES.fullmatch, keys), None):
                doubts[0] += f' (did you mean "boxes", where the lines have "{typed}"?)'
        if self._unread:  # The fault may be in just those.
            doubts.append(f"{self._unread:,} of its {self._lines:,} lines could not be read whole")
        if self._scenery.lost:
            doubts.append(f"{count(len(self._scenery.lost), 'solid')} could not be read")
        return coverage._replace(doubts=doubts)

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
            form = "a box is [left, top, width, height], under its name"
            self._note_damage(f"line {serial:,} is read without {first_few(unread, 3)}: {form}.")

    def _note_damage(self, words: str) -> None:
        self._unread += 1
        if self._unread <= _MOST_NOTES:
            self._damage.append(warning(words))


def read_trace(
    path: PathLike, options: OpenOptions | None = None, progress: Progress = unwatched
) -> Trace:
    """The options are for its terrain."""
    with blame(path):
        return Trace(path, options or OpenOptions(), progress)


def read(path: Path, options: LevelOptions) -> Scene:
    """Its first tick, where a scene is wanted."""
    trace = Trace(path, OpenOptions(level=options), unwatched)
    return trace.scene_at(trace.ticks[0])
