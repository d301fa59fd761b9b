"""Telling a line of the user's from others with the same code, in a way that edits do not upset."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

_COMMENT_MARKS = {".lua": "--", **dict.fromkeys((".js", ".mjs", ".cjs", ".cs"), "//")}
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


def _function_round(file: str, lines: Sequence[str], number: int) -> str:
    """By indentation, which serves for each language."""
    names, depth = list[str](), _indent(lines[number - 1])
    for line in reversed(lines[: number - 1]):
        if _indent(line) < depth and bare_code(file, line)[:1] not in ("", ")"):
            depth = _indent(line)
            names += filter(None, found.groups()) if (found := _DEFINITION.search(line)) else ()
    return ".".join(reversed(names)) or "(top level)"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
