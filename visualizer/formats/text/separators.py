"""Splitting rows of text into cells, where something separates them."""

import csv
import re
from collections.abc import Iterable, Mapping

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.formats.text.cells import NUMBER, Rows
from visualizer.formats.text.symbols import WALLS

SEPARATORS = ",;\t|"
_TWO_NUMBERS = re.compile(r'\d"? *[,;\t|] *"?-?\d')
_AIR = re.compile(r"[._·-]|0+|-\d.*|\d\.\d.*")
_ROWS_TO_JUDGE_BY, _CHARACTERS_TO_JUDGE_BY = 200, 2000


def split_rows(lines: Mapping[str, str], is_a_table: bool = False) -> Rows | None:
    """None for rows of characters. `is_a_table` says that the file's name promises separators."""
    sample = [_start_of(text) for text in lines.values() if text.strip()][:_ROWS_TO_JUDGE_BY]
    mark = max(SEPARATORS, key=lambda mark: sum(text.count(mark) for text in sample))
    if not _separates(mark, sample, is_a_table):
        is_spaced = sample and _is_spaced(sample)
        return (
            {at: text.split(None, limits.CELLS) for at, text in lines.items()}
            if is_spaced
            else None
        )
    # Before splitting, so that a file that is too large is refused at once.
    limits.check_cells(len(lines) * max(text.count(mark) for text in lines.values()))
    texts = [text.removeprefix("|") if mark == "|" else text for text in lines.values()]
    try:
        rows = [next(csv.reader([text], delimiter=mark, skipinitialspace=True)) for text in texts]
    except csv.Error as error:
        raise InputError(f"a row cannot be split into cells ({error})") from None
    width = max(map(len, rows))
    has_tiles = [any("".join(row[n - 1 : n]).strip() for row in rows) for n in (width - 1, width)]
    width -= has_tiles == [True, False]  # A separator may close each row.
    return {place: row[:width] for place, row in zip(lines, rows, strict=True)}


def _start_of(text: str) -> str:
    """A long row's, without the number that would be cut in two."""
    start = text[:_CHARACTERS_TO_JUDGE_BY]
    return text if start == text else start.rstrip("0123456789.eE+-") or start


def _separates(mark: str, sample: list[str], is_a_table: bool) -> bool:
    """Among characters, a comma may be a tile and a bar the wall at each end of a row."""
    having = [text for text in sample if mark in text.strip("| ")]
    has_numbers = 2 * sum(bool(_TWO_NUMBERS.search(text)) for text in having) > len(sample)
    is_regular = len(having) == len(sample) and _are_cells(text.split(mark) for text in sample)
    return bool(having) and (is_a_table or has_numbers or is_regular)


def _is_spaced(sample: list[str]) -> bool:
    """Spaces are air, unless another symbol is or they lie between numbers."""
    words = [text.split() for text in sample]
    has_air = any(_AIR.fullmatch(word) for row in words for word in row if row[1:])
    is_even = not any("  " in text.strip() for text in sample)
    numeric = [row for row in words if row[1:] and all(map(NUMBER.fullmatch, row))]
    is_lined_up = len({*map(len, words)}) == 1 and len(words[0]) > 2
    if 2 * len(numeric) > len(words):
        return has_air or is_lined_up or (is_even and min(map(len, words)) > 1)
    has_walls = any(word in WALLS for row in words for word in row)
    if is_even and is_lined_up and _are_cells(words) and not (has_air or has_walls):
        raise InputError("its spaces may be empty cells or separators. Write '.' or use commas")
    return has_air and (is_even or is_lined_up) and _are_cells(words)


def _are_cells(rows: Iterable[list[str]]) -> bool:
    words = {word.strip(' "') for row in rows for word in row}
    return all(len(word) <= 1 or NUMBER.fullmatch(word) for word in words)
