"""Results go to standard output, and everything else to standard error."""

import errno
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

from visualizer.core.errors import InputError
from visualizer.core.files import PathLike
from visualizer.core.progress import Progress, unwatched
from visualizer.core.saving import kept_words

PROGRAM = "collision-visualizer"
DIFFERENT = 1
BAD_INPUT = 2
"""Also when `--check` could judge nothing."""
CTRL_C = 130


class Result(Protocol):
    def to_dict(self) -> Mapping[str, Any]: ...


def show(result: Result, as_json: bool, flush: bool = False) -> bool:
    return say(json.dumps(result.to_dict()) if as_json else str(result), flush)


def say(text: str, flush: bool = False) -> bool:
    """False if the reader has just gone, as `head` does. The work and its exit status go on."""
    try:
        print(text, flush=flush)
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        abandon_standard_output()
        return False
    return True


def is_closed_pipe(error: OSError) -> bool:
    # Windows reports one as an invalid argument.
    return error.errno == errno.EPIPE or (os.name, error.errno) == ("nt", errno.EINVAL)


def tell_written(file: PathLike, copy: Path | None) -> None:
    tell(f"Wrote {file}.{kept_words(copy)}" if copy else f"Wrote {file}")


def command_line(*words: object) -> str:
    """One that the user's shell will take as it stands."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([PROGRAM, *map(str, words)])


def tell(message: str) -> None:
    with suppress(OSError):  # There is nowhere else to say it.
        print(message, file=sys.stderr)


def abandon_standard_output() -> None:
    """Or Python would try again, and complain, on the way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def warn(message: str) -> None:
    tell(f"Warning: {message}")


def mention(file: str, notes: Iterable[str]) -> None:
    for note in notes:
        tell(f"{file}: {note}")


def complain(error: InputError) -> None:
    tell(f"Error: {error}")


def for_each_file(files: Iterable[str], work: Callable[[str], None]) -> int:
    """Reports the bad files and does the rest. Returns the exit status."""
    status = 0
    for file in files:
        try:
            work(file)
        except InputError as error:
            complain(error)
            status = BAD_INPUT
    return status


@contextmanager
def progress_line(title: str) -> Iterator[Progress]:
    """A percentage that rewrites itself, when there is a terminal to see it."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    try:
        yield lambda share: print(f"\r{title} {share:.0%}", end="", file=sys.stderr, flush=True)
    finally:
        print("\r" + " " * (len(title) + 5), end="\r", file=sys.stderr, flush=True)
