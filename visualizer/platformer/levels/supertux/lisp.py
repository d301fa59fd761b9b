"""The S-expressions that SuperTux saves."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.files import PathLike, read_text
from visualizer.core.limits import Range
from visualizer.core.text import parse_number

# A whole run of bare words is one token, which makes a tilemap's ids quick to read.
_TOKEN = re.compile(r';[^\n]*+|"(?:[^"\\]++|\\.)*+"|[()"]|[^()";]++', re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


@dataclass(slots=True)
class SExpression:
    """A list such as `(name word word (inner ...))`."""

    name: str = ""
    words: list[str] = field(default_factory=list)
    entries: list[SExpression] = field(default_factory=list)

    def each(self, name: str) -> Iterator[SExpression]:
        return (entry for entry in self.entries if entry.name == name)

    def first(self, name: str) -> SExpression | None:
        return next(self.each(name), None)

    def text(self, name: str, default: str = "") -> str:
        entry = self.first(name)
        words = entry and (entry.first("_") or entry).words
        return words[0] if words else default

    def flag(self, name: str, default: bool = False) -> bool:
        word = self.text(name).lower()
        if word not in ("", "#t", "#f"):
            raise InputError(f"{name} must be #t or #f, not '{word}'")
        return word == "#t" if word else default

    def number(self, name: str, default: float = 0, allowed: Range = limits.COORDINATE) -> float:
        word = self.text(name)
        return allowed.check(name, parse_number(word)) if word else default

    def integers(self, name: str) -> list[int]:
        entry = self.first(name)
        try:
            return list(map(int, entry.words)) if entry else []
        except ValueError:
            raise InputError(f"{name} must hold only whole numbers") from None


def read_lisp(path: PathLike, root: str) -> SExpression:
    found = parse_lisp(read_text(path)).entries
    if not found or found[0].name != root:
        raise InputError(f"this is not a SuperTux file that begins with ({root}")
    return found[0]


def parse_lisp(text: str) -> SExpression:
    stack = [SExpression("file")]
    for token in _TOKEN.finditer(text):
        word, entry, trouble = token[0], stack[-1], ""
        if word == "(":
            stack.append(SExpression())
            entry.entries.append(stack[-1])
            if len(stack) > limits.NESTING:
                trouble = f"brackets are nested deeper than the limit of {limits.NESTING}"
        elif word == ")":
            stack.pop()
            trouble = "" if stack else "a closing bracket has no opening one"
        elif word == '"':
            trouble = "a quotation is never closed; the file may be cut off"
        elif word[0] == '"':
            entry.words.append(_ESCAPE.sub(r"\1", word[1:-1]))
        elif word[0] != ";" and (words := word.split()):
            entry.name = entry.name or words.pop(0).lower()
            entry.words += words
        if trouble:
            line = text.count("\n", 0, token.start()) + 1
            raise InputError(f"line {line}: {trouble}")
    if len(stack) > 1:
        raise InputError(f"the file is cut off: ({stack[-1].name} is never closed")
    return stack[0]
