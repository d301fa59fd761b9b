"""Where the user's code has got to: a line, and the variables that it can see."""

import re
import reprlib
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from msgspec import Struct

from visualizer.core.text import number


class _Brief(reprlib.Repr):
    def repr_instance(self, value: object, level: int) -> str:
        """Without the zeros that pygame.FRect pads its numbers with."""
        text = re.sub(r"(\.\d*[1-9])0+\b|\.0+\b", r"\1", _WHOLE.repr_instance(value, level))
        return text if len(text) <= self.maxstring else f"{text[: self.maxstring - 3]}..."


_WHOLE, _BRIEF = reprlib.Repr(), _Brief()
_WHOLE.maxother = 200
_BRIEF.maxlist = _BRIEF.maxtuple = _BRIEF.maxdict = _BRIEF.maxset = 4
_BRIEF.maxstring = 48


class SourceLine(Struct, frozen=True):
    file: str
    lines: tuple[str, ...]
    """All of the file, as it was when it was loaded."""
    number: int
    function: str
    variables: tuple[tuple[str, str], ...]
    """Each with its value in brief. The values themselves may change later."""

    @property
    def text(self) -> str:
        return self.lines[self.number - 1].strip() if 0 < self.number <= len(self.lines) else ""


def scope_of(frame: FrameType) -> tuple[str, dict[str, Any]]:
    """A comprehension or a lambda is shown as part of the function that runs it."""
    outer, values = frame, dict(frame.f_locals)
    while outer.f_code.co_name.startswith("<") and (caller := outer.f_back):
        if caller.f_code.co_filename != frame.f_code.co_filename:
            break
        outer, values = caller, {**caller.f_locals, **values}
    return outer.f_code.co_name, values


def source_line(frame: FrameType, lines: tuple[str, ...]) -> SourceLine:
    function, values = scope_of(frame)
    variables = tuple(
        (name, number(value, 4) if type(value) is float else _BRIEF.repr(value))
        for name, value in values.items()
        if name.isidentifier() and not callable(value) and not isinstance(value, ModuleType)
    )
    file = Path(frame.f_code.co_filename).name
    return SourceLine(file, lines, frame.f_lineno, function, variables)
