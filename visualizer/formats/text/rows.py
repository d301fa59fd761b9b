"""The rows of a text level, without the code or the spreadsheet's marks round them."""

import re
from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.errors import InputError

_LISTED_NUMBERS = re.compile(r"[\[{(]([-\d\s,]++)[\]})]")
_QUOTED = re.compile(r""""([^"\n]{2,})"|'([^'\n]{2,})'""")
_PROGRAM = re.compile(
    r"\s*+(?:[\w .:<>\[\]]++=\s*+)?(?=[\[{(]\s*+(?:(?:#|//|--).*\n\s*+)*[\[{(\"'])"
)
_WRAPPED = re.compile(r""" *+(?:"[^"]*"|'[^']*')[ ,]*""")
_COMMENT = re.compile(r"(?:#|//|--).*")
_ONLY_PUNCTUATION = re.compile(r"[\s\[\]{}(),;]*")


class Row(NamedTuple):
    line: int
    text: str


def rows_of(text: str) -> list[Row]:
    if (lines := text.rstrip().count("\n") + 1) > limits.TEXT_LEVEL_ROWS:
        raise InputError(f"it has {lines:,} lines, over the limit of {limits.TEXT_LEVEL_ROWS:,}")
    if re.match(r'\s*(\{\s*"\w+"\s*:|<\?xml)', text):
        raise InputError(
            "this is JSON or XML, not rows of tiles. Name a trace .jsonl, and a map .json or .tmx"
        )
    if listed := _listed_rows(text):
        return listed
    rows = [Row(line, own) for line, own in enumerate(text.rstrip().split("\n"), 1)]
    # Python's csv module, on Windows, writes an empty line after each row.
    if rows[2:] and not any(row.text for row in rows[1::2]) and all(row.text for row in rows[::2]):
        rows = rows[::2]
    if all(_WRAPPED.fullmatch(row.text) for row in rows if row.text.strip()):
        return [Row(line, own.strip(" ,")[1:-1]) for line, own in rows if own.strip()]
    return rows


def _listed_rows(text: str) -> list[Row]:
    """Those of a list that was pasted from a program: `[1, 0, 1],` or `"#.#",` each."""
    if not (head := _PROGRAM.match(text)):
        return []
    for pattern in (_QUOTED, _LISTED_NUMBERS):
        rest, amount = pattern.subn("", text[head.end() :])
        if amount and _ONLY_PUNCTUATION.fullmatch(_COMMENT.sub("", rest)):
            if amount > limits.TEXT_LEVEL_ROWS:
                raise InputError(f"it has more rows than the limit of {limits.TEXT_LEVEL_ROWS:,}")
            rows, line, place = [], 1, 0
            for found in pattern.finditer(text, head.end()):
                line, place = line + text.count("\n", place, found.start()), found.start()
                rows.append(Row(line, found[found.lastindex or 0].replace("\n", " ")))
            return rows
    raise InputError(
        "this looks like a program. Keep only the level's list, with a text or a list of numbers "
        "for each row"
    )
