"""Reading a trace's lines as games really write them, perhaps while the file still grows.

A bad value costs only itself.
"""

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec

from visualizer.core import limits
from visualizer.core.errors import InputError, WarningNote
from visualizer.core.files import PathLike, encoding_of, guess_notes, open_for_reading
from visualizer.core.progress import Progress
from visualizer.platformer.traces.lines import DERIVED, Four, LogLine, Number

_CHUNK_BYTES = 1 << 18
_REMEMBERED_BYTES = 4096
_PADDING = " \t\n\ufeff\x1a"
_NOT_ASCII = bytes(range(128, 256))
_OBJECTS = msgspec.json.Decoder(dict[str, Any])
_LINES = msgspec.json.Decoder(LogLine)
_SOURCE = re.compile(r"@?(.+\.\w+):(\d{1,9})")
# JSON has no word for these numbers, so each language writes its own.
_STRING_OR_ODD_NUMBER = re.compile(
    r"""("(?:[^"\\]|\\.)*")|[-+]?(?:nan(?:\(\w+\))?|inf(?:inity)?|1\.#\w+|[\d.]+e\+?\d{3,})""",
    re.IGNORECASE,
)
_NO_NUMBER = re.compile(r"none|[-+]?(nan.*|inf(inity)?|1\.#.*|[\d.]+e\+?\d+)", re.IGNORECASE)
_PLACES = {"boxes": Four, "points": tuple[Number, Number], "vectors": Four}


