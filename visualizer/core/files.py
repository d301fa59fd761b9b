"""Reading text as people save it, noting what was read, and writing a file whole or not at all."""

import itertools
import os
import re
import shutil
import stat
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

import charset_normalizer

from visualizer.core import limits
from visualizer.core.errors import InputError, WarningNote, warning

_UNICODE = ["utf_8", "utf_16", "utf_32"]
_GUESSES = {"cp1252": "Windows-1252", "latin_1": "Latin-1"}

_notes: ContextVar[list[WarningNote] | None] = ContextVar("notes", default=None)
FileStamp = tuple[int, int, int] | None
"""Differs after a save. None for a file that is not there."""
Reads = dict[Path, FileStamp]

_reads: ContextVar[Reads | None] = ContextVar("reads", default=None)
PathLike = str | os.PathLike[str]


BACKSLASH_HINT = "in double quotes a backslash begins an escape, so write a path with /"


def encoding_of(data: bytes) -> str:
    """Which encoding a text file is in. Nothing else decides that."""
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
    guess = f"{path.name} is not UTF-8, so it was read as {_GUESSES[encoding]}."
    return [warning(f"{guess} If its names look wrong, save it as UTF-8.")]


@contextmanager
def noting_guesses() -> Iterator[list[WarningNote]]:
    """Gives a list, which gets a note for each file read inside whose encoding is a guess."""
    notes: list[WarningNote] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)


def stamp_of(path: Path) -> FileStamp:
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


def normalised(path: Path) -> Path:
    """Absolute and with no `..`, so that its parents are the folders above it. Links stay."""
    return Path(os.path.normpath(path.absolute()))


def open_for_reading(path: PathLike) -> BinaryIO:
    note_read(Path(path))
    try:
        status = Path(path).stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError("this is a folder, not a file")
        if stat.S_ISREG(status.st_mode) and status.st_size == 0:
            raise InputError("the file is empty")
        return Path(path).open("rb")
    except FileNotFoundError:
        raise InputError("no such file") from None
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})") from None


def read_text(path: PathLike) -> str:
    """The file's text with plain line ends, from any of the encodings that editors save."""
    with open_for_reading(path) as file:
        data = file.read(limits.TEXT_FILE_BYTES + 1)
    if len(data) > limits.TEXT_FILE_BYTES:
        raise InputError(f"the file is over the limit of {limits.TEXT_FILE_BYTES >> 20} MB")
    encoding = encoding_of(data)
    if (notes := _notes.get()) is not None:
        notes += [note for note in guess_notes(Path(path), encoding) if note not in notes]
    text = data.decode(encoding).removeprefix("\ufeff")
    if "\0" in text:
        raise InputError("this is not a text file; save it as UTF-8")
    # Python's csv module, on Windows, can end a row with two returns.
    return re.sub(r"\r\r?\n|\r", "\n", text).removesuffix("\x1a")


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror})") from None


def check_writable(path: PathLike) -> None:
    """Renaming over a file would take no notice that it is read-only."""
    with suppress(OSError):
        if not Path(path).stat().st_mode & stat.S_IWUSR:
            raise InputError(f"{path}: this file is read-only; pick another name")


def write_whole(path: PathLike, data: bytes) -> None:
    """Replace `path` in one step, so that a failure leaves the old file as it was."""
    check_writable(path)
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    with writing(path):
        if Path(path).is_char_device() or Path(path).is_fifo():
            Path(path).write_bytes(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            with suppress(OSError):
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    """The first of stem-001, stem-002 and so on that names nothing in `folder` yet."""
    candidates = (folder / f"{stem}-{serial:03}{suffix}" for serial in itertools.count(1))
    with writing(folder):
        return next(path for path in candidates if not path.exists())


def make_folder(path: PathLike) -> Path:
    with writing(path):
        Path(path).mkdir(parents=True, exist_ok=True)
    return Path(path).absolute()


def refuse_to_overwrite(output: PathLike, sources: Iterable[PathLike]) -> None:
    for source in sources:
        with suppress(OSError):
            if Path(output).samefile(source):
                trouble = "this is the input, which would be lost"
                raise InputError(f"{output}: {trouble}; pick another name")


def find_file(folder: Path, reference: str) -> Path:
    """A path from inside another file. Saved on Windows, it may have backslashes and any case."""
    if "\0" in reference:
        raise InputError("a file's name cannot hold a null character")
    if re.search(r"[\b\t\n\f\r]", reference):
        raise InputError(f"{reference!r} is no file's name; {BACKSLASH_HINT}")
    path = folder
    for part in Path(reference.replace("\\", "/")).parts:
        with suppress(OSError):
            if part != ".." and not (path / part).exists():
                alike = (each.name for each in path.iterdir() if each.name.lower() == part.lower())
                part = next(alike, part)
        path /= part
    with suppress(OSError):
        if path.exists() and not path.is_file() and not path.is_dir():
            raise InputError(f"{reference}: this is a device or a pipe, not a file")
    return path


def is_file(path: Path) -> bool:
    """False too for a name that the system refuses, such as one too long."""
    with suppress(OSError):
        return path.is_file()
    return False
