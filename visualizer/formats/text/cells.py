"""The cells of a text level, each of which is a number or one character."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.formats.importing import Cells

NUMBER = re.compile(r"[-+]?\d{1,10}(?:[.,]\d*)?(?:[eE][-+]?0?\d)?", re.ASCII)
_FLIP_BITS_FROM = 1 << 28
_MOST_FIELDS, _MOST_KINDS, _LEAST_PIXELS = 6, 8, 100

Rows = dict[str, Sequence[str]]
"""Each row's cells, by its place in the file, such as "line 3". A text is a row of characters."""


class CellGrid(NamedTuple):
    cells: Cells
    symbols: tuple[str, ...]
    """What each number in `cells` stands for. The first is the empty text."""
    is_separated: bool


def grid_of(rows: Rows) -> CellGrid:
    """A short row ends in empty cells."""
    limits.check_cells(len(rows) * (width := max(map(len, rows.values()), default=0)))
    cells = np.zeros((len(rows), width), np.uint32)
    symbols, numbers = {"": 0}, dict[str, int]()
    for own, (place, words) in zip(cells, rows.items(), strict=True):
        if isinstance(words, str) and "\t" in words:
            raise InputError(f"{place} has a tab, whose width is not known; use spaces")
        for word in dict.fromkeys(words):
            if word not in numbers:
                if (symbol := _symbol(word)) is None:
                    raise InputError(
                        f"{place}, cell {words.index(word) + 1}: '{word.strip()[:40]}' is "
                        "neither a whole number nor one character. Keep only the rows of tiles"
                    )
                numbers[word] = symbols.setdefault(symbol, len(symbols))
                if len(symbols) > (most := limits.TILE_KINDS) + 1:
                    raise InputError(f"there are more kinds of tile than the limit of {most:,}")
        own[: len(words)] = np.fromiter(map(numbers.__getitem__, words), np.uint32, len(words))
    if len(symbols) == 1:
        raise InputError("it has no tiles")
    if len(rows) == 1:
        raise InputError("it has only one row. If that is the whole level, break it into its rows")
    return CellGrid(cells, tuple(symbols), not all(isinstance(row, str) for row in rows.values()))


def are_measures(rows: Collection[Sequence[str]]) -> bool:
    """Points, boxes and colours are short rows of large or varied numbers."""
    if any(isinstance(row, str) or len(row) > _MOST_FIELDS for row in rows):
        return False
    numbers = {abs(int(own)) for row in rows for own in map(_symbol, row) if own and own[1:]}
    return len(numbers) > _MOST_KINDS or max(numbers, default=0) >= _LEAST_PIXELS


def _symbol(word: str) -> str | None:
    word = word.strip().replace("−", "-")
    if not NUMBER.fullmatch(word):
        return word if len(word) <= 1 else None
    if (value := float(word.replace(",", "."))) != (number := int(value)):
        return None
    # Tiled keeps a tile's flips in the top bits of its number, also in the CSV that it exports.
    return str(number % _FLIP_BITS_FROM if abs(number) >= _FLIP_BITS_FROM else number)
