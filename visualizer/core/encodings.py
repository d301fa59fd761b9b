"""Which encoding a text file is in. Nothing else decides that."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import charset_normalizer

from visualizer.core.errors import WarningNote, warning

_UNICODE = ["utf_8", "utf_16", "utf_32"]
_GUESSES = {"cp1252": "Windows-1252", "latin_1": "Latin-1"}

_notes: ContextVar[list[WarningNote] | None] = ContextVar("notes", default=None)


def encoding_of(data: bytes) -> str:
    # Given one character to judge by, it takes the first encoding that fits. With more it would
    # weigh their looks, and a row of tiles or a lone accent does not look like any language.
    matches = charset_normalizer.from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=99,
        cp_isolation=[*_UNICODE, *_GUESSES],
        preemptive_behaviour=False,
    )
    return next(iter(matches)).encoding


def guess_notes(path: Path, encoding: str) -> list[WarningNote]:
    """Unicode shows itself in its bytes. Any other encoding is a guess."""
    if encoding not in _GUESSES:
        return []
    return [
        warning(
            f"{path.name} is not UTF-8, so it was read as {_GUESSES[encoding]}. If its names look "
            "wrong, save it as UTF-8."
        )
    ]


def note_encoding(path: Path, encoding: str) -> None:
    if (notes := _notes.get()) is not None:
        notes += [note for note in guess_notes(path, encoding) if note not in notes]


@contextmanager
def noting_guesses() -> Iterator[list[WarningNote]]:
    """Gives a list, which gets a note for each file read inside whose encoding is a guess."""
    notes: list[WarningNote] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)
