"""Calling the user's code, so that no mistake in it can hang or end the program."""

import contextlib
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

import msgspec

from visualizer.core.errors import InputError
from visualizer.core.files import read_text
from visualizer.usercode.source import SourceLine, source_line
from visualizer.usercode.watchdog import WATCHDOG, Overdue

_MOST_LINES = 1_000_000
_MOST_SECONDS = 3.0
_OURS = Path(__file__).parent.parent


class Stop(BaseException):
    """Ends the user's code. Not an Exception, so that their own `except Exception` lets it by."""


class Outcome(NamedTuple):
    value: Any
    failure: str = ""
    """To follow "Your function"."""
    last_line: SourceLine | None = None
    """Where it returned or failed, if it was watched."""


class Project:
    """The user's file and its neighbours. Its folders can be imported from only during a call."""

    def __init__(self, file: Path) -> None:
        self.file, self.root = file, file.parent
        while (self.root / "__init__.py").is_file() and self.root != self.root.parent:
            self.root = self.root.parent
        self._lines: dict[str, tuple[str, ...] | None] = {}

    def owns(self, path: Path) -> bool:
        """A library is not the user's own, even in a virtual environment inside their folder."""
        is_library = {"site-packages", "dist-packages"} & set(path.parts) or any(
            path.is_relative_to(folder) for folder in (_OURS, Path(os.__file__).parent)
        )
        return path == self.file or (path.is_relative_to(self.root) and not is_library)

    def lines_of(self, name: str) -> tuple[str, ...] | None:
        """None for a file that is not the user's own."""
        if name not in self._lines:
            self._lines[name] = None
            with contextlib.suppress(InputError):
                if self.owns(Path(name)):
                    self._lines[name] = tuple(read_text(name).split("\n"))
        return self._lines[name]

    def here(self) -> SourceLine | None:
        """During a call: the line of the user's that has called us."""
        frame: FrameType | None = sys._getframe()
        while frame and self.lines_of(frame.f_code.co_filename) is None:
            frame = frame.f_back
        return frame and self.line_of(frame)

    def line_of(self, frame: FrameType) -> SourceLine:
        return source_line(frame, self.lines_of(frame.f_code.co_filename) or ())

    def call(
        self,
        work: Callable[[], Any],
        is_watched: bool = False,
        on_line: Callable[[FrameType], None] | None = None,
        seconds: float = _MOST_SECONDS,
    ) -> Outcome:
        """`on_line` hears of each line of the user's, just before it runs."""
        count, frames = 0, list[FrameType]()

        def follow(frame: FrameType, event: str, _: object) -> Any:
            nonlocal count
            count += 1
            if count > _MOST_LINES:
                raise Stop(f"was stopped after {_MOST_LINES:,} lines, at line {frame.f_lineno}")
            if on_line and event == "line":
                on_line(frame)
            return follow

        def enter(frame: FrameType, event: str, _: object) -> Any:
            if self.lines_of(frame.f_code.co_filename) is None:
                return None
            if not frames:
                frames.append(frame)
            return follow

        try:
            with self._surroundings(enter):
                value = WATCHDOG.run(work, seconds)
        except (Stop, Overdue, Exception, SystemExit) as error:
            return self._failed(error)
        return Outcome(value, "", self.line_of(frames[0]) if frames and is_watched else None)

    def call_untraced(self, work: Callable[[], Any]) -> Outcome:
        """At full speed, for a process that has its imports and its output to itself."""
        try:
            return Outcome(WATCHDOG.run(work, _MOST_SECONDS))
        except (Overdue, Exception, SystemExit) as error:
            return self._failed(error)

    def _failed(self, error: BaseException) -> Outcome:
        stack = traceback.walk_tb(error.__traceback__)
        own = [(f, line) for f, line in stack if self.lines_of(f.f_code.co_filename) is not None]
        if not own:
            return Outcome(None, f"raised {type(error).__name__}: {error}")
        last = msgspec.structs.replace(self.line_of(own[-1][0]), number=own[-1][1])
        place = f"line {last.number}" + ("" if last.file == self.file.name else f" of {last.file}")
        words = f"raised {type(error).__name__} at {place}: {error}"
        if isinstance(error, Overdue):
            words = f"was stopped after {_MOST_SECONDS:g} seconds or more, at {place}"
        elif isinstance(error, SystemExit):
            words = f"called sys.exit at {place}"
        return Outcome(None, str(error) if isinstance(error, Stop) else words, last)

    @contextlib.contextmanager
    def _surroundings(self, tracer: Callable[..., Any]) -> Iterator[None]:
        before, folders = sys.gettrace(), {str(self.root): None, str(self.file.parent): None}
        sys.path[:0] = folders
        sys.settrace(tracer)
        try:
            with _PRINTING_ASIDE:
                yield
        finally:
            sys.settrace(before)
            for folder in folders:
                with contextlib.suppress(ValueError):
                    sys.path.remove(folder)


class _PrintingAside:
    """Standard output is for results. Counted, as calls on two threads may overlap."""

    def __init__(self) -> None:
        self._lock, self._calls, self._real = threading.Lock(), 0, sys.stdout

    def __enter__(self) -> None:
        with self._lock:
            if not self._calls:
                self._real, sys.stdout = sys.stdout, sys.stderr
            self._calls += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._calls -= 1
            if not self._calls:
                sys.stdout = self._real


_PRINTING_ASIDE = _PrintingAside()
