"""The command line: thin commands over the rest of the package."""

import errno
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import click

from visualizer.cli.output import BAD_INPUT, complain
from visualizer.cli.registry import COMMANDS, load_command
from visualizer.core.errors import InputError, suggest

PROGRAM = "collision-visualizer"
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A narrow console encoding must not stop us printing a file's name.
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _dispatch(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        is_closed = isinstance(error, BrokenPipeError) or (os.name, error.errno) == (
            "nt",
            errno.EINVAL,
        )
        if not is_closed:
            raise
        # The reader, such as `head`, has all it wants. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except KeyboardInterrupt:
        status = _INTERRUPTED
    sys.exit(status)


def _dispatch(arguments: list[str]) -> int:
    """A first argument that names no command is a file for the window."""
    name, shown = "window", PROGRAM
    if arguments and arguments[0] in COMMANDS:
        name = arguments.pop(0)
        shown += f" {name}"
    command = load_command(name)
    try:
        if (
            name == "window"
            and arguments
            and arguments[0].isalpha()
            and not Path(arguments[0]).exists()
        ):
            raise InputError(
                f"{arguments[0]}: no such file or command. {suggest(arguments[0], COMMANDS)}"
            )
        with command.make_context(shown, arguments, help_option_names=["-h", "--help"]) as context:
            return int(command.invoke(context) or 0)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show()
    except InputError as error:
        complain(error)
    return BAD_INPUT
