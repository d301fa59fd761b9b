"""The user's own function as a method."""

import math
import numbers
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from visualizer.core.conventions import CONVENTIONS, Convention
from visualizer.core.geometry import Vec
from visualizer.core.listing import Listing
from visualizer.normals.circle import aim
from visualizer.normals.methods import CUSTOM, METHODS, Answers, Method
from visualizer.normals.search import Estimate, Search
from visualizer.normals.steps import Read
from visualizer.usercode.loading import UserFunction, load_function
from visualizer.usercode.running import Stop

USUAL_NAME = "surface_normal"
_MOST_TESTS = 20_000


_LISTING = Listing.parse("""
    take a point                      | begin
    previous = last normal, or guess  | aim
    call your function:
      it calls is_solid(column, row)  | read
    normal = what it returns          | normal
    out = in - 2 (in · normal) normal | reflect
""")


def use_function(spec: str, convention: str = "gamemaker") -> Path:
    """Load FILE.py:FUNCTION as the method `custom`, and return its file."""
    own = load_function(spec, USUAL_NAME)
    answers = Answers(CONVENTIONS[convention])
    METHODS[CUSTOM] = Method(
        f"Your {own.name} in {own.project.file.name}. The radius is used only to draw and to "
        "judge it.",
        partial(_estimate, own, answers),
        ("radius", "previous"),
        _LISTING,
        answers=answers,
    )
    return own.project.file


def _estimate(own: UserFunction, answers: Answers, search: Search) -> Estimate:
    def is_solid(column: int, row: int) -> bool:
        if column != int(column) or row != int(row):
            raise TypeError(f"is_solid takes whole numbers, not ({column}, {row})")
        if search.tests >= _MOST_TESTS:
            raise Stop(f"was stopped after {_MOST_TESTS:,} tests")
        source = own.project.here() if search.is_watched else None
        return search.test(Read((int(column), int(row)), source=source))

    convention = answers.convention
    call = partial(own.function, is_solid, *search.point, convention.angle(aim(search)))
    answer, failure, last_line = own.project.call(call, search.is_watched)
    if _is_number(answer):
        answers.largest = max(answers.largest, abs(float(answer)))
    if not failure and answer is not None:
        if (degrees := _degrees_of(answer, convention)) is not None:
            return Estimate(degrees, source=last_line)
        failure = f"returned {repr(answer)[:60]}, not an angle, a vector or None"
    if failure:
        return Estimate(None, None, None, "broken", f"Your function {failure}.", last_line)
    return Estimate(None, message="Your function returned None.", source=last_line)


def _degrees_of(answer: Any, convention: Convention) -> float | None:
    if _is_number(answer):
        return convention.to_degrees(float(answer))
    with suppress(TypeError, ValueError):
        x, y = answer
        if _is_number(x) and _is_number(y) and (x or y):
            return convention.vector(Vec(float(x), float(y))).degrees
    return None


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value)
