"""Finding the rectangles among the user's variables, however they keep them."""

import numbers
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from visualizer.core import limits
from visualizer.core.geometry import ZERO, Box, Vec

_SPELLINGS = (
    ("x", "y", "w", "h"),
    ("x", "y", "width", "height"),
    ("left", "top", "width", "height"),
    ("left", "top", "w", "h"),
    ("l", "t", "w", "h"),
    ("X", "Y", "W", "H"),
)
_EDGES = (("left", "top", "right", "bottom"), ("l", "t", "r", "b"), ("x0", "y0", "x1", "y1"))
_MOTION = re.compile(r"^(d|v|vel|speed|step|delta|move|overlap|push|enter|leave)_?[xX]$")


def rectangles_in(values: Mapping[str, Any], size: Vec) -> dict[str, Box]:
    """By name. A lone pair such as `new_x` and `new_y` is taken for a box of this size."""
    found = {name: box for name, value in values.items() if (box := _as_box(value))}
    known = {name: float(value) for name, value in values.items() if is_real(value)}
    for name in known:
        if named := _scattered(name, known, size):
            found[named[0]] = named[1]
    return found


def is_real(value: object) -> bool:
    if not isinstance(value, numbers.Real) or isinstance(value, bool):
        return False
    return bool(limits.COORDINATE.low <= value <= limits.COORDINATE.high)  # type: ignore[operator]


def numbers_in(value: Any) -> tuple[float, ...]:
    """Of a number, a pair or a rectangle: those that could be a position."""
    if is_real(value):
        return (float(value),)
    if box := _as_box(value):
        return box.origin
    with suppress(Exception):  # The user's own __len__ or __getitem__ may raise anything.
        if not isinstance(value, Mapping) and len(value) == 2 and is_real(value[0]):
            return float(value[0]), float(value[1])
    return ()


def _as_box(value: Any) -> Box | None:
    parts: Sequence[Any] = ()
    with suppress(Exception):  # As may a property.
        if isinstance(value, tuple | list):
            parts = value
        elif not isinstance(value, numbers.Real | str):
            read: Any = dict.get if isinstance(value, dict) else getattr
            spelled = ([read(value, name, None) for name in names] for names in _SPELLINGS)
            parts = next(each for each in spelled if None not in each)
    is_box = len(parts) == 4 and all(map(is_real, parts)) and min(parts[2:]) > 0
    return Box(*map(float, parts)) if is_box else None


def _scattered(name: str, known: dict[str, float], size: Vec) -> tuple[str, Box] | None:
    """Numbers in variables of their own, whose names differ in one word: `sx, sy, sw, sh`."""
    pairs = []
    for words in (*_SPELLINGS, *_EDGES):
        if name.endswith(words[0]) and not _MOTION.match(name):
            names = [name.removesuffix(words[0]) + word for word in words]
            if all(each in known for each in names):
                left, top, across, down = (known[each] for each in names)
                far = Vec(across, down) - (Vec(left, top) if words in _EDGES else ZERO)
                return ", ".join(names[:2]), Box(left, top, *far)
            pairs += [names[:2]] if names[1] in known else []
    if not pairs:
        return None
    return ", ".join(pairs[0]), Box(known[pairs[0][0]], known[pairs[0][1]], *size)
