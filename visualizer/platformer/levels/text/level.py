"""A CSV of tile numbers, or rows of characters, as a scene."""

import re
from pathlib import Path

import numpy as np

from visualizer.core.errors import InputError, ignored
from visualizer.core.files import read_text
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import number
from visualizer.platformer.levels.choices import tile_size_for
from visualizer.platformer.levels.level_scene import LevelFile, level_scene
from visualizer.platformer.levels.notes import Notes
from visualizer.platformer.levels.text.rows import CellGrid, grid_of, typed_rows
from visualizer.platformer.levels.text.source import SOURCE, listed_rows
from visualizer.platformer.levels.text.symbols import LAYER, types_of
from visualizer.platformer.scenes.level import CellLayer, Item, LevelOptions, Parts, PartType
from visualizer.platformer.scenes.scene import Scene

_USUAL_SIZE = Vec(32, 32)


def read(path: Path, options: LevelOptions) -> Scene:
    given, notes = tile_size_for(path, options), Notes()
    grid = _grid(read_text(path), path.suffix.lower(), options.name, notes)
    size, (rows, columns) = given or _USUAL_SIZE, grid.cells.shape
    notes.say(
        f"It was read as {columns:,} by {rows:,} {'cells' if grid.is_separated else 'characters'}, "
        f"each of {number(size.x)} by {number(size.y)} pixels."
        + ("" if given else " --tile-size gives another size.")
    )
    return level_scene(path, LevelFile(_parts(grid, size), None, notes), options)


def _grid(text: str, suffix: str, name: str | None, notes: Notes) -> CellGrid:
    if re.match(r'\s*(\{\s*"\w+"\s*:|<\?xml)', text):
        raise InputError(
            "this is JSON or XML, not rows of tiles. Name a trace .jsonl, and a map .json or .tmx"
        )
    if suffix in (".py", ".lua", ".js", ".json") or SOURCE.search(text):
        return grid_of(listed_rows(text, name))
    if name:
        notes.say(ignored("--level", "plain rows"))
    return grid_of(typed_rows(text, suffix in (".csv", ".tsv"), notes))


def _parts(grid: CellGrid, size: Vec) -> Parts:
    amounts = np.bincount(grid.cells.ravel()).tolist()
    types = types_of(dict(zip(grid.symbols, amounts, strict=True)), size)
    in_order = sorted(types.values(), key=lambda part: (part.id is None, part.id, part.name))
    numbers = {symbol: cell for cell, symbol in enumerate(grid.symbols)}
    stacks: dict[int, tuple[PartType, ...]] = {numbers[part.name]: (part,) for part in in_order}
    starts = [_start(grid, numbers[s.name], size) for s in in_order if "player" in s.classes]
    rows, columns = grid.cells.shape
    extent = Box(0, 0, columns * size.x, rows * size.y)
    layer = CellLayer(LAYER, grid.cells, stacks, size, ZERO)
    return Parts((LAYER,), [layer], starts, size, extent, is_text=True)


def _start(grid: CellGrid, cell: int, size: Vec) -> Item:
    """A point at the player's feet."""
    ((row, column),) = np.argwhere(grid.cells == cell).tolist()
    feet = Box((column + 0.5) * size.x, (row + 1) * size.y, 0, 0)
    return Item(PartType(LAYER, "shape", classes=("player",)), feet)
