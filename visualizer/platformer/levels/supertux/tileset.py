"""What each tile id of a `.strf` file is."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from visualizer.core.errors import InputError, blame
from visualizer.core.files import find_file, is_file
from visualizer.platformer.levels.supertux.lisp import SExpression, read_lisp
from visualizer.referee.solids import CORNERS, ONE_WAY_FACES, PARTS, Tile

_SOLID, _ONE_WAY, _SLOPE = 1, 2, 16
_ATTRIBUTES = {"ice": 256, "water": 512, "hurts": 1024, "fire": 2048, "walljump": 4096}
_FLAGS = {"solid": _SOLID, "unisolid": _SOLID | _ONE_WAY, **_ATTRIBUTES}
_MOST_FILES = 32


class Defined(NamedTuple):
    tile: Tile
    object_name: str = ""
    """What the engine puts in its place."""


def find_data_file(near: Path, reference: str) -> Path | None:
    """Names are relative to the game's data folder, which is somewhere above a level."""
    relative = reference.replace("\\", "/").lstrip("/")
    above = (find_file(folder, relative) for folder in near.absolute().parents)
    beside = find_file(near.parent, relative.rpartition("/")[2])
    return next(filter(is_file, (*above, beside)), None)


def read_tileset(path: Path, opened: list[Path] | None = None) -> dict[int, Defined]:
    opened = [] if opened is None else opened
    opened.append(path)
    tiles: dict[int, Defined] = {}
    with blame(f"tileset {path}"):
        if len(opened) > _MOST_FILES:
            raise InputError(f"it imports itself, or more than {_MOST_FILES} other tilesets")
        for entry in read_lisp(path, "supertux-tiles").entries:
            is_import = entry.name == "import-tileset"
            for tile_id, defined in _imported(entry, path, opened) if is_import else _own(entry):
                tiles.setdefault(tile_id, defined)
    return tiles


def _own(entry: SExpression) -> Iterator[tuple[int, Defined]]:
    if entry.name == "tile":
        bits, data = 0, int(entry.number("data"))
        for name, bit in _FLAGS.items():
            bits |= bit if entry.flag(name) else 0
        if entry.first("slope-type"):
            bits, data = bits | _SOLID | _SLOPE, int(entry.number("slope-type"))
        yield int(entry.number("id")), Defined(_tile(bits, data), entry.text("object-name"))
    elif entry.name == "tiles":
        ids, offset = entry.integers("ids"), int(entry.number("offset"))
        columns = (entry.integers(name) + [0] * len(ids) for name in ("attributes", "datas"))
        for tile_id, bits, data in zip(ids, *columns, strict=False):
            if tile_id:
                yield tile_id + offset, Defined(_tile(bits, data))


def _imported(entry: SExpression, path: Path, opened: list[Path]) -> Iterator[tuple[int, Defined]]:
    file = find_data_file(path, entry.text("file"))
    if file is None:
        raise InputError(f"the tileset '{entry.text('file')}' that it imports was not found")
    start, end, offset = (int(entry.number(name)) for name in ("start", "end", "offset"))
    for tile_id, defined in read_tileset(file, opened).items():
        if start <= tile_id <= (end or tile_id):
            yield tile_id + offset, defined


def _tile(bits: int, data: int) -> Tile:
    attributes = tuple(name for name, bit in _ATTRIBUTES.items() if bits & bit)
    if not bits & _SOLID:
        return Tile(attributes=attributes)
    if bits & _SLOPE:
        part = dict(enumerate(PARTS)).get(data >> 4 & 7, "whole")
        return Tile(True, CORNERS[data & 3], part, "slope" if bits & _ONE_WAY else None, attributes)
    one_way = ONE_WAY_FACES[data & 3] if bits & _ONE_WAY else None
    return Tile(True, one_way=one_way, attributes=attributes)
