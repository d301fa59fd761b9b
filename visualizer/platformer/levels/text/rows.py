"""The rows of a text level, and their cells, each of which is a number or one character."""

import csv
import itertools
import re
import statistics
from collections.abc import Collection, Iterable, Mapping, Sequence
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.platformer.levels.importing import Cells
from visualizer.platformer.levels.notes import Notes
from visualizer.platformer.levels.text.symbols import WALLS

NUMBER = re.compile(r"[-+]?\d{1,10}(?:[.,]\d*)?(?:[eE][-+]?0?\d)?", re.ASCII)
_FLIP_BITS_FROM = 1 << 28
_MOST_FIELDS, _MOST_KINDS, _LEAST_PIXELS = 6, 8, 100

Rows = dict[str, Sequence[str]]
"""Each row's cells, by its place in the file, such as "line 3". A text is a row of characters."""
SEPARATORS = ",;\t|"
_TWO_NUMBERS = re.compile(r'\d"? *[,;\t|] *"?-?\d')
_AIR = re.compile(r"[._·-]|0+|-\d.*|\d\.\d.*")
_ROWS_TO_JUDGE_BY, _CHARACTERS_TO_JUDGE_BY = 200, 2000
_WORD = re.compile(r"[^\W\d_]{3,}")
_SPOKEN = re.compile(r"(?i:[aeiouy]|lvl)|[^A-Za-z]")
_FIGURE = re.compile(r"(?<![^\s(=:])-?\d{1,4}(?![^\s,x)])")
_SERIAL = re.compile(r"(?:[#;/]+ *|[A-Z])?\d[-\d.: x]{0,9}")
_TITLE = r"(?!.*[,;\t|]\w)[^\w\t,]{0,20}(?:[A-Z][a-z]{2}|[A-Za-z]{3,}(?:[:\]]| *= *\w| \w))"
_REMARK = re.compile(rf'"?sep=|{_TITLE}|\s*\S+ *[=:-] +[A-Za-z]{{3}}|(?:#|//|;|--) .*[a-z]{{4}}')
"""What is surely no row, if it stands above or below the rows."""
_IF_TILES = "If these are tiles, write the rows as a Python list"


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


def split_rows(lines: Mapping[str, str], is_a_table: bool = False) -> Rows | None:
    """None for rows of characters. `is_a_table` says that the file's name promises separators."""
    sample = [_start_of(text) for text in lines.values() if text.strip()][:_ROWS_TO_JUDGE_BY]
    mark = max(SEPARATORS, key=lambda mark: sum(text.count(mark) for text in sample))
    if not _separates(mark, sample, is_a_table):
        if sample and _is_spaced(sample):
            return {at: text.split(None, limits.CELLS) for at, text in lines.items()}
        return None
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
    split = [row for row in words if len(row) > 1]
    has_air = any(map(_AIR.fullmatch, itertools.chain(*split)))
    is_even = not any("  " in text.strip() for text in sample)
    numeric = [row for row in split if all(map(NUMBER.fullmatch, row))]
    is_lined_up = len({*map(len, words)}) == 1 and len(words[0]) > 2
    if 2 * len(numeric) > len(words):
        return has_air or is_lined_up or (is_even and min(map(len, words)) > 1)
    if not _are_cells(words):
        return False
    if has_air:
        return is_even or is_lined_up
    if is_even and is_lined_up and not any(word in WALLS for word in itertools.chain(*words)):
        raise InputError("its spaces may be empty cells or separators. Write '.' or use commas")
    return False


def _are_cells(rows: Iterable[list[str]]) -> bool:
    words = {word.strip(' "') for row in rows for word in row}
    return all(len(word) <= 1 or NUMBER.fullmatch(word) for word in words)


def typed_rows(text: str, is_a_table: bool, notes: Notes) -> Rows:
    if (amount := text.rstrip().count("\n") + 1) > limits.TEXT_LEVEL_ROWS:
        raise InputError(f"it has {amount:,} lines, over the limit of {limits.TEXT_LEVEL_ROWS:,}")
    texts = text.rstrip("\n").split("\n", limits.TEXT_LEVEL_ROWS)
    lines = _without_remarks({f"line {n}": own for n, own in enumerate(texts, 1)}, notes)
    if rows := split_rows(lines, is_a_table):
        rows = _without_labels({place: rows[place] for place in _trimmed(lines)}, notes)
        # A table that spells out its empty cells would not write an empty row as separators.
        symbols = {word.strip() for row in rows.values() if any(row) for word in {*row}}
        gap = " " if "" in symbols or not symbols & {"0", "-1", "."} else f" {SEPARATORS}"
        _refuse_gaps([place for place in rows if not lines[place].strip(gap)], "its empty cells")
    else:
        rows = _characters(lines)
    _refuse_figures(rows)
    if are_measures(rows.values()):
        raise InputError("its rows look like points or boxes, and not like tiles")
    return rows


def _refuse_figures(rows: Rows) -> None:
    """A size, a count or a start may stand above or below the rows, and has another length."""
    filled = {place: row for place, row in rows.items() if row}
    usual = max(statistics.multimode(map(len, filled.values())), default=0)
    odd = [
        place
        for place, row in filled.items()
        if (len(row) != usual and _FIGURE.search(row) if isinstance(row, str) else len(row) < usual)
    ]
    for place in [*filled][:1] + [*filled][-1:]:
        if place in odd and (2 * len(odd) < len(filled) or len(filled[place]) < 3 < usual):
            raise InputError(f"{place} may give a size or a position. Delete it. {_IF_TILES}")


