"""Which files a piece of work read, so that they can be watched and are never written over."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

Stamp = tuple[int, int, int] | None
"""Differs after a save. None for a file that is not there."""
Reads = dict[Path, Stamp]

_reads: ContextVar[Reads | None] = ContextVar("reads", default=None)


def stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def note_read(path: Path) -> None:
    if (reads := _reads.get()) is not None:
        reads.setdefault(path.absolute(), stamp_of(path))


@contextmanager
def noting_reads(reads: Reads) -> Iterator[None]:
    """Adds each file that is opened inside, as it was just before, even if opening fails."""
    token = _reads.set(reads)
    try:
        yield
    finally:
        _reads.reset(token)
