"""What the readers of other programs' levels share."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray
from PIL import Image

from visualizer.core import limits
from visualizer.core.errors import InputError, warning
from visualizer.core.files import find_file
from visualizer.core.geometry import Vec
from visualizer.platformer.levels.notes import Notes
from visualizer.platformer.scenes.edits import new_character
from visualizer.platformer.scenes.tiles import EMPTY, Tilemap
from visualizer.referee.solids import Tile
from visualizer.terrain.masks.picture import read_picture

Cells = NDArray[np.uint32]
"""Tile ids, indexed [row, column]."""
Whole = Annotated[int, Meta(ge=-(10**8), le=10**8)]
Count = Annotated[int, Meta(ge=0, le=10**8)]

_MOST_WARNINGS = 3


def id_counts(cells: Cells) -> dict[int, int]:
    """How often each id occurs, but for the empty one."""
    ids, counts = np.unique(cells, return_counts=True)
    return {i: count for i, count in zip(ids.tolist(), counts.tolist(), strict=True) if i}


def tilemap_of(cells: Cells, tiles: Mapping[int, Tile], size: Vec, offset: Vec) -> Tilemap:
    """`tiles` has one for each id of `id_counts`, in its order."""
    legend: dict[str, Tile] = {}
    characters = {Tile(): EMPTY}
    for tile in tiles.values():
        if tile not in characters:
            if len(legend) >= limits.TILE_KINDS:
                raise InputError(f"there are more kinds of tile than the limit of {len(legend):,}")
            characters[tile] = new_character(tile, legend)
            legend[characters[tile]] = tile
    codes = [ord(characters[tile]) for tile in (Tile(), *tiles.values())]
    lines = np.array(codes, "<u4")[np.searchsorted([0, *tiles], cells)]
    rows = tuple(line.tobytes().decode("utf-32-le") for line in lines)
    return Tilemap(rows, legend, size, offset)


def check_tile_count(given: int, noun: str, width: int, height: int) -> None:
    if given != (needed := width * height):
        raise InputError(f"it has {given:,} {noun}, but {width} by {height} needs {needed:,}")


class Images:
    """Each is read once. One that cannot be read is a warning."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._read: dict[tuple[Path, str, str], Image.Image | None] = {}
        self._pixels = self._failures = 0

    def get(self, folder: Path, reference: str, clear_colour: str) -> Image.Image | None:
        key = folder, reference, clear_colour
        if key not in self._read:
            self._read[key] = None
            try:
                self._read[key] = self._load(find_file(folder, reference), clear_colour)
            except InputError as error:
                if self._failures < _MOST_WARNINGS:
                    self._notes.say(warning(f"some art is not drawn. {error.brief}."))
                else:
                    self._notes.leave_out("further image that cannot be read")
                self._failures += 1
        return self._read[key]

    def _load(self, path: Path, clear_colour: str) -> Image.Image:
        picture = read_picture(path)
        self._pixels += picture.width * picture.height
        if self._pixels > limits.ART_PIXELS:
            raise InputError(f"{path}: the art is over the limit of {limits.ART_PIXELS:,} pixels")
        image = picture.rgba_image()
        if digits := re.fullmatch(r"#?(?:..)?([0-9a-fA-F]{6})", clear_colour):
            pixels = np.array(image)
            pixels[(pixels[..., :3] == list(bytes.fromhex(digits[1]))).all(axis=2)] = 0
            return Image.fromarray(pixels)
        return image
