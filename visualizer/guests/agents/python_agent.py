"""Runs a Python function of the user's, as `guests/protocol.py` describes.

It needs only the standard library, so that any interpreter can run it.
"""

import contextlib
import inspect
import itertools
import json
import math
import os
import re
import reprlib
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

Message = dict[str, Any]

_MODULE = "collision_visualizer_user_code"
_LOOK_SECONDS = 0.05
_LAST_RESORT_SECONDS = 2
_MOST_LINES = 2000
_MOST_READS = 20_000
# The user's function is given floats, whole or not.
_REQUESTS = json.JSONDecoder(parse_int=float)
_REPLIES = json.JSONEncoder(ensure_ascii=False)
_SPELLINGS = (
    ("x", "y", "w", "h"),
    ("x", "y", "width", "height"),
    ("left", "top", "width", "height"),
    ("left", "top", "w", "h"),
    ("l", "t", "w", "h"),
    ("X", "Y", "W", "H"),
)


class GivenSolid(tuple[float, float, float, float]):
    """(left, top, width, height)."""

    one_way: str | None = None
    corners: list[tuple[float, float]] | None = None

    def __repr__(self) -> str:
        extras = "".join(f" {name}={value!r}" for name, value in vars(self).items() if value)
        return super().__repr__() + extras


class TooManyReads(BaseException):
    """Not an Exception, so that the user's own `except Exception` lets it by."""


# Their values, as plain data


class _Brief(reprlib.Repr):
    def repr_float(self, value: float, level: int) -> str:
        return repr(round(value, 4) + 0.0).removesuffix(".0")

    def repr_instance(self, value: object, level: int) -> str:
        """Without the zeros that pygame.FRect pads its numbers with."""
        text = re.sub(r"(\.\d*[1-9])0+\b|\.0+\b", r"\1", _WHOLE.repr_instance(value, level))
        return text if len(text) <= self.maxstring else f"{text[: self.maxstring - 3]}..."


_WHOLE, _BRIEF = reprlib.Repr(), _Brief()
_WHOLE.maxother = 200
_BRIEF.maxlist = _BRIEF.maxtuple = _BRIEF.maxdict = _BRIEF.maxset = 4
_BRIEF.maxstring = 48


def number_of(value: Any) -> float | None:
    if isinstance(value, (bool, str, bytes)) or not hasattr(type(value), "__float__"):
        return None
    with contextlib.suppress(Exception):  # Their own __float__ may raise anything.
        return float(value) if math.isfinite(value) else None
    return None


def numbers_of(value: Any) -> list[float]:
    """Of a number, a pair or a rectangle, however it is kept."""
    if (number := number_of(value)) is not None:
        return [number]
    with contextlib.suppress(Exception):  # As may a property, or __len__.
        read: Any = dict.get if isinstance(value, dict) else getattr
        spelled = ([read(value, name, None) for name in names] for names in _SPELLINGS)
        parts = next((each for each in spelled if None not in each), value)
        if len(parts) in (2, 4) and not isinstance(parts, Mapping):
            found = [number_of(parts[index]) for index in range(len(parts))]
            return [] if None in found else [part for part in found if part is not None]
    return []


def plain(value: Any, depth: int = 2) -> Any:
    """What a function returned. Something that JSON cannot hold becomes its description."""
    if (number := number_of(value)) is not None:
        return number
    if value is None or isinstance(value, (bool, str)):
        return value
    if depth and isinstance(value, Mapping):
        return {str(key): bool(part) for key, part in value.items()}
    if depth and (hasattr(value, "__iter__") or hasattr(value, "__len__")):
        return [plain(part, depth - 1) for part in itertools.islice(value, 8)]
    return _BRIEF.repr(value)


def scope_of(frame: FrameType) -> tuple[str, dict[str, Any]]:
    """A comprehension or a lambda is shown as part of the function that runs it."""
    outer, values = frame, dict(frame.f_locals)
    while outer.f_code.co_name.startswith("<") and (caller := outer.f_back):
        if caller.f_code.co_filename != frame.f_code.co_filename:
            break
        outer, values = caller, {**caller.f_locals, **values}
    return outer.f_code.co_name, {
        name: value
        for name, value in values.items()
        if name.isidentifier() and not callable(value) and not isinstance(value, ModuleType)
    }


