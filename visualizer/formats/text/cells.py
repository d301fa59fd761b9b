"""The cells of a text level, each of which is a number or one character."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.formats.importing import Cells
from visualizer.formats.text.rows import Row

_SEPARATORS = ",;\t|"
_NUMBER = re.compile(r"[-+]?\d{1,10}(?:[.,]\d*)?(?:[eE][-+]?0?\d)?", re.ASCII)
_TWO_NUMBERS = re.compile(r'\d"? *[,;\t] *"?-?\d')
_HINT = re.compile(r'"?sep=."?|\s*(?:# |//) *[^\W\d_]{2}.*')
_ROWS_TO_JUDGE_BY, _CHARACTERS_TO_JUDGE_BY = 200, 2000
_FLIP_BITS_FROM = 1 << 28
_NO_TILES = "it has no tiles"


class Grid(NamedTuple):
    cells: Cells
    symbols: tuple[str, ...]
    """What each number in `cells` stands for. The first is the empty text."""
    is_separated: bool


def grid_of(rows: list[Row], is_a_table: bool) -> Grid:
    """`is_a_table` says that the file's name promises separators."""
    filled = [row for row in rows if row.text.strip() and not _HINT.fullmatch(row.text)]
    while filled and not filled[-1].text.strip(f'{_SEPARATORS} "'):
        filled.pop()
    if not filled:
        raise InputError(_NO_TILES)
    sample = [_start_of(row.text) for row in filled[:_ROWS_TO_JUDGE_BY]]
    if (separator := _separator(sample, is_a_table)) is None:
        limits.check_cells(len(rows) * max(len(row.text.rstrip()) for row in rows))
        return _numbered(rows, map(_characters, rows), is_separated=False)
    limits.check_cells(len(filled) * max(_width(row.text, separator) for row in filled))
    grid = _numbered(filled, (_split(row, separator) for row in filled), is_separated=True)
    _refuse_a_heading(grid, filled)
    return grid


def _start_of(text: str) -> str:
    """A long row's, without the number that would be cut in two."""
    start = text[:_CHARACTERS_TO_JUDGE_BY]
    return text if start == text else start.rstrip("0123456789.eE+-") or start


def _separator(sample: list[str], is_a_table: bool) -> str | None:
    """None for rows of characters, in which a comma or a space may itself be a tile."""
    mark = max(_SEPARATORS, key=lambda mark: sum(text.count(mark) for text in sample))
    having = [text for text in sample if mark in text]
    has_numbers = 2 * sum(bool(_TWO_NUMBERS.search(text)) for text in having) > len(sample)
    if having and (is_a_table or has_numbers):
        return mark
    if len(having) == len(sample) and _are_cells(text.split(mark) for text in sample):
        return mark
    words = [text.split() for text in sample]
    numeric = [row for row in words if len(row) > 2 and all(map(_NUMBER.fullmatch, row))]
    is_padded = any("  " in text for text in sample)
    is_lined_up = len(numeric) == len(words) and _are_alike(words, sample)
    if min(map(len, words)) > 1 and (is_lined_up if is_padded else _are_cells(words)):
        return " "
    # A title above numbers must not turn them into characters, and is reported as a bad cell.
    is_titled = re.search(r"[^\W\d]{3}", sample[0])
    return " " if is_titled and 2 * len(numeric) > len(words) else None


def _are_alike(words: list[list[str]], sample: list[str]) -> bool:
    """Rows that were cut short for the sample may have lost different numbers of cells."""
    return len(set(map(len, words))) == 1 or min(map(len, sample)) > _CHARACTERS_TO_JUDGE_BY // 2


def _are_cells(rows: Iterable[list[str]]) -> bool:
    words = {word.strip(' "') for row in rows for word in row}
    return all(len(word) <= 1 or _NUMBER.fullmatch(word) for word in words)


def _width(text: str, separator: str) -> int:
    """Without splitting it, so that a file that is too large is refused at once."""
    if separator == " ":
        return len(text.split(maxsplit=limits.CELLS))
    return text.rstrip(f"{separator} ").count(separator) + 1


def _characters(row: Row) -> str:
    if "\t" in (text := row.text.rstrip()):
        raise InputError(f"line {row.line} has a tab, whose width is not known; use spaces")
    return text


def _split(row: Row, separator: str) -> list[str]:
    if separator == " ":
        return row.text.split()
    text = row.text.rstrip(f"{separator} ")
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"line {row.line} cannot be split into cells ({error})") from None


def _numbered(rows: list[Row], split: Iterable[Sequence[str]], is_separated: bool) -> Grid:
    """A short row ends in empty cells."""
    symbols, numbers, lines = {"": 0}, dict[str, int](), []
    for row, words in zip(rows, split, strict=True):
        for word in dict.fromkeys(words):
            if word not in numbers:
                if (symbol := _symbol(word)) is None:
                    raise InputError(
                        f"line {row.line}, cell {words.index(word) + 1}: '{word.strip()[:40]}' is "
                        "neither a whole number nor one character. A level has only rows of tiles"
                    )
                numbers[word] = symbols.setdefault(symbol, len(symbols))
                if len(symbols) > limits.TILE_KINDS + 1:
                    most = limits.TILE_KINDS
                    raise InputError(f"there are more kinds of tile than the limit of {most:,}")
        lines.append(np.fromiter(map(numbers.__getitem__, words), np.uint32, len(words)))
    if len(symbols) == 1:
        raise InputError(_NO_TILES)
    cells = np.zeros((len(lines), max(map(len, lines))), np.uint32)
    for place, line in zip(cells, lines, strict=True):
        place[: len(line)] = line
    return Grid(cells, tuple(symbols), is_separated)


def _symbol(word: str) -> str | None:
    word = word.strip().replace("−", "-")
    if not _NUMBER.fullmatch(word):
        return word if len(word) <= 1 else None
    if (value := float(word.replace(",", "."))) != (number := int(value)):
        return None
    # Tiled keeps a tile's flips in the top bits of its number, also in the CSV that it exports.
    return str(number % _FLIP_BITS_FROM if abs(number) >= _FLIP_BITS_FROM else number)


def _refuse_a_heading(grid: Grid, rows: list[Row]) -> None:
    """Letters above a table of numbers name its columns, as in a file of points."""
    first = [grid.symbols[cell] for cell in grid.cells[0].tolist() if cell]
    if len(set(first)) == len(first) > 1 and all(map(str.isalpha, first)) and rows[1:]:
        below = (grid.symbols[cell] for cell in np.unique(grid.cells[1:]).tolist() if cell)
        if all(map(_NUMBER.fullmatch, below)):
            raise InputError(f"line {rows[0].line} is a heading. A level has only rows of tiles")
