"""The user's values, as plain data."""

import contextlib
import itertools
import math
import re
import reprlib
from collections.abc import Callable, Mapping
from types import FrameType, ModuleType
from typing import Any

Message = dict[str, Any]
SPELLINGS = (
    ("x", "y", "w", "h"),
    ("x", "y", "width", "height"),
    ("left", "top", "width", "height"),
    ("left", "top", "w", "h"),
    ("l", "t", "w", "h"),
    ("X", "Y", "W", "H"),
)
_MOST_FIELDS, _MOST_VARIABLES = 40, 60
_PLACES = ("Rect", "FRect", "Vector2", "list", "tuple")


class _Brief(reprlib.Repr):
    original: Callable[[str], str] = str
    """Turns the paths of a private copy into the user's own."""

    def repr1(self, x: Any, level: int) -> str:
        """A number that is being followed is shown like any other."""
        x = self.original(x) if type(x) is str else x
        return super().repr1(float(x) if isinstance(x, float) else x, level)

    def repr_float(self, value: float, level: int) -> str:
        return repr(round(value, 4) + 0.0).removesuffix(".0")

    def repr_instance(self, value: object, level: int) -> str:
        """Without the zeros that pygame.FRect pads its numbers with."""
        text = re.sub(r"(\.\d*[1-9])0+\b|\.0+\b", r"\1", _WHOLE.repr_instance(value, level))
        text = self.original(text)
        return text if len(text) <= self.maxstring else f"{text[: self.maxstring - 3]}..."


_WHOLE, BRIEF = reprlib.Repr(), _Brief()
_WHOLE.maxother = 200
BRIEF.maxlist = BRIEF.maxtuple = BRIEF.maxdict = BRIEF.maxset = 4
BRIEF.maxstring = 48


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
        spelled = ([read(value, name, None) for name in names] for names in SPELLINGS)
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
    return BRIEF.repr(value)


def scope_of(frame: FrameType) -> tuple[str, dict[str, Any]]:
    """A comprehension or a lambda is shown as part of the function that runs it."""
    outer, values = frame, dict(frame.f_locals)
    while outer.f_code.co_name.startswith("<") and (caller := outer.f_back):
        if caller.f_code.co_filename != frame.f_code.co_filename:
            break
        outer, values = caller, {**caller.f_locals, **values}
    named = ((name, to) for name, to in values.items() if name.isidentifier() and name[:2] != "__")
    data = {name: to for name, to in named if not (callable(to) or isinstance(to, ModuleType))}
    return outer.f_code.co_name, data


def _unfolded(values: dict[str, Any]) -> dict[str, Any]:
    """In place of `self`, its rectangles, vectors and numbers; and of a sprite, its rectangles."""
    shown: dict[str, Any] = {}
    for name, value in sorted(values.items(), key=lambda named: named[0] == "self"):
        kinds = (*_PLACES, "int", "float", "bool") if name == "self" else _PLACES[:2]
        fields = itertools.islice(getattr(value, "__dict__", {}).items(), _MOST_FIELDS)
        own = {
            f"{name}.{field.removeprefix('_Sprite__')}": part
            for field, part in fields
            if any(kind.__name__ in kinds for kind in type(part).__mro__)
        }
        shown |= own or {name: value}
    return shown


def line_of(frame: FrameType, number: int | None = None) -> Message:
    """With only the last of its variables, as a script has a great many."""
    function, values = scope_of(frame)
    values = dict(list(values.items())[-_MOST_VARIABLES:])
    return {
        "file": frame.f_code.co_filename,
        "number": number or frame.f_lineno or 0,
        "function": function,
        "variables": {name: BRIEF.repr(value) for name, value in _unfolded(values).items()},
        "numbers": {name: found for name, value in values.items() if (found := numbers_of(value))},
    }
