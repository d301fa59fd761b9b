"""What a level's editor knows of its parts, and what a scene remembers of its level."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec
from visualizer.core.settings import a_flag, a_text, setting, some_texts
from visualizer.core.tables import Table, to_vector
from visualizer.core.text import parse_number, parse_pair
from visualizer.platformer.scenes.outlines import Outline
from visualizer.referee.solids import Side

Use = Literal["walls", "one_way", "hurts", "free"]
USES: dict[Use, str] = {"walls": "a wall", "one_way": "one-way", "hurts": "hurts", "free": "free"}
"""The later wins, where several are said."""
GAPLESS_FROM = 0.95
"""A layer with this share of its cells filled is a backdrop, or a floor seen from above."""


@dataclass(frozen=True, eq=False)
class PartType:
    """One object, or all the tiles of one id in one layer, or the like shapes of either."""

    layer: str
    """With its groups, as in `level/ground`."""
    form: Literal["tile", "cell", "symbol", "shape", "picture", "entity"]
    """A cell is of an IntGrid, and a symbol of a text file. A picture is an object with a tile."""
    name: str = ""
    classes: tuple[str, ...] = ()
    properties: Mapping[str, str] = field(default_factory=dict)
    """By name in lower case with no punctuation, and with values in lower case."""
    layer_properties: Mapping[str, str] = field(default_factory=dict)
    id: int | None = None
    outlines: tuple[Outline, ...] = ()
    """A tile's, from its cell's corner, or none if it fills the cell. An object's, in the world."""
    flipped_faces: Mapping[Side, Side] = field(default_factory=dict)
    is_marked_apart: bool = False
    """It is marked as solid only to tell it from its tile's other shapes."""
    is_blank: bool = False
    """A symbol that stands for an empty cell, unless a selector has its name or number."""

    @property
    def is_in_a_grid(self) -> bool:
        return self.form in ("tile", "cell", "symbol")

    @property
    def label(self) -> str:
        return self.name or next(iter(self.classes), "")

    @property
    def title(self) -> str:
        if self.form == "symbol":
            return f"character '{self.name}'" if self.id is None else f"tile {self.id}"
        nouns = {"cell": "value", "shape": "object", "picture": "tile object"}
        what = nouns.get(self.form, self.form)
        words = (what, "" if self.id is None else str(self.id), self.label and f"'{self.label}'")
        return f"{' '.join(filter(None, words))} in {self.layer}"


class Ruling(NamedTuple):
    use: Use
    why: str
    is_chosen: bool = False


class CloseChoice(NamedTuple):
    """Another use that the guess could have given to some types."""

    types: Sequence[PartType]
    use: Use
    why: str


class LevelGuess(NamedTuple):
    rulings: Mapping[PartType, Ruling]
    close_choices: Sequence[CloseChoice] = ()


class CellLayer(NamedTuple):
    name: str
    cells: NDArray[np.uint32]
    types: Mapping[int, tuple[PartType, ...]]
    """All that lies in a cell of each number: the tiles of a stack, or the pieces of a tile."""
    tile_size: Vec
    offset: Vec

    def holding(self, types: Container[PartType]) -> list[int]:
        """The numbers of the cells that have any of these."""
        return [i for i, own in self.types.items() if any(part in types for part in own)]


class Item(NamedTuple):
    type: PartType
    box: Box


class LevelProject(NamedTuple):
    """What all the levels of a project hold, so that each of them gets the same guess."""

    types: Sequence[PartType] = ()
    gapless_layers: Container[str] = ()


