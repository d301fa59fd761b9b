"""Finding a slip of the pen by mending it: one small edit after another, until no fault is left.

A wrong sign or size in a test shows far from its line, where no value leads back to it.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec.structs import replace as change

from visualizer.core.text import Phrase, phrase
from visualizer.hunts.function.finds import FunctionFind
from visualizer.referee.line_blame import cause_at
from visualizer.referee.twins import headers_of
from visualizer.usercode.function import Function

_MOST_EDITS = 600
_ALIKE = (
    *("+ -", "+= -=", "< <=", "> >=", "< >", "<= >=", "and or", "&& ||", "min max"),
    *("x y", "dx dy", "w h", "width height"),
    *("left right", "top bottom", "left top", "right bottom"),
    *("[0] [1]", "[2] [3]", "[1] [2]", "[3] [4]"),
)
# Text in quotes is one token, for which there is no other.
_TOKEN = re.compile(r"""".*?"|'.*?'|[-+<>]=?|&&|\|\||\[\d\]|[A-Za-z_]\w*""")
_JUMP = re.compile(r"\s*(?:return|break|continue)\b")
_NEIGHBOURS = re.compile(r"(?=\b([A-Za-z_]\w*), *([A-Za-z_]\w*)\b[\w ,]*[\]}]? *(?:=(?!=)|in\b))")


class SmallEdit(NamedTuple):
    line: int
    what: Phrase
    text: str
    """Of the whole line, afterwards."""

    def made_in(self, lines: Sequence[str]) -> tuple[str, ...]:
        return *lines[: self.line - 1], self.text, *lines[self.line :]


def edits_of(lines: Sequence[str], numbers: Sequence[int]) -> list[SmallEdit]:
    """Of those lines, in that order. Names that are unpacked side by side may be mixed up too."""
    alike = defaultdict[str, dict[str, None]](dict)
    for one, other in (*map(str.split, _ALIKE), *_NEIGHBOURS.findall("\n".join(lines))):
        alike[one][other] = alike[other][one] = None

    def edits() -> Iterator[SmallEdit]:
        for number in numbers:
            text = lines[number - 1]
            for token in _TOKEN.finditer(text):
                for other in alike.get(token[0], ()):
                    edited = text[: token.start()] + other + text[token.end() :]
                    what = phrase("`{now}` for `{was}`", now=other, was=token[0])
                    yield SmallEdit(number, what, edited)
            # In Python, a line may be one block too deep.
            for header in itertools.islice(headers_of(".py", lines, number), 1):
                indent = lines[header - 1].removesuffix(lines[header - 1].lstrip())
                after = next(filter(str.strip, lines[number:]), "")
                # A jump would cut off the line after it.
                if not (_JUMP.match(text) and indent and after.startswith(indent)):
                    yield SmallEdit(number, phrase("one indent less"), indent + text.lstrip())

    return list(itertools.islice(edits(), _MOST_EDITS))


def mended_by(edit: SmallEdit, find: FunctionFind, function: Function) -> FunctionFind:
    """It stays known by its old origin, as the user's file of accepted causes has that."""
    cause = find.fault.cause
    own = cause_at("move", str(function.file), edit.line, function, "slips")
    words = "{why}. With {edit} in line {line}, we find no serious fault"
    why = phrase(words, why=cause.own_why, edit=edit.what, line=edit.line)
    cause = change(cause, why=why, root=own, mistake="", mirror=None)
    if (cause.file, cause.line) == (own.file, own.line):
        cause = change(cause, root=None, deed=own.deed)
    cure = f"Write `{edit.text.strip()}`, with {edit.what}."
    return replace(find, fault=change(find.fault, cause=cause), cure=cure)
