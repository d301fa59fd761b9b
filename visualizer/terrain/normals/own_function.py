"""The user's own function as a method."""

import itertools
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from visualizer.core import limits
from visualizer.core.conventions import CONVENTIONS, Convention
from visualizer.core.geometry import Vec
from visualizer.core.text import Listing
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.normals.detectors import aim
from visualizer.terrain.normals.methods import CUSTOM, METHODS, Method, OwnAngles
from visualizer.terrain.normals.steps import Estimate, Read, Search
from visualizer.usercode.function import Contract, Function, load_function, process_of
from visualizer.usercode.protocol import CallNormal, Patch, bad_answer

_CONTRACT = Contract(
    "surface_normal", ("is_solid", "x", "y", "previous_deg"), is_for_python_only=True
)
_PATCH_SIDE = 48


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
    own = load_function(spec, _CONTRACT)
    answers = OwnAngles(CONVENTIONS[convention])
    METHODS[CUSTOM] = Method(
        f"Your {own.name} in {own.file.name}. The radius is used only to draw and to judge it.",
        partial(_estimate, own, answers),
        ("radius", "previous"),
        _LISTING,
        answers=answers,
    )
    return own.file


def _estimate(own: Function, answers: OwnAngles, search: Search) -> Estimate:
    convention = answers.convention
    previous = convention.angle(aim(search))
    call = CallNormal(search.point, previous, search.is_watched, seconds=limits.CALL_SECONDS)
    (reply,) = process_of(own).ask([call], partial(_patch_round, search.mask))
    for pixel, line in itertools.zip_longest(reply.reads, reply.lines):
        search.test(Read(pixel, source=own.source_of(line) if line else None))
    answer, last = reply.value, own.source_of(reply.last) if reply.last else None
    if _is_number(answer):
        answers.largest = max(answers.largest, abs(answer))
    if (degrees := _degrees_of(answer, convention)) is not None:
        return Estimate(degrees, source=last)
    if answer is None and not reply.failure:
        return Estimate(None, message="Your function returned None.", source=last)
    failure = own.failure_in(reply) or bad_answer(reply, "not an angle, a vector or None", last)
    return Estimate(None, None, None, "broken", f"Your function {failure}.", failure.source)


def _patch_round(mask: Mask, column: int, row: int) -> Patch:
    left, top = column - _PATCH_SIDE // 2, row - _PATCH_SIDE // 2
    # Further out than this, every patch is the same, and numpy's integers would overflow.
    x, y = (int(limits.COORDINATE.clamp(at)) for at in (left, top))
    digits = mask.region((x, y, x + _PATCH_SIDE, y + _PATCH_SIDE)).view(np.uint8) + ord("0")
    return Patch(left, top, _PATCH_SIDE, digits.tobytes().decode())


def _degrees_of(answer: Any, convention: Convention) -> float | None:
    if _is_number(answer):
        return convention.to_degrees(float(answer))
    with suppress(TypeError, ValueError):
        x, y = answer
        if _is_number(x) and _is_number(y) and (x or y):
            return convention.vector(Vec(float(x), float(y))).degrees
    return None


def _is_number(value: object) -> bool:
    return type(value) in (float, int)
