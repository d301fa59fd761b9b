"""One sector of a `.stl` level as a scene."""

import itertools
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, suggest
from visualizer.core.files import find_file
from visualizer.core.geometry import ZERO, Box, Vec, clamp
from visualizer.core.text import parse_number
from visualizer.platformer.levels.assembling import scene_of, with_player
from visualizer.platformer.levels.importing import Cells, check_tile_count, id_counts, tilemap_of
from visualizer.platformer.levels.notes import Notes
from visualizer.platformer.levels.supertux.lisp import SExpression, read_lisp
from visualizer.platformer.levels.supertux.tileset import Defined, find_data_file, read_tileset
from visualizer.platformer.scenes.level import Level, LevelOptions
from visualizer.platformer.scenes.route import Tour
from visualizer.platformer.scenes.scene import Body, Scene
from visualizer.platformer.scenes.tiles import Tilemap
from visualizer.referee.solids import SOLID, Tile
from visualizer.terrain.masks.picture import read_picture

TICKS_A_SECOND = 64
_SECONDS = limits.Range(0, 1e5)
_TILE = Vec(32, 32)
_SIDE = limits.Range(0, limits.CELLS)
_SOLID_FROM_ALPHA = 0.25
_SMALL_TUX = Body("player", Box(0, 0, 31.8, 30.8), behaviour="player", speed=5, jump=9)
_BRICKS = ("brick", "heavy-brick", "heavy_brick")
_BLOCKS = (*_BRICKS, "bonusblock", "infoblock", "invisible_block", "unstable_tile", "weak_block")
_PLATFORM = "images/objects/flying_platform/flying_platform.sprite"
_USED = ("name", "gravity", "tilemap", "path", "spawnpoint")


class Travel(NamedTuple):
    start: Vec
    route: Tour | None = None


def place_of(entry: SExpression) -> Vec:
    return Vec(entry.number("x"), entry.number("y"))


def travel_of(
    owner: SExpression, named_paths: dict[str, SExpression], notes: Notes
) -> Travel | None:
    """None for something with no path."""
    path = owner.first("path")
    if reference := owner.text("path-ref"):
        if reference not in named_paths:
            notes.leave_out(f"the missing path '{reference}'")
        path = named_paths.get(reference)
    path = path and (path.first("path") or path)
    if path is None or not (nodes := list(path.each("node"))):
        return None
    last = len(nodes) - 1
    first = int(clamp(owner.number("starting-node"), 0, last))
    if owner.first("handle"):
        notes.count("Placed by its corner, as a path's handle is not used", owner.name)
    start = place_of(nodes[first])
    if not last:
        return Travel(start)
    if not owner.flag("running", owner.name != "tilemap"):
        notes.count("Standing still, as it waits for a script", owner.name)
        return Travel(start)
    if any(_is_curved(node) for node in nodes):
        notes.count("Moving from node to node, with no curve or easing", owner.name)

    return Travel(start, _tour(nodes, first, path.text("mode", "circular")))


def _tour(nodes: list[SExpression], first: int, mode: str) -> Tour | None:
    last = len(nodes) - 1
    order = list(range(first, last + 1))
    if mode == "pingpong":
        order += [*range(last - 1, 0, -1), *range(first + 1)]
    elif mode != "oneshot":
        order += range(first + 1)
    # A stretch takes the same time both ways.
    timed = map(min, itertools.pairwise(order)) if mode == "pingpong" else order[:-1]
    seconds = (nodes[index].number("time", 1, _SECONDS) for index in timed)
    stops = order[1:] if mode == "oneshot" else order[1:-1]
    points = tuple(place_of(nodes[index]) for index in stops)
    ticks = tuple(time * TICKS_A_SECOND for time in seconds)
    return Tour(points, leg_ticks=ticks, once=mode == "oneshot") if stops else None


def _is_curved(node: SExpression) -> bool:
    handles = (
        node.number(f"bezier_{end}_{axis}", node.number(axis)) != node.number(axis)
        for end in ("before", "after")
        for axis in "xy"
    )
    return node.text("easing", "EaseNone") != "EaseNone" or any(handles)


def read(path: Path, options: LevelOptions) -> Scene:
    level = read_lisp(path, "supertux-level")
    sectors: dict[str, SExpression] = {}
    for serial, sector in enumerate(level.each("sector"), 1):
        own = sector.text("name", "unnamed")
        sectors[f"{own} {serial}" if own in sectors else own] = sector
    if not sectors:
        if level.number("version", 1) < 2:
            raise InputError("levels of version 1 are not read; save it again in SuperTux's editor")
        raise InputError("the level has no sector")
    name = _sector_name(options.sector, list(sectors))
    reference = level.text("tileset", "images/tiles.strf")
    tileset = options.tileset or find_data_file(path, reference)
    if tileset is None:
        raise InputError(
            f"its tileset {reference} is in no folder above it; put it beside the level, or give "
            "--tileset"
        )
    reader = _Sector(sectors[name], read_tileset(tileset), tileset)
    if others := [other for other in sectors if other != name]:
        reader.notes.say(f"This is the sector {name}. The others: {', '.join(others)}.")
    with blame(f"sector {name}"):
        scene = reader.scene()
    about = f"{level.text('name', path.stem)}. {scene.about}"
    return replace(scene, about=about, level=Level(options, tuple(sectors), name))


def _sector_name(wanted: str | None, names: list[str]) -> str:
    spellings = {name.lower(): name for name in names}
    if wanted is None:
        return spellings.get("main", names[0])
    if wanted.lower() not in spellings:
        raise InputError(f"there is no sector '{wanted}'. {suggest(wanted, names)}")
    return wanted if wanted in names else spellings[wanted.lower()]