def line_of(frame: FrameType, number: int | None = None) -> Message:
    function, values = scope_of(frame)
    return {
        "file": frame.f_code.co_filename,
        "number": number or frame.f_lineno or 0,
        "function": function,
        "variables": {name: _BRIEF.repr(value) for name, value in values.items()},
        "numbers": {name: found for name, value in values.items() if (found := numbers_of(value))},
    }


class Agent:
    def __init__(self) -> None:
        # The user's code gets neither pipe. What it prints goes to standard error.
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._file = self._root = Path()
        self._function: Any = None
        self._owned: dict[str, bool] = {}
        self._deadline, self._sending = math.inf, threading.RLock()

    def serve(self) -> None:
        threading.Thread(target=self._watch, args=(os.getppid(),), daemon=True).start()
        with contextlib.suppress(OSError):
            for line in self._requests:
                for request in _REQUESTS.decode(line.decode()):
                    self._send(self._answer(request))
        end_everything()

    def _answer(self, request: Message) -> Message:
        reply: Message = {}
        self._deadline = time.monotonic() + request["seconds"]
        _alarm(request["seconds"] + _LAST_RESORT_SECONDS)
        try:
            getattr(self, request["do"])(request, reply)
        except BaseException as error:
            reply["failure"] = self._failure(error)
        _alarm(0)
        return reply

    def _send(self, reply: Message) -> None:
        text = _REPLIES.encode(reply)
        with self._sending:
            self._deadline = self._deadline if "wants" in reply else math.inf
            self._replies.write(text.encode(errors="replace") + b"\n")
            self._replies.flush()

    def _watch(self, host: int) -> None:
        while os.getppid() == host:
            time.sleep(_LOOK_SECONDS)
            with self._sending:
                if time.monotonic() > self._deadline:
                    frame = sys._current_frames()[threading.main_thread().ident or 0]
                    self._send({"failure": {"kind": "hung", "at": self._own_line(frame)}})
                    break
        end_everything()

    # The requests

    def load(self, request: Message, reply: Message) -> None:
        self._file = Path(request["file"])
        self._root = self._file.parent
        while (self._root / "__init__.py").is_file() and self._root != self._root.parent:
            self._root = self._root.parent
        module = sys.modules[_MODULE] = ModuleType(_MODULE)
        module.__file__ = str(self._file)
        module.__package__ = ".".join(self._file.parent.relative_to(self._root).parts)
        self._start_as_their_script()
        try:
            exec(compile(request["source"], self._file, "exec"), vars(module))
        finally:
            modules = (each for each in list(sys.modules.values()) if type(each) is ModuleType)
            files = (vars(module).get("__file__") for module in modules)
            reply["files"] = [file for file in files if isinstance(file, str) and self._owns(file)]
        functions = {name: value for name, value in vars(module).items() if callable(value)}
        self._function = functions.get(request["name"])
        if self._function is None:
            reply["failure"] = {"kind": "missing", "names": list(functions)}
        elif inspect.iscoroutinefunction(self._function):
            reply["failure"] = {"kind": "async"}
        else:
            try:
                inspect.signature(self._function).bind(*request["takes"])
            except TypeError as error:
                reply["failure"] = {"kind": "signature", "message": str(error)}
            except ValueError:
                pass  # Compiled code may not tell what it takes.

    def move(self, request: Message, reply: Message) -> None:
        solids = list(map(GivenSolid, request["solids"]))
        for index, one_way, corners in request["shapes"]:
            solid = solids[int(index)]
            solid.one_way, solid.corners = one_way, corners and [(x, y) for x, y in corners]
        arguments = tuple(request["box"]), tuple(request["step"]), solids
        self._call(arguments, reply, request["is_watched"], _MOST_LINES)

    def normal(self, request: Message, reply: Message) -> None:
        reads = reply["reads"] = []
        lines = reply["lines"] = []
        patches: list[Message] = []

        def is_solid(column: int, row: int) -> bool:
            if column != int(column) or row != int(row):
                raise TypeError(f"is_solid takes whole numbers, not ({column}, {row})")
            if len(reads) >= _MOST_READS:
                raise TooManyReads(f"{_MOST_READS:,}")
            column, row = int(column), int(row)
            reads.append((column, row))
            if request["is_watched"]:
                lines.append(self._own_line(sys._getframe()))
            return self._pixel(column, row, patches)

        arguments = is_solid, *request["point"], request["previous"]
        self._call(arguments, reply, request["is_watched"], 0)

    def _pixel(self, column: int, row: int, patches: list[Message]) -> bool:
        for patch in reversed(patches):
            x, y, side = column - patch["left"], row - patch["top"], patch["side"]
            if 0 <= x < side and 0 <= y < side:
                return bool(patch["pixels"][y * side + x] == "1")
        self._send({"wants": [column, row]})
        patches.append(json.loads(self._requests.readline()))
        return self._pixel(column, row, patches[-1:])

    # Their code

    def _start_as_their_script(self) -> None:
        """A neighbour hides a module of its name, even one that we have imported for ourselves."""
        folders = list(dict.fromkeys((self._root, self._file.parent)))
        sys.path[:0], sys.argv[:] = map(str, folders), [str(self._file)]
        for name, module in list(sys.modules.items()):
            top = name.partition(".")[0]
            ways = (
                folder / way for folder in folders for way in (f"{top}.py", f"{top}/__init__.py")
            )
            is_a_file = getattr(getattr(module, "__spec__", None), "has_location", False)
            if is_a_file and any(map(Path.is_file, ways)):
                del sys.modules[name]

    def _owns(self, file: str) -> bool:
        """A library is not the user's own, even in a virtual environment inside their folder."""
        if file not in self._owned:
            path = Path(file)
            is_library = {"site-packages", "dist-packages"} & set(path.parts) or (
                file == __file__ or path.is_relative_to(Path(os.__file__).parent)
            )
            is_inside = path.is_relative_to(self._root) and not is_library
            self._owned[file] = path == self._file or is_inside
        return self._owned[file]

    def _own_line(self, frame: FrameType | None) -> Message | None:
        while frame and not self._owns(frame.f_code.co_filename):
            frame = frame.f_back
        return frame and line_of(frame)

    def _call(self, arguments: Any, reply: Message, is_watched: bool, most_lines: int) -> None:
        calls: dict[FrameType, int] = {}
        lines = reply.setdefault("lines", []) if is_watched else []

        def follow(frame: FrameType, event: str, _: object) -> Any:
            if event == "line" and len(lines) < most_lines:
                lines.append(line_of(frame) | {"call": calls[frame]})
            return follow if len(lines) < most_lines else sys.settrace(None)

        def enter(frame: FrameType, *_: object) -> Callable[..., Any] | None:
            if not self._owns(frame.f_code.co_filename):
                return None
            calls.setdefault(frame, len(calls))
            return follow

        sys.settrace(enter if is_watched else None)
        try:
            value = self._function(*arguments)
        finally:
            sys.settrace(None)
        if calls:
            reply["last"] = line_of(next(iter(calls)))
        is_pair = type(value) is tuple and list(map(type, value)) == [float, float]
        if is_pair and math.isfinite(value[0] + value[1]):
            reply["value"] = value
        else:
            reply["shown"], reply["value"] = _BRIEF.repr(value), plain(value)

    def _failure(self, error: BaseException) -> Message:
        stack = list(traceback.walk_tb(error.__traceback__))
        own = [place for place in stack if self._owns(place[0].f_code.co_filename)]
        kinds: dict[type, str] = {SystemExit: "exited", TooManyReads: "greedy"}
        return {
            "kind": kinds.get(type(error), "raised"),
            "error": type(error).__name__,
            # The message may go into a saved find, which is no place for their folders' names.
            "message": str(error).replace(f"{self._root}{os.sep}", "")[:500],
            "at": line_of(*own[-1]) if own else None,
        }


def _alarm(seconds: float) -> None:
    """It ends even a call into C that lets no other thread run, should the host be gone."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)


def end_everything() -> None:
    """With all that the user's code has started. The host gave us a process group of our own."""
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


if __name__ == "__main__":
    Agent().serve()
