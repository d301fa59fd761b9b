"""What the readers of other programs' levels share: notes, images, and making the scene."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray
from PIL import Image

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, warning
from visualizer.core.files import find_file
from visualizer.core.geometry import Box, Vec
from visualizer.core.text import with_counts
from visualizer.platformer.pipeline.state import TickSolids, TickState
from visualizer.platformer.scenes.edits import new_character
from visualizer.platformer.scenes.scene import Body, Scene
from visualizer.platformer.scenes.tiles import EMPTY, Tilemap
from visualizer.platformer.scenes.world import first_world
from visualizer.referee.solids import Tile
from visualizer.terrain.masks.picture import read_picture

Cells = NDArray[np.uint32]
"""Tile ids, indexed [row, column]."""

_MOST_NAMED = 40
_MOST_WARNINGS = 3
_MOST_SPOTS = 2000
_TICKS = 240
_INVITATION = "Press Space to play, and steer with the arrow keys."


class Notes:
    """Collects what a scene cannot hold, so that nothing is dropped silently."""

    def __init__(self) -> None:
        self._sentences: dict[str, None] = {}
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def say(self, sentence: str) -> None:
        self._sentences[sentence] = None

    def count(self, heading: str, thing: str, amount: int = 1) -> None:
        self._counts[heading][thing] += amount

    def leave_out(self, thing: str, amount: int = 1) -> None:
        self.count("Left out", thing, amount)

    def told(self) -> tuple[str, ...]:
        lists = []
        for heading, things in self._counts.items():
            named = with_counts(things)
            more = f" and {len(named) - _MOST_NAMED:,} more" if len(named) > _MOST_NAMED else ""
            lists.append(f"{heading}: {', '.join(named[:_MOST_NAMED])}{more}.")
        return (*self._sentences, *lists)


def id_counts(cells: Cells) -> dict[int, int]:
    """How often each id occurs, but for the empty one."""
    ids, counts = np.unique(cells, return_counts=True)
    return {i: count for i, count in zip(ids.tolist(), counts.tolist(), strict=True) if i}


def tilemap_of(
    cells: Cells, tile_for: Callable[[int, int], Tile | None], size: Vec, offset: Vec
) -> Tilemap:
    """`tile_for` is asked once about each id, and is told how many cells hold it."""
    legend: dict[str, Tile] = {}
    characters: dict[Tile | None, str] = {None: EMPTY, Tile(): EMPTY}
    ids, codes = [0], [ord(EMPTY)]
    for tile_id, amount in id_counts(cells).items():
        if (tile := tile_for(tile_id, amount)) and tile not in characters:
            if len(legend) >= limits.TILE_KINDS:
                raise InputError(f"there are more kinds of tile than the limit of {len(legend):,}")
            characters[tile] = new_character(tile, legend)
            legend[characters[tile]] = tile
        ids.append(tile_id)
        codes.append(ord(characters[tile]))
    lines = np.array(codes, "<u4")[np.searchsorted(ids, cells)]
    rows = tuple(line.tobytes().decode("utf-32-le") for line in lines)
    return Tilemap(rows, legend, size, offset)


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


Whole = Annotated[int, Meta(ge=-(10**8), le=10**8)]


Count = Annotated[int, Meta(ge=0, le=10**8)]


def with_player(scene: Scene, player: Body, places: list[Vec]) -> tuple[Scene, bool]:
    """At the first of `places` that is clear, or else at a free spot; and whether it was one."""
    start = TickState(scene, first_world(scene), 0, None)
    start.offsets = [tilemap.offset for tilemap in scene.tilemaps]
    solids, size = TickSolids(start, start.obstacle_grid(start.starts)), player.box.size

    def is_clear(place: Vec) -> bool:
        box = Box(*place, *size)
        return all(solid.depth(box) <= 0.5 for solid in solids.near(box) if solid.is_wall)

    spots = sorted(_standing_spots(scene, size), key=lambda spot: _unfitness(scene, spot, places))
    above = Vec(scene.bounds.centre.x, scene.bounds.top - size.y - 1)
    place = next(filter(is_clear, itertools.chain(places, spots[:_MOST_SPOTS])), above)
    taken = {body.name for body in scene.bodies}
    name = player.name
    while name in taken:
        name += "+"
    bodies = (replace(player, name=name, box=Box(*place, *size)), *scene.bodies)
    return replace(scene, bodies=bodies, ticks=_TICKS, about=_INVITATION), place in places


def _unfitness(scene: Scene, spot: Vec, wanted: list[Vec]) -> tuple[bool, float]:
    """The roof comes last."""
    bounds = scene.bounds
    near = wanted[0] if wanted else Vec(bounds.left + min(bounds.width / 8, 96), bounds.centre.y)
    return spot.y < bounds.top, (spot - near).length


def _standing_spots(scene: Scene, size: Vec) -> Iterator[Vec]:
    grounds = [body.box for body in scene.bodies if body.group == "static"]
    for tilemap in scene.tilemaps:
        solid = tilemap.solid_cells()
        solid[1:] &= ~solid[:-1]
        tops = np.argwhere(solid.T)
        for column, row in tops[:: len(tops) // (10 * _MOST_SPOTS) + 1].tolist():
            grounds.append(tilemap.cell_box(column, row, tilemap.offset))
    for terrain in scene.terrains:
        solid, stride = terrain.mask.solid, max(1, int(size.x), terrain.mask.width // 500)
        edges = np.diff(solid[:, ::stride].astype(np.int8), axis=0, prepend=0) > 0
        for row, column in np.argwhere(edges)[: 10 * _MOST_SPOTS].tolist():
            # A slope is higher under one end of the body than under its middle.
            grounds += [
                Box(column * stride, row - lift, 1, 1).moved(terrain.offset) for lift in (0, size.x)
            ]
    return (Vec(ground.centre.x - size.x / 2, ground.top - size.y - 0.5) for ground in grounds)


def scene_of(tilemaps: Iterable[Tilemap], bodies: list[Body]) -> Scene:
    """Within the limits of a scene file, and with a name of its own for each body."""
    kept = tuple(tilemaps)
    for what, amount, most in (
        ("solid tilemaps", len(kept), limits.TILEMAPS),
        ("bodies", len(bodies) + 1, limits.BODIES),
    ):
        if amount > most:
            raise InputError(f"{amount:,} {what} are over the limit of {most:,}")
    limits.check_cells(sum(tilemap.columns * len(tilemap.rows) for tilemap in kept))
    for tilemap in kept:
        limits.vector("a tilemap's offset", tilemap.offset)
    return Scene(tuple(_named_apart(bodies)), kept)


def _named_apart(bodies: list[Body]) -> Iterable[Body]:
    taken, serials = set[str](), Counter[str]()
    for body in bodies:
        name = stem = body.name.strip() or "box"
        while name in taken:
            serials[stem] += 1
            name = f"{stem} {serials[stem] + 1}"
        taken.add(name)
        with blame(name):
            limits.vector("the position", body.box.origin)
            limits.vector("the size", body.box.size, limits.SIZE)
        yield replace(body, name=name)
