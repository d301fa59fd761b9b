"""What a scene remembers of the level that it was read from: the choices made, and the art."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec, direction
from visualizer.core.settings import a_flag, a_text, setting, some_texts
from visualizer.core.tables import Table, to_vector
from visualizer.core.text import parse_number, parse_pair
from visualizer.scenes.model.parts import Parts, PartType, Ruling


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
    layers: tuple[str, ...] = ()
    solid_layers: tuple[str, ...] = ()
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


class Stamp(NamedTuple):
    """An RGBA image, stretched over a box and then turned about the box's top left corner."""

    image: Image.Image
    box: Box
    degrees: float = 0
    opacity: float = 1

    @property
    def bounds(self) -> Box:
        return turned_bounds(self.box, self.degrees)


class TileArt(NamedTuple):
    cells: NDArray[np.uint32]
    stamps: Mapping[int, Stamp]
    """For each value in `cells`, placed relative to the cell's top left corner."""
    tile_size: Vec
    offset: Vec

    @property
    def bounds(self) -> Box:
        rows, columns = self.cells.shape
        grid = Box(*self.offset, columns * self.tile_size.x, rows * self.tile_size.y)
        return grid.grown(self.overhang)

    @property
    def overhang(self) -> float:
        cell = Box(0, 0, *self.tile_size)
        return max(
            (max(s.box.union(cell).size - cell.size) for s in self.stamps.values()), default=0
        )


@dataclass(frozen=True, eq=False)
class Art:
    path: Path
    """The Tiled map or the image that it came from."""
    layers: tuple[Stamp | TileArt, ...]
    level: str | None = None

    @cached_property
    def bounds(self) -> Box:
        return Box.covering(layer.bounds for layer in self.layers)


def turned(vector: Vec, degrees: float) -> Vec:
    # Rounded, so that a quarter turn is exact.
    across = Vec(*(round(part, 12) for part in direction(degrees)))
    return across * vector.x - across.perpendicular() * vector.y


def turned_bounds(box: Box, degrees: float) -> Box:
    """Of a box turned about its top left corner."""
    return Box.enclosing(box.origin + turned(c - box.origin, degrees) for c in box.corners)
