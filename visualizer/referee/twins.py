"""Telling a line of the user's from others with the same code, in a way that edits do not upset."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

_COMMENT_MARKS = {".lua": "--", **dict.fromkeys((".js", ".mjs", ".cjs", ".cs"), "//")}
_AXIS_PAIRS = ("x y", "left top", "right bottom", "w h", "width height", "[0] [1]")
_OTHER_AXIS = {a: b for pair in _AXIS_PAIRS for a, b in (pair.split(), pair.split()[::-1])}
_AXIS_WORD = re.compile(r"(?i:[xy]|left|top|right|bottom|width|height|\b[wh])\b|\[[01]\]")
_DEFINITION = re.compile(
    r"\b(?:def|class|function)\s+([\w.:]+)|([\w.]+)\s*[=:]\s*(?:function\b|\(.*\)\s*=>)"
    r"|^\s*(?!(?:if|for|while|switch|catch)\b)(\w+)\s*\(.*\)\s*\{"
)


class Twins(NamedTuple):
    above: int = 0
    """How many lines above it have the same code."""
    function: str = ""
    """That it is in, with any class. It is empty unless another line has the same code."""
    above_in_function: int = 0


def bare_code(file: str, text: str) -> str:
    """Without its comment, or what a formatter may change: its spaces, and its kind of quotes."""
    mark = _COMMENT_MARKS.get(PurePath(file).suffix.lower(), "#")
    comment = rf"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|{mark}.*"""
    code = re.sub(comment, r"\1", text) if mark in text else text
    return "".join(code.replace("'", '"').split())


def twins_of(file: str, lines: Sequence[str], number: int) -> Twins:
    code = bare_code(file, "".join(lines[number - 1 : number]))
    alike = [
        at
        for at, line in enumerate(lines, 1)
        if code and code[0] in line[:80].replace("'", '"') and bare_code(file, line) == code
    ]
    if len(alike) < 2:
        return Twins()
    function, above = _function_round(file, lines, number), [at for at in alike if at < number]
    in_function = sum(_function_round(file, lines, at) == function for at in above)
    return Twins(len(above), function, in_function)


def headers_of(file: str, lines: Sequence[str], number: int) -> Iterator[int]:
    """Of the blocks that a line is in, from the innermost. Indentation serves for each language."""
    depth = _indent("".join(lines[number - 1 : number]))
    for at, line in reversed([*enumerate(lines[: number - 1], 1)]):
        if _indent(line) < depth and bare_code(file, line)[:1] not in ("", ")"):
            depth = _indent(line)
            yield at


def _function_round(file: str, lines: Sequence[str], number: int) -> str:
    found = (_DEFINITION.search(lines[at - 1]) for at in headers_of(file, lines, number))
    names = [name for each in found if each for name in each.groups() if name]
    return ".".join(reversed(names)) or "(top level)"


def mirror_of(file: str, lines: Sequence[str], number: int) -> int | None:
    """The nearest line that is the same but for its axis, by the usual words for the two."""

    def swapped(found: re.Match[str]) -> str:
        other = _OTHER_AXIS[found[0].lower()]
        return other.title() if found[0][0].isupper() else other

    own = "".join(lines[number - 1 : number])
    code = bare_code(file, _AXIS_WORD.sub(swapped, own))
    alike = (
        at
        for at, line in enumerate(lines, 1)
        if _indent(line) == _indent(own) and bare_code(file, line) == code != bare_code(file, own)
    )
    return min(alike, key=lambda at: abs(at - number), default=None)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