class GrowingFile:
    """Reading the lines of a file that another program may still be writing."""

    def __init__(self, path: PathLike) -> None:
        self._path = path
        self._done, self._number = 0, 0
        self._first = self._last = b""
        self._decoder: codecs.IncrementalDecoder | None = None
        """None while all is ASCII, which tells nothing of the encoding."""
        self._newlines = io.IncrementalNewlineDecoder(None, translate=True)
        self.notes: list[WarningNote] = []
        self._rest = ""

    @property
    def unfinished(self) -> tuple[int, str]:
        """The line that has no end yet, with its number."""
        return self._number + 1, self._rest.strip(_PADDING)

    def take_unfinished(self) -> None:
        self._rest = ""

    def was_rewritten(self) -> bool:
        """As opposed to added to."""
        try:
            with Path(self._path).open("rb") as file:
                first = file.read(len(self._first))
                file.seek(self._done - len(self._last))
                return (first, file.read(len(self._last))) != (self._first, self._last)
        except OSError:
            return False

    def new_lines(self, progress: Progress, most_bytes: float) -> Iterator[tuple[int, str]]:
        """Those that have been ended since the last call, with their numbers."""
        with open_for_reading(self._path) as file:
            size, until = Path(self._path).stat().st_size, self._done + most_bytes
            if self._done:
                file.seek(self._done)
            while self._done < until and (data := file.read(_CHUNK_BYTES)):
                yield from self._lines_ended_by(data)
                progress(min(1, self._done / max(size, 1)))

    def _lines_ended_by(self, data: bytes) -> Iterator[tuple[int, str]]:
        self._first = self._first or data[:_REMEMBERED_BYTES]
        self._done, self._last = self._done + len(data), (self._last + data)[-_REMEMBERED_BYTES:]
        *ended, self._rest = (self._rest + self._text_of(data)).split("\n")
        first, self._number = self._number + 1, self._number + len(ended)
        # Only the first of them can be longer than what is read at once.
        _check_length(first, ended[0] if ended else self._rest)
        return filter(itemgetter(1), enumerate([line.strip(_PADDING) for line in ended], first))

    def _text_of(self, data: bytes) -> str:
        if self._decoder is None and not data.isascii():
            # A piece may end in the middle of a character.
            whole = data.rstrip(_NOT_ASCII)
            encoding = encoding_of(whole[: len(whole) // 4 * 4] if b"\0" in whole else whole)
            self._decoder = codecs.getincrementaldecoder(encoding)("replace")
            self.notes = guess_notes(Path(self._path), encoding)
        text = self._decoder.decode(data) if self._decoder else data.decode()
        # A crash may leave nulls in a file.
        return self._newlines.decode(text.replace("\0", ""))


def _check_length(number: int, line: str) -> None:
    if len(line) > limits.TRACE_LINE:
        raise InputError(f"line {number:,} is over the limit of {limits.TRACE_LINE:,} characters")


def plain_key(key: str) -> str:
    """The same for `camera_offset`, `cameraOffset` and `CameraOffset`."""
    return key.lower().replace("_", "").replace("-", "")


_FIELDS = {plain_key(name): name for name in LogLine.__struct_fields__ if name not in DERIVED}


def decode_object(text: str) -> dict[str, Any]:
    """A NaN or an infinity becomes text."""
    try:
        with suppress(msgspec.DecodeError):
            return _OBJECTS.decode(text)
        return _OBJECTS.decode(_STRING_OR_ODD_NUMBER.sub(lambda m: m[1] or f'"{m[0]}"', text))
    except RecursionError:
        raise msgspec.DecodeError("it is nested too deeply") from None


class LineReader:
    def __init__(self) -> None:
        self._is_plain = True
        """Whether the last line had only our own keys, as we spell them."""

    def read(self, text: str) -> tuple[LogLine, Sequence[str]]:
        """With the names of the boxes that could not be read. Raises DecodeError with no tick."""
        if self._is_plain:
            try:
                line = _LINES.decode(text)
                if not (line.state or line.lost or line.source):
                    return line, ()
            except (msgspec.DecodeError, RecursionError):
                pass  # `suppress` would cost as much as the decoding.
        raw = decode_object(text)
        known, own, source = _sorted_keys(tuple(raw))
        fields = {name: raw[key] for name, key in known}
        state = fields["state"] = {key: raw[key] for key in own}
        self._is_plain = not state and fields.keys() > raw.keys()
        try:
            line, unread = msgspec.convert(fields, LogLine), list[str]()
        except msgspec.ValidationError:
            line, unread = _salvaged(fields)
        if source and (place := _SOURCE.fullmatch(str(raw[source]))):
            line.source = place[1], int(place[2])
        return line, unread


@lru_cache(maxsize=256)
def _sorted_keys(keys: tuple[str, ...]) -> tuple[list[tuple[str, str]], list[str], str]:
    """Each of our fields with the key that spells it, the game's own keys, and that of `source`."""
    spelled = {_FIELDS.get(plain_key(key), ""): key for key in reversed(keys)}
    known = {name: name if name in keys else key for name, key in spelled.items() if name}
    ours = {key for name, key in known.items() if name != "dt"}
    source = next((key for key in keys if plain_key(key) == "source"), "")
    return list(known.items()), [key for key in keys if key not in ours], source


def _salvaged(fields: dict[str, Any]) -> tuple[LogLine, list[str]]:
    essentials = {key: fields[key] for key in ("tick", "state") if key in fields}
    line = msgspec.convert(essentials, LogLine, strict=False)
    phase, note, alert = (fields.get(name) for name in ("phase", "note", "alert"))
    note = alert if isinstance(alert, str) and not note else note
    line.phase, line.note = ("" if text in (None, [], {}) else str(text) for text in (phase, note))
    line.alert, line.dt = bool(alert), _converted(fields.get("dt"), Number)
    line.camera_offset = _converted(fields.get("camera_offset"), _PLACES["points"])
    unread = []
    for name, kind in _PLACES.items():
        given = fields.get(name) or {}
        if not isinstance(given, dict):
            line.state[name] = given  # Such as a score that is called `points`.
            unread += [name] * (name == "boxes")
            continue
        for label, value in given.items():
            if place := _converted(value, kind):
                getattr(line, name)[label] = place
            elif name == "boxes" and _is_no_place(value):
                line.lost[label] = f"({', '.join('null' if n is None else str(n) for n in value)})"
            elif name == "boxes" and value:
                unread.append(label)
    return line, unread


def _converted(value: object, kind: Any) -> Any:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(value, kind, strict=False)
    return None


def _is_no_place(box: object) -> bool:
    """JavaScript writes a NaN as null."""
    if not isinstance(box, list) or len(box) != 4:
        return False
    return all(_NO_NUMBER.fullmatch(str(part)) for part in box if _converted(part, float) is None)
