"""The user's own function as a method. Only a flag or a choice in the window ever loads one."""

import contextlib
import math
import numbers
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from visualizer.core.errors import InputError, blame, suggest
from visualizer.core.files import read_text
from visualizer.core.geometry import wrap
from visualizer.core.listing import Listing
from visualizer.normals.circle import aim
from visualizer.normals.methods import CUSTOM, METHODS, Method
from visualizer.normals.search import Estimate, Search
from visualizer.normals.steps import Read

USUAL_NAME = "surface_normal"
_MOST_TESTS = 20_000
_MOST_LINES = 1_000_000
_MODULE = "collision_visualizer_user_code"
_LISTING = Listing.parse("""
    take a point                      | begin
    previous = last normal, or guess  | aim
    call your function:
      it calls is_solid(column, row)  | read
    normal = what it returns          | normal
    out = in - 2 (in · normal) normal | reflect
""")


class _EndlessError(BaseException):
    """Not an Exception, so that the user's own `except Exception` lets it by."""


def names_a_function(text: str) -> bool:
    return ".py:" in text.lower() or text.lower().endswith(".py")


def use_function(spec: str) -> Path:
    """Load FILE.py:FUNCTION as the method `custom`, and return its file."""
    file, _, name = (spec, "", "") if spec.lower().endswith(".py") else spec.rpartition(":")
    path, name = Path(file).absolute(), name or USUAL_NAME
    with blame(file):
        source = read_text(path)
        module = sys.modules[_MODULE] = ModuleType(_MODULE)
        module.__file__ = str(path)
        # Compiled by hand: an import could take stale bytecode after two saves in one second.
        _, failure = _guarded(path, lambda: exec(compile(source, path, "exec"), vars(module)))
        if failure:
            raise InputError(f"it {failure}")
        functions = {key: value for key, value in vars(module).items() if callable(value)}
        if name not in functions:
            raise InputError(f"there is no function '{name}'. {suggest(name, functions)}")
    function = functions[name]
    METHODS[CUSTOM] = Method(
        f"Your {name} in {path.name}. The radius is used only to draw and to judge it.",
        lambda search: _estimate(search, path, function),
        ("radius", "previous"),
        _LISTING,
    )
    return path


def _estimate(search: Search, path: Path, function: Callable[..., Any]) -> Estimate:
    def is_solid(column: int, row: int) -> bool:
        if column != int(column) or row != int(row):
            raise TypeError(f"is_solid takes whole numbers, not ({column}, {row})")
        if search.tests >= _MOST_TESTS:
            raise _EndlessError(f"was stopped after {_MOST_TESTS:,} tests")
        pixel = int(column), int(row)
        return search.test(Read(pixel))

    previous_deg = aim(search)
    answer, failure = _guarded(path, lambda: function(is_solid, *search.point, previous_deg))
    if not failure and answer is not None:
        if (
            isinstance(answer, numbers.Real)
            and not isinstance(answer, bool)
            and math.isfinite(answer)
        ):
            return Estimate(wrap(float(answer)))
        failure = f"returned {repr(answer)[:60]}, not an angle in degrees or None"
    if failure:
        return Estimate(None, trouble="broken", message=f"Your function {failure}.")
    return Estimate(None, message="Your function returned None.")


def _guarded(path: Path, call: Callable[[], Any]) -> tuple[Any, str]:
    """The result of the user's code, or what went wrong in it."""
    lines, file = 0, str(path)

    def watch(frame: FrameType, event: str, _: object) -> Any:
        nonlocal lines
        lines += 1
        if lines > _MOST_LINES:
            raise _EndlessError(
                f"was stopped after {_MOST_LINES:,} lines, at line {frame.f_lineno}"
            )
        return watch

    def watch_own_calls(frame: FrameType, event: str, argument: object) -> Any:
        return watch if frame.f_code.co_filename == file else None

    before = sys.gettrace()
    sys.settrace(watch_own_calls)
    try:
        # Standard output is for results.
        with contextlib.redirect_stdout(sys.stderr):
            return call(), ""
    except _EndlessError as stop:
        return None, str(stop)
    except (Exception, SystemExit) as error:
        own = [
            entry.lineno
            for entry in traceback.extract_tb(error.__traceback__)
            if entry.filename == file
        ]
        return None, f"raised {type(error).__name__}{f' at line {own[-1]}' if own else ''}: {error}"
    finally:
        sys.settrace(before)