class _Sector:
    def __init__(self, sector: SExpression, tiles: dict[int, Defined], tileset: Path) -> None:
        self._sector, self._tiles, self._tileset = sector, tiles, tileset
        self._paths = {path.text("name"): path for path in sector.each("path")}
        self._sprite_size = cache(self._read_sprite_size)
        self._cells = 0
        self.notes = Notes()

    def scene(self) -> Scene:
        tilemaps, sector = [], self._sector
        for serial, entry in enumerate(sector.each("tilemap"), 1):
            if not entry.flag("solid"):
                self.notes.leave_out("tilemap that is not solid")
            elif entry.number("alpha", 1) < _SOLID_FROM_ALPHA:
                self.notes.leave_out("solid tilemap that starts faded out")
            else:
                with blame(f"tilemap {serial}"):
                    tilemaps.append(self._tilemap(entry))
        bodies = [body for entry in sector.entries if (body := self._body(entry))]
        gravity = sector.number("gravity", 10, limits.GRAVITY) * 100 / TICKS_A_SECOND**2
        scene = replace(scene_of(tilemaps, bodies), rule_set="supertux-0.6", gravity=gravity)

        spawns = sorted(sector.each("spawnpoint"), key=lambda spawn: spawn.text("name") != "main")
        # Small Tux stands where big Tux's feet would be, or else a tile higher.
        places = [place_of(spawn) + Vec(0, drop) for spawn in spawns[:1] for drop in (32, 0)]
        scene, is_at_spawn = with_player(scene, _SMALL_TUX, places)
        if not is_at_spawn:
            self.notes.say("There is no clear spawn point, so the player starts at a free spot.")
        return replace(scene, notes=self.notes.told())

    def _tilemap(self, entry: SExpression) -> Tilemap:
        width, height = (int(entry.number(side, 0, _SIDE)) for side in ("width", "height"))
        self._cells += max(width, 1) * height
        limits.check_cells(self._cells)
        start, route = travel_of(entry, self._paths, self.notes) or Travel(ZERO)
        cells = _cells(entry.integers("tiles"), width, height)
        tiles = {own: self._tile(own, amount) for own, amount in id_counts(cells).items()}
        return replace(tilemap_of(cells, tiles, _TILE, start), route=route)

    def _tile(self, tile_id: int, amount: int) -> Tile:
        if tile_id not in self._tiles:
            self.notes.count("Empty, as the tileset lacks them", f"tile {tile_id}", amount)
            return Tile()
        tile, stands_for = self._tiles[tile_id]
        if stands_for in _BLOCKS:
            self.notes.count("Kept as plain solids", stands_for, amount)
            return SOLID
        if stands_for:
            self.notes.leave_out(stands_for, amount)
            return Tile()
        return tile

    def _body(self, entry: SExpression) -> Body | None:
        kind = entry.name
        if kind == "invisible_wall":
            size = Vec(entry.number("width", 32), entry.number("height", 32))
            if min(size) >= limits.SIZE.low:
                return Body(kind, Box(*place_of(entry), *size), "static")
        elif kind in _BLOCKS:
            self.notes.count("Kept as plain solids", kind)
            box = Box(*place_of(entry), *self._sprite_size(entry.text("sprite")) or _TILE)
            return Body(kind, box, "static")
        elif kind == "platform" and (known := self._sprite_size(entry.text("sprite", _PLATFORM))):
            start, route = travel_of(entry, self._paths, self.notes) or Travel(place_of(entry))
            behaviour = "path" if route else "constant"
            return Body(kind, Box(*start, *known), "static", behaviour=behaviour, route=route)
        if kind not in _USED:
            self.notes.leave_out(kind)
        return None

    def _read_sprite_size(self, reference: str) -> Vec | None:
        """Its hitbox, or else the size of its first image."""
        with suppress(InputError):
            if file := find_data_file(self._tileset, reference):
                return _size_of(file, self.notes)
        return None


def _size_of(file: Path, notes: Notes) -> Vec | None:
    if file.suffix.lower() == ".sprite":
        action = read_lisp(file, "supertux-sprite").first("action") or SExpression()
        if action.flag("unisolid"):
            notes.count("Solid from every side, though its sprite is unisolid", file.name)
        if (hitbox := action.first("hitbox")) and len(hitbox.words) == 4:
            return limits.vector("hitbox", [parse_number(w) for w in hitbox.words[2:]], limits.SIZE)
        file = find_file(file.parent, action.text("images"))
        if hitbox and len(hitbox.words) == 2:
            # Only an offset: the box is what is left of the image.
            offset = limits.vector("hitbox", [parse_number(word) for word in hitbox.words])
            return limits.vector("hitbox", read_picture(file).bounds.size - offset, limits.SIZE)
    return read_picture(file).bounds.size


def _cells(numbers: list[int], width: int, height: int) -> Cells:
    """A negative number -n stands for n copies of the id after it."""
    if numbers and max(max(numbers), -min(numbers)) >= 1 << 32:
        raise InputError("tiles holds a number too large to be an id or a count")
    values = np.array(numbers, np.int64)
    is_count = values < 0
    if is_count[-1:].any() or (is_count[1:] & is_count[:-1]).any():
        raise InputError("in tiles, a run's negative count is not followed by an id")
    repeats = (~is_count).astype(np.int64)
    repeats[1:][is_count[:-1]] = -values[is_count]
    check_tile_count(int(repeats.sum()), "tiles", width, height)
    return values.repeat(repeats).astype(np.uint32).reshape(height, width)
