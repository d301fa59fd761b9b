"""The CSV of points to probe: x, y and an optional previous normal."""

import csv
import itertools
import math
import re
from collections.abc import Callable
from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike, noting_guesses, read_text
from visualizer.core.geometry import ZERO, Vec
from visualizer.core.text import parse_number

_ROW_NAMES = ("", "#", "id", "no", "nr", "n", "i", "index", "name", "frame", "tick", "time", "t")
_MOTION = {"vel", "velocity", "v", "d", "delta", "speed", "normal", "n", "prev", "previous", "dir"}
_TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum|average|mean):?", re.IGNORECASE)
# A pair as a game prints it: (3, 4), [3, 4], or <Vector2(3, 4)>, perhaps in quotes.
_BRACKETED = re.compile(r"""("?)<?\w*[(\[{]+\s*([-+−\d.e]+(?:[,; ]+[-+−\d.e]+)+)\s*[)\]}]+>?\1""")
# A spreadsheet's #N/A or #REF! is a bad value, not a comment.
_COMMENT = re.compile(r"\s*(sep=|#(?!N/A|[A-Z/0]+[!?]))")
_NUMBER = re.compile(r"[-+−]?([\d.,]*\d[\d.,]*(e[-+]?\d+)?|nan|inf(inity)?)", re.IGNORECASE)


class ProbePoint(NamedTuple):
    at: Vec
    previous_deg: float | None


class _Columns(NamedTuple):
    x: int = 0
    y: int = 1
    previous: int | None = 2
    is_in_radians: bool = False


def read_points(path: PathLike, warn: Callable[[str], object] = lambda _: None) -> list[ProbePoint]:
    """`warn` hears of each row that is left out, or that may not mean what it is taken for."""
    with blame(path):
        with noting_guesses() as guesses:
            text = read_text(path)
        for guess in guesses:
            warn(guess.words)
        points = _points_in(text, lambda words: warn(f"{path}: {words}"))
    *others, last = (point.at for point in points)
    if len(others) > 1 and (sum(others, ZERO) - last).length < 0.02 and all(last):
        warn(f"{path}: the last point is the sum of the others. If it is a total, take it out.")
    return points


def _points_in(text: str, warn: Callable[[str], object]) -> list[ProbePoint]:
    rows, separator = _rows(text)
    header_line, columns = _header(rows)
    header, points = rows.get(header_line, []), []
    for line_number, cells in rows.items():
        if line_number <= header_line:
            if columns is None and sum(bool(re.search(r"\d", cell)) for cell in cells) > 1:
                warn(f"line {line_number} is taken for a heading, and left out.")
        elif any(map(_TOTAL.fullmatch, cells)):
            warn(f"line {line_number} is a row of totals, and is left out.")
        elif cells != header:
            with blame(f"line {line_number}"):
                points.append(_point(cells, columns or _Columns(), len(header), separator))
    if not points:
        raise InputError("there are no points; each line should be x,y or x,y,previous")
    if columns is None and _are_numbered(points):
        raise InputError("the first column may be an id or x; add a header, such as id,x,y")
    return points


def _rows(text: str) -> tuple[dict[int, list[str]], str]:
    """The cells of each line that has any, by its number, and what separates them."""
    lines = {
        line_number: _BRACKETED.sub(r"\2", line)
        for line_number, line in enumerate(text.split("\n"), 1)
        if line.strip(' \t\xa0,;|"[]') and not _COMMENT.match(line)
    }
    separator = _separator(list(lines.values()))
    return {line_number: _cells(line, separator) for line_number, line in lines.items()}, separator


def _are_numbered(points: list[ProbePoint]) -> bool:
    firsts = [point.at.x for point in points]
    is_counting = firsts[0] in (0, 1) and all(b - a == 1 for a, b in itertools.pairwise(firsts))
    return len(points) > 1 and is_counting and all(p.previous_deg is not None for p in points)


def _separator(lines: list[str]) -> str:
    """Commas come late: beside another separator they are decimal commas."""
    for mark in ";\t|,":
        if 2 * sum(mark in line for line in lines) > len(lines):
            return mark
    return " " if all("," not in line for line in lines) else ","


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line[:40]]
    return [cell.strip() for cell in cells]


def _header(rows: dict[int, list[str]]) -> tuple[int, _Columns | None]:
    """The last line of text above the numbers, or 0, and the columns if it names them."""
    header_line = 0
    for line_number, cells in rows.items():
        with blame(f"line {line_number}"):
            if columns := _named_columns(cells):
                return line_number, columns
        if any(_NUMBER.fullmatch(cell) for cell in cells):
            break
        header_line = line_number
    names = rows.get(header_line, [])
    if len(names) > 2 and " ".join(_words(names[0])) in _ROW_NAMES:
        raise InputError(f"which of the columns {', '.join(names)} are x and y? Name them so")
    return header_line, None


def _named_columns(cells: list[str]) -> _Columns | None:
    names = [_words(cell) for cell in cells]
    x, y = (_column_of(axis, names, cells) for axis in (("x", "column", "col"), ("y", "row")))
    if x is None or y is None or x == y:
        return None
    previous = (i for i, words in enumerate(names) if {"previous", "prev"} & set(words))
    angle = next((i for i in previous if not {"x", "y"} & set(names[i])), None)
    return _Columns(x, y, angle, angle is not None and "rad" in cells[angle].lower())


def _words(cell: str) -> list[str]:
    """Of a column's name, without its unit: posX, pos_x and "Pos X (px)" are alike."""
    bare = re.sub(r"(?<=\w)\s*[(\[].*", "", cell)
    if re.search(r"[=:]\s*-?\d", bare):
        return []
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#", bare)]


def _column_of(axis: tuple[str, ...], names: list[list[str]], cells: list[str]) -> int | None:
    letter = axis[0]
    for spellings in ([[letter]], [[f"{start}{letter}"] for start in ("pos", "p", "c")]):
        if found := [i for i, words in enumerate(names) if words in spellings]:
            return found[0]
    found = [i for i, words in enumerate(names) if letter in words and not _MOTION & set(words)]
    if len(found) > 1:
        choices = " and ".join(cells[index] for index in found)
        raise InputError(f"{choices} could each be {letter}; call the right one '{letter}'")
    return next(iter(found or (i for i, w in enumerate(names) if " ".join(w) in axis)), None)


def _point(cells: list[str], columns: _Columns, header_width: int, separator: str) -> ProbePoint:
    def value(column: int | None) -> float | None:
        text = cells[column] if column is not None and column < len(cells) else ""
        if separator == "," and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
            raise InputError(f"'{text}' could be a decimal or thousands; write it with no comma")
        if text.count(",") == 1:
            text = text.replace(",", ".")
        return parse_number(text) if text else None

    if any(cells[max(3, header_width) :]):
        raise InputError("there are more values than x, y and previous; name them in a header")
    x, y, previous = (value(column) for column in columns[:3])
    if x is None or y is None:
        raise InputError("a point needs both x and y")
    if previous is not None:
        limits.finite("previous", previous)
        previous = math.degrees(previous) if columns.is_in_radians else previous
    return ProbePoint(limits.vector("the point", (x, y)), previous)
