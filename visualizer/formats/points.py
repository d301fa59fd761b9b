"""The CSV of points to probe: x, y and an optional previous normal."""

import csv
import re
from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike, read_text
from visualizer.core.geometry import Vec
from visualizer.core.text import parse_number

_PREVIOUS_NAMES = ("previous", "previous_deg", "prev")
# A spreadsheet's #N/A or #REF! is a bad value, not a comment.
_COMMENT = re.compile(r"\s*(sep=|#(?!N/A|[A-Z/0]+[!?]))")
_NUMBER = re.compile(r"[-+−]?([\d.,]*\d[\d.,]*(e[-+]?\d+)?|nan|inf(inity)?)", re.IGNORECASE)


class Point(NamedTuple):
    at: Vec
    previous_deg: float | None


class _Columns(NamedTuple):
    x: int = 0
    y: int = 1
    previous: int | None = 2


def read_points(path: PathLike) -> list[Point]:
    with blame(path):
        lines = {
            line_number: line
            for line_number, line in enumerate(read_text(path).split("\n"), 1)
            if line.strip(' \t\xa0,;|"') and not _COMMENT.match(line)
        }
        separator = _separator(list(lines.values()))
        rows = {line_number: _cells(line, separator) for line_number, line in lines.items()}
        header_line, columns = _header(rows)
        points = []
        for line_number, cells in rows.items():
            if line_number > header_line and cells != rows.get(header_line):
                with blame(f"line {line_number}"):
                    points.append(_point(cells, columns, len(rows.get(header_line, "")), separator))
        if not points:
            raise InputError("there are no points; each line should be x,y or x,y,previous")
        return points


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


def _header(rows: dict[int, list[str]]) -> tuple[int, _Columns]:
    """The last line of text above the numbers, or 0, and the columns that it names."""
    header_line = 0
    for line_number, cells in rows.items():
        names = [re.sub(r"\s*[(\[].*", "", cell.lower()) for cell in cells]
        if "x" in names and "y" in names:
            previous = next((names.index(n) for n in _PREVIOUS_NAMES if n in names), None)
            return line_number, _Columns(names.index("x"), names.index("y"), previous)
        if any(_NUMBER.fullmatch(cell) for cell in cells):
            break
        header_line = line_number
    return header_line, _Columns()


def _point(cells: list[str], columns: _Columns, header_width: int, separator: str) -> Point:
    def value(column: int | None) -> float | None:
        text = cells[column] if column is not None and column < len(cells) else ""
        if separator == "," and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
            raise InputError(f"'{text}' could be a decimal or thousands; write it with no comma")
        if text.count(",") == 1:
            text = text.replace(",", ".")
        return parse_number(text) if text else None

    if any(cells[max(3, header_width) :]):
        raise InputError("there are more values than x, y and previous; name them in a header")
    x, y, previous = (value(column) for column in columns)
    if x is None or y is None:
        raise InputError("a point needs both x and y")
    if previous is not None:
        limits.finite("previous", previous)
    return Point(limits.vector("the point", (x, y)), previous)