@dataclass(frozen=True, eq=False)
class Parts:
    layer_names: tuple[str, ...]
    grids: Sequence[CellLayer]
    items: Sequence[Item]
    tile_size: Vec
    extent: Box | None
    project: LevelProject = field(default_factory=LevelProject)
    is_text: bool = False

    @cached_property
    def types(self) -> list[PartType]:
        of_tiles = (part for grid in self.grids for own in grid.types.values() for part in own)
        return [*dict.fromkeys(of_tiles), *(item.type for item in self.items)]

    def at(self, point: Vec) -> list[PartType]:
        """The smallest object first, and then the tiles from the front."""
        items = (item for item in self.items if item.box.grown(2).contains(point))
        found = [item.type for item in sorted(items, key=lambda item: sum(item.box.size))]
        for grid in reversed(self.grids):
            inside, (rows, columns) = point - grid.offset, grid.cells.shape
            column, row = Vec(inside.x / grid.tile_size.x, inside.y / grid.tile_size.y).pixel
            if 0 <= row < rows and 0 <= column < columns:
                found += grid.types.get(int(grid.cells[row, column]), ())
        return found

    def boxes_of(self, types: Container[PartType], view: Box | None = None) -> Iterator[Box]:
        """With no view, only the two cells that span each layer's tiles."""
        for item in self.items:
            if item.type in types and (view is None or view.touches(item.box)):
                yield item.box
        for grid in self.grids:
            ids = grid.holding(types)
            width, height = grid.tile_size
            near = (view or Box(*grid.offset, 1e18, 1e18)).moved(-grid.offset)
            left, top = max(0, int(near.left // width)), max(0, int(near.top // height))
            right, bottom = int(near.right // width) + 1, int(near.bottom // height) + 1
            seen = grid.cells[top : max(0, bottom), left : max(0, right)]
            places = np.argwhere(np.isin(seen, ids)) if ids else np.zeros((0, 2))
            if view is None and len(places):
                places = np.array([places.min(axis=0), places.max(axis=0)])
            for row, column in places.tolist():
                corner = Vec((left + column) * width, (top + row) * height)
                yield Box(*corner + grid.offset, width, height)


def a_tile_size(table: Table, name: str) -> Vec:
    """One number for a square, or a width and a height."""
    given = table.raw(name)
    sides = given if isinstance(given, list | tuple) else (given, given)
    if len(sides) != 2:
        raise InputError(f"{name} must be one number or two, as in 16 or [16, 8]")
    return to_vector(name, sides, limits.TILE_SIZE)


def parse_tile_size(text: str) -> Vec:
    is_a_pair = re.search(r"\d\s*[,x×\s]\s*\S", text)
    sides = parse_pair("the tile size", text) if is_a_pair else [parse_number(text)] * 2
    return limits.vector("the tile size", sides, limits.TILE_SIZE)


@dataclass(frozen=True)
class LevelOptions:
    """None leaves the choice to the reader."""

    sector: str | None = setting(None, a_text)
    tileset: Path | None = setting(None, a_text)
    layers: tuple[str, ...] | None = setting(None, some_texts)
    """The solid ones."""
    name: str | None = setting(None, a_text, "level")
    """Of a level in an LDtk project."""
    walls: tuple[str, ...] = setting((), some_texts)
    one_way: tuple[str, ...] = setting((), some_texts)
    hurts: tuple[str, ...] = setting((), some_texts)
    free: tuple[str, ...] = setting((), some_texts)
    top_down: bool | None = setting(None, a_flag)
    tile_size: Vec | None = setting(None, a_tile_size)
    """Of a level in a text file, which does not say."""
    is_whole: bool = setting(False, None)
    """Whether these began as collision.toml's, so that an empty list too takes its place."""


@dataclass(frozen=True)
class Level:
    options: LevelOptions = field(default_factory=LevelOptions)
    """As they were asked for."""
    sectors: tuple[str, ...] = ()
    """Or the levels of an LDtk project."""
    sector: str = ""
    extent: Box | None = None
    parts: Parts | None = None
    rulings: Mapping[PartType, Ruling] = field(default_factory=dict)
    in_force: LevelOptions = field(default_factory=LevelOptions)
    """With what collision.toml adds."""
    guess: str = ""
    close_choices: tuple[str, ...] = ()
    """What else the guess could have been."""
    is_course: bool = False
    """Our own course could be anywhere, so a hunt also tries it at other coordinates."""
