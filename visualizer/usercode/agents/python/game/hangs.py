"""Telling a hang from a slow frame, and the loop that a game is stuck in."""

import ast
from functools import cache
from pathlib import Path
from time import process_time, thread_time
from types import FrameType

from ..pipe import LOOK_SECONDS
from ..project import Project
from ..values import Message, line_of

_IDLE_SECONDS = 0.0002


class OwnTime:
    """A clock that leaves out the time that other programs took. The pipe's watch reads it."""

    def __init__(self) -> None:
        self._seconds, self._worked = 0.0, 0.0

    def __call__(self) -> float:
        before, self._worked = self._worked, process_time() - thread_time()
        # A game that does no work at all is blocked, and that counts too.
        self._seconds += LOOK_SECONDS if (work := self._worked - before) < _IDLE_SECONDS else work
        return self._seconds


def stuck_loop(project: Project, frame: FrameType) -> Message | None:
    """The innermost `while`, unless that is the only one, and so the game's own loop.

    The line that it happens to be at would differ each time.
    """
    loops = [
        (each, line)
        for each in project.frames(frame)
        for line in whiles_round(each, each.f_code.co_firstlineno, each.f_lineno)
    ]
    return line_of(*loops[0]) if len(loops) > 1 else project.line_at(frame)


def whiles_round(frame: FrameType, first: int, line: int) -> list[int]:
    """From the innermost out, of those that begin at `first` or later."""
    loops = _whiles_in(frame.f_code.co_filename)
    return sorted((top for top, end in loops if first <= top <= line <= end), reverse=True)


@cache
def _whiles_in(file: str) -> list[tuple[int, int]]:
    try:
        nodes = ast.walk(ast.parse(Path(file).read_bytes()))
    except (OSError, SyntaxError):  # It may have been edited since it was loaded.
        return []
    return [(each.lineno, each.end_lineno or 0) for each in nodes if isinstance(each, ast.While)]
