"""`visualizer.hunt`, which is the command with keywords for its flags."""

import os
import sys
from collections.abc import Callable, Iterator
from typing import Any
from unittest.mock import patch

import click

from visualizer.cli.finds import SavedFind
from visualizer.cli.hunt import command, hunted
from visualizer.cli.output import complain
from visualizer.core.errors import InputError, suggest
from visualizer.core.files import PathLike
from visualizer.hunts.game.choices import is_game_file
from visualizer.hunts.pipeline import INTERRUPTED
from visualizer.usercode.agents.python.project import HUNTED, MORE_PATHS
from visualizer.usercode.function import names_a_function

MoveFunction = Callable[..., object]


def hunt(
    subject: PathLike | MoveFunction | None = None,
    *,
    move: PathLike | MoveFunction | None = None,
    **flags: Any,
) -> list[SavedFind]:
    """Hunt a move function, a level or a game, and return the finds, the worst first.

    It raises `InputError` if nothing could be judged, so that an empty list is a true pass.
    """
    if "_collision_agent" in sys.modules:
        raise SystemExit(HUNTED)  # The script that called us is being imported for its function.
    is_a_move = callable(subject) or (
        names_a_function(str(subject)) and not is_game_file(str(subject))
    )
    subject, move = (None, subject) if is_a_move and move is None else (subject, move)
    flags["move"] = _spec_of(move) if callable(move) else move
    words = [*_flags(flags), "--", *([] if subject is None else [str(subject)])]
    try:
        given = command.make_context("hunt", words).params
    except click.ClickException as error:
        raise InputError(error.format_message()) from None
    with patch.dict(os.environ, {MORE_PATHS: os.pathsep.join(map(os.path.abspath, sys.path))}):
        report = hunted(given["level_file"], given["out"], given)
    if report.hunt.stop == INTERRUPTED:
        raise KeyboardInterrupt
    if report.unsaved:
        complain(report.unsaved)
    if report.hunt.doubt and not report.hunt.serious:
        raise InputError(report.summary)
    return list(report.finds)


def _spec_of(function: MoveFunction) -> str:
    module, name = sys.modules.get(function.__module__), getattr(function, "__name__", "")
    file = getattr(module, "__file__", None)
    if file is None or getattr(module, name, None) is not function:
        raise InputError(
            f"{name or 'the function'} must be defined at the top level of a file, "
            "since it runs in a process of its own"
        )
    return f"{file}:{name}"


def _flags(keywords: dict[str, Any]) -> Iterator[str]:
    known = {str(o.name): o for o in command.params if isinstance(o, click.Option)}
    known = {name: option for name, option in known.items() if name not in ("check", "as_json")}
    for name, value in keywords.items():
        if (option := known.get(name)) is None:
            raise TypeError(f"hunt() has no keyword '{name}'. {suggest(name, known)}")
        if value is None or option.is_flag:
            yield from option.secondary_opts if value is False else option.opts[:1] * bool(value)
        elif isinstance(value, dict):
            yield from (f"{option.opts[0]}={key}={to}" for key, to in value.items())
        else:
            parts = list(map(str, value)) if isinstance(value, tuple | list) else [str(value)]
            words = parts if option.multiple else [",".join(parts)]
            yield from (f"{option.opts[0]}={word}" for word in words)
