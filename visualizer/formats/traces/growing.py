"""Reading the lines of a file that another program may still be writing."""

import codecs
import io
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

from visualizer.core import limits
from visualizer.core.encodings import encoding_of, guess_notes
from visualizer.core.errors import InputError, WarningNote
from visualizer.core.files import PathLike, open_for_reading
from visualizer.core.progress import Progress

_CHUNK_BYTES = 1 << 18
_REMEMBERED_BYTES = 4096
_PADDING = " \t\n\ufeff\x1a"
_NOT_ASCII = bytes(range(128, 256))


class GrowingFile:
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