def _places_of_remarks(lines: dict[str, str]) -> list[str]:
    """A title or a legend has words, in characters that the other lines do not use."""
    worded = {place: text for place, text in lines.items() if has_words(text)}
    plain = [text for place, text in lines.items() if place not in worded]
    known, widths = set("".join(plain)) - {" "}, set(map(len, plain))
    if not known and re.search("[a-z]{3}", "".join(worded.values())):
        raise InputError("each line has words. If these are tiles, put commas between them")

    def is_foreign(place: str, text: str) -> bool:
        signs = re.sub(f"[ {SEPARATORS}]", "", text)
        is_dense = signs == text and place != "line 1" and not _REMARK.match(text)
        is_shaped_alike = len(text) in widths and (is_dense or {text[0], text[-1]} <= known)
        return 2 * sum(sign not in known for sign in signs) >= len(signs) and not is_shaped_alike

    return [place for place, text in worded.items() if known and is_foreign(place, text)]


def _without_remarks(lines: dict[str, str], notes: Notes) -> dict[str, str]:
    if not (foreign := _places_of_remarks(lines)):
        return lines
    for above, place in itertools.pairwise(lines):
        if above in foreign and re.fullmatch(f"[={SEPARATORS}]{{2,}}|-+", lines[place]):
            raise InputError(f"{place} may belong to the title. Delete the title")
    rows = _trimmed({place: "" if place in foreign else text for place, text in lines.items()})
    for place in foreign:
        said = f"{place}, '{lines[place].strip()[:40]}',"
        if place in rows or not _REMARK.match(lines[place]):
            raise InputError(f"{said} looks like words. Keep only one level's rows. {_IF_TILES}")
        notes.say(f"The text in {said} is no row of tiles, and is left out.")
    return rows


def has_words(text: str) -> bool:
    words = _WORD.findall(text[:200])
    return text.startswith("```") or any(len({*own}) > 2 and _SPOKEN.search(own) for own in words)


def _trimmed(lines: dict[str, str]) -> dict[str, str]:
    filled = [index for index, text in enumerate(lines.values()) if text] or [0]
    return dict(list(lines.items())[filled[0] : filled[-1] + 1])


def _characters(lines: dict[str, str]) -> Rows:
    texts = [text.rstrip() for text in lines.values()]
    is_dotted = "." in "".join(texts) and not any(" " in text for text in texts)
    blocks = [[*own] for is_filled, own in itertools.groupby(lines.values(), bool) if is_filled]
    floored = [own for own in blocks if own[1:] and re.fullmatch(r" *\S{3,} *", own[-1])]
    if texts[1:] and _SERIAL.fullmatch(texts[0]) and not re.search(r"\d", "".join(texts[1:])):
        raise InputError(f"'{texts[0]}' looks like a title. Delete it. {_IF_TILES}")
    if is_dotted or floored[1:]:
        _refuse_gaps([place for place, text in lines.items() if not text], "a space")
    is_padded = not is_dotted and len({len(text) for text in lines.values() if text}) == 1
    return dict(zip(lines, lines.values() if is_padded else texts, strict=True))


def _refuse_gaps(blank_places: list[str], filler: str) -> None:
    if blank_places:
        raise InputError(
            f"{blank_places[0]} is blank. If it is an empty row, write {filler} in it. Otherwise "
            "delete it, and keep one level in each file"
        )


def _without_labels(rows: Rows, notes: Notes) -> Rows:
    """A spreadsheet or pandas may have numbered the columns and the rows."""
    (first, head), *others = rows.items()
    body, index = dict(others), [row[0] if row else "" for _, row in others]
    if not body:
        return rows
    labels = head[len(head) >= max(map(len, body.values())) :]
    has_no_corner = not head or labels == head or not NUMBER.fullmatch(head[0])
    if has_no_corner and len(labels) + len(index) > 3 and _counts(labels) and _counts(index):
        notes.say(f"The first column and {first} number the cells, and are left out.")
        return {place: row[1:] for place, row in body.items()}
    if _is_a_heading(head, body.values()):
        raise InputError(f"{first} is a heading, by its looks. Delete it. {_IF_TILES}")
    if len(rows) > 2 and _counts([*head[:1], *index]):
        raise InputError(f"the first column seems to number the rows. Delete it. {_IF_TILES}")
    return rows


def _is_a_heading(head: Sequence[str], body: Collection[Sequence[str]]) -> bool:
    """Names above numbers, or the columns' own numbers."""
    has_names = len({*head}) == len(head) > 1 and all(map(str.isalpha, head))
    if has_names and all(NUMBER.fullmatch(word or "0") for row in body for word in row):
        return True
    return len(head) > 2 and _counts(head) and {*map(tuple, body)} != {tuple(head)}


def _counts(labels: Sequence[str]) -> bool:
    """From 0, from 1, or from A as a spreadsheet does."""
    letters = ("".join(own) for n in (1, 2) for own in itertools.product(ascii_uppercase, repeat=n))
    series = map(str, itertools.count()), map(str, itertools.count(1)), letters
    return any([*itertools.islice(own, len(labels))] == [*map(str.strip, labels)] for own in series)
