"""The command line: thin commands over the rest of the package."""

import errno
import glob
import importlib
import io
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import click

from visualizer.cli import output
from visualizer.cli.registry import COMMANDS
from visualizer.core.errors import InputError, suggest
from visualizer.core.processes import ENDING_SIGNALS, importing, on_signals
from visualizer.core.samples import located

_WRITE_ERRORS = (errno.ENOSPC, errno.EBADF, errno.EFBIG, errno.EDQUOT, errno.EIO)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    _prepare_streams()
    if arguments is None:
        arguments = expanded(sys.argv[1:]) if os.name == "nt" else sys.argv[1:]
        # An orderly exit ends our child processes, and takes away a half-written file.
        on_signals(sys.exit, *ENDING_SIGNALS)
    status = 0
    try:
        status = _dispatch(list(arguments))
        sys.stdout.flush()
    except OSError as error:
        is_unwritable = error.errno in _WRITE_ERRORS and not error.filename
        if not (is_unwritable or output.is_closed_pipe(error)):
            raise
        output.abandon_standard_output()
        if not output.is_closed_pipe(error):
            cause = "it is closed" if error.errno == errno.EBADF else error.strerror
            output.complain(InputError(f"standard output cannot be written ({cause})"))
            status = output.BAD_INPUT
    except KeyboardInterrupt:
        status = output.CTRL_C
    sys.exit(status)


def expanded(arguments: Sequence[str]) -> list[str]:
    """Windows' shells leave `~` and `*.png` to the program."""
    words = []
    for word in map(os.path.expanduser, arguments):
        is_pattern = "*" in word or "?" in word
        # Brackets are ordinary in a Windows name.
        matches = glob.glob(word.replace("[", "[[]")) if is_pattern else []  # noqa: PTH207
        words += sorted(matches) or [word]
    return words


def _prepare_streams() -> None:
    # Python drops what is printed to a closed stream. A result must fail, and a message need not.
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A narrow console encoding must not stop us printing a file's name.
            stream.reconfigure(errors="backslashreplace")


def _with_sample(word: str) -> str:
    flag = re.match(r"(--[\w-]+=)?", word)
    before = flag[0] if flag else ""
    return f"{before}{located(word.removeprefix(before))}"


def _dispatch(arguments: list[str]) -> int:
    """A first argument that names no command is a file for the window."""
    name, shown = "window", output.PROGRAM
    if arguments and arguments[0] in COMMANDS:
        name = arguments.pop(0)
        shown += f" {name}"
    with importing():
        command: click.Command = importlib.import_module(f"visualizer.cli.{name}").command
    word = arguments[0] if name == "window" and arguments else ""
    try:
        if word.isalpha() and not Path(word).exists():
            raise InputError(f"{word}: no such file or command. {suggest(word, COMMANDS)}")
        arguments = list(map(_with_sample, arguments))
        with command.make_context(shown, arguments, help_option_names=["-h", "--help"]) as context:
            return int(command.invoke(context) or 0)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show()
    except InputError as error:
        output.complain(error)
    return output.BAD_INPUT
