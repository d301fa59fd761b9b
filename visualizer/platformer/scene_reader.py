"""Reading scene files, and the images and levels that they name."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError, blame, choose, warning
from visualizer.core.files import is_file, normalised, read_text
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.limits import Range
from visualizer.core.samples import referred_to
from visualizer.core.settings import read_settings, readers_of
from visualizer.core.tables import Table, check_version, to_number, to_vector
from visualizer.core.toml import parse_toml
from visualizer.platformer.as_mask import masked
from visualizer.platformer.files import LDTK_LEVEL, LDTK_PROJECT, TILED, format_of
from visualizer.platformer.options import OpenOptions
from visualizer.platformer.pipeline.behaviours import BEHAVIOURS
from visualizer.platformer.scenes.art import Art, Stamp
from visualizer.platformer.scenes.ground import Terrain
from visualizer.platformer.scenes.level import LevelOptions
from visualizer.platformer.scenes.outlines import Outline
from visualizer.platformer.scenes.route import Tour
from visualizer.platformer.scenes.rules import rule_changes
from visualizer.platformer.scenes.scene import Body, Keys, Scene
from visualizer.platformer.scenes.tiles import EMPTY, Tilemap
from visualizer.referee.solids import CORNERS, ONE_WAY_FACES, PARTS, Tile
from visualizer.terrain.masks.picture import read_picture
from visualizer.terrain.normals.methods import BUILT_IN
from visualizer.terrain.normals.probing import SearchSettings
from visualizer.usercode.function import split_spec
from visualizer.usercode.moving import MOVE

VERSION = 1
KEY_NAMES = {name.lower(): key for name, key in Keys.__members__.items()}
_READ_KEYS = {**KEY_NAMES, "up": Keys.JUMP}
SPECIAL_ATTRIBUTES = ("ice", "water", "hurts", "fire")

_TABLES = ("overrides", "cure", "tilemap", "object", "mask")
_PLAY = ("rules", "gravity", "ticks", "input", "top_down")
_SCENE = ("version", "about", *_PLAY, "art", "art_level", "notes", "found_with", *_TABLES)
_ROUTE = ("path", "speed", "leg_ticks", "once")
_IMAGE = ("image", "solid", "invert", "outside", *vars(SearchSettings()))
_MASK = (*_IMAGE, "polygons", "lines", "offset", "steepest")
_TILEMAP = ("tile_size", "rows", "legend", "offset", "velocity", *_ROUTE)
_TILE = ("solid", "slope", "part", "one_way", "attributes")
_OBJECT = ("name", "box", "behaviour", *readers_of(Body), *_ROUTE)
_LEG_TICKS = Range(0, limits.TICKS.high)
# Room for the most cells, bodies and input together. Parsing more only to refuse it takes long.
_MOST_CHARACTERS = 12_000_000


def read(path: Path, options: LevelOptions) -> Scene:
    text = read_text(path)
    _refuse_giants(text)
    if path.suffix.lower() != ".toml" and "version" not in text.lower():
        raise InputError(
            "this is not a scene. If it is a level of tile numbers or of characters, end its name "
            "with .csv or .txt"
        )
    return scene_from(parse_toml(text), path.parent)


def _refuse_giants(text: str) -> None:
    if text.count("[[object]]") > limits.BODIES:
        raise InputError(f"there are more objects than the limit of {limits.BODIES:,}")
    if len(text) > limits.CELLS:
        limits.check_cells(sum(map(len, re.findall(r'[\[,]\s*"([^"\n]*)"', text))))
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"the file is over the limit of {_MOST_CHARACTERS:,} characters")


def scene_from(raw: Mapping[str, Any], folder: Path = Path()) -> Scene:
    check_version(raw, VERSION)
    table = Table(raw, _SCENE)
    tilemaps = []
    for place, fields in table.each("tilemap", limits.TILEMAPS):
        with blame(place):
            tilemaps.append(_tilemap(Table(fields, _TILEMAP)))
    limits.check_cells(sum(tilemap.columns * len(tilemap.rows) for tilemap in tilemaps))
    bodies: dict[str, Body] = {}
    for place, fields in table.each("object", limits.BODIES):
        with blame(place):
            body = _body(Table(fields, _OBJECT))
            if bodies.setdefault(body.name, body) is not body:
                raise InputError(f"the name '{body.name}' is repeated; each object needs its own")
    terrains = []
    for place, fields in table.each("mask", limits.MASKS):
        with blame(place):
            terrains.append(_terrain(Table(fields, _MASK), folder))
    art, warnings = None, tuple[str, ...]()
    if "art" in table:
        art, warnings = read_art(table.text("art", ""), folder, table.text("art_level", None))
    return Scene(
        terrains=tuple(terrains),
        art=art,
        notes=tuple(dict.fromkeys((*warnings, *table.texts("notes")))),
        bodies=tuple(bodies.values()),
        tilemaps=tuple(tilemaps),
        overrides=dict(rule_changes(table, "overrides")),
        cure=dict(rule_changes(table, "cure")),
        keys=_keys(table),
        about=table.text("about", ""),
        found_with=_found_with(table.text("found_with", ""), folder),
        **read_settings(Scene, table),
    )


def _found_with(spec: str, folder: Path) -> str:
    """Its file is named from the scene's folder, or else from the one that was hunted in."""
    if not spec:
        return ""
    with blame("found_with"):
        file, name = split_spec(spec, MOVE.usual_name)
        # A later hunt moves it one folder down.
        places = (referred_to(file, at) for at in (folder, folder / ".."))
        path = next(filter(is_file, places), None)
    return f"{normalised(path) if path else file}:{name}"


def _tilemap(table: Table) -> Tilemap:
    table.require("rows")
    legend = {}
    for character, fields in table.mapping("legend").items():
        with blame(f"legend '{character}'"):
            if len(character) != 1:
                raise InputError("a legend's key is one character")
            legend[character] = _tile(Table(fields, _TILE))
    rows = table.texts("rows")
    if isinstance(table.raw("rows"), str):
        rows = rows[0].strip("\n").split("\n")
    for serial, row in enumerate(rows, 1):
        if unknown := set(row).difference(legend, EMPTY):
            column = min(map(row.index, unknown))
            raise InputError(
                f"rows: {row[column]!r} in row {serial}, column {column + 1} is not in the legend; "
                f"add it there, or use '{EMPTY}' for an empty cell"
            )
    if isinstance(table.raw("tile_size"), list):
        size = table.vector("tile_size", ZERO, limits.TILE_SIZE)
    else:
        size = Vec(*[table.number("tile_size", 32.0, limits.TILE_SIZE)] * 2)
    route = _route(table)
    if route is None and "speed" in table:
        raise InputError("speed needs a path")
    offset, velocity = table.vector("offset", ZERO), table.vector("velocity", ZERO, limits.SPEED)
    return Tilemap(tuple(rows), legend, size, offset, velocity, route)


def _terrain(table: Table, folder: Path) -> Terrain:
    steepest = table.number("steepest", Terrain.steepest, limits.STEEPEST)
    if "polygons" in table or "lines" in table:
        if "image" in table:
            raise InputError("image contradicts polygons and lines; give one or the others")
        return replace(Terrain.drawn(_outlines(table)), steepest=steepest)
    table.require("image")
    path = referred_to(table.text("image", ""), folder).absolute()
    options = OpenOptions(**read_settings(OpenOptions, table))
    table.word("method", None, BUILT_IN)  # A scene never runs the user's own.
    settings = SearchSettings(**read_settings(SearchSettings, table))
    picture, _, mask = masked(read_picture(path), options)
    offset = table.vector("offset", ZERO)
    return Terrain(path, picture, mask, options.invert, offset, settings, steepest)


def _outlines(table: Table) -> list[Outline]:
    outlines = []
    for name, fewest in (("polygons", 3), ("lines", 2)):
        for points in table.items(name):
            if not isinstance(points, list) or len(points) < fewest:
                raise InputError(f"each of {name} must be a list of at least {fewest} points")
            corners = tuple(to_vector(f"each point of {name}", point) for point in points)
            outlines.append(Outline(corners, is_open=name == "lines"))
    if not outlines:
        raise InputError("there is no polygon and no line")
    return outlines


def _tile(table: Table) -> Tile:
    slope, one_way = table.word("slope", None, CORNERS), table.word("one_way", None, ONE_WAY_FACES)
    solid = table.flag("solid", bool(slope or one_way))
    if "part" in table and not slope:
        raise InputError("part needs a slope")
    if (slope or one_way) and not solid:
        raise InputError(f"{'slope' if slope else 'one_way'} contradicts solid = false")
    if one_way and (one_way == "slope") != bool(slope):
        must, needs = 'on a slope one_way must be "slope"', 'one_way = "slope" needs a slope'
        raise InputError(must if slope else needs)
    names = (n.lower() if n.lower() in SPECIAL_ATTRIBUTES else n for n in table.texts("attributes"))
    part = table.word("part", "whole", PARTS)
    return Tile(solid, slope, part, one_way, tuple(dict.fromkeys(names)))


def _route(table: Table) -> Tour | None:
    if "path" not in table:
        if "leg_ticks" in table or "once" in table:
            raise InputError("leg_ticks and once need a path")
        return None
    if any(table.vector("velocity", ZERO)):
        raise InputError("path contradicts velocity; give speed instead")
    points = tuple(to_vector("each point of path", point) for point in table.items("path"))
    once = table.flag("once", False)
    ticks = tuple(to_number("each of leg_ticks", n, _LEG_TICKS) for n in table.items("leg_ticks"))
    if "leg_ticks" in table and "speed" in table:
        raise InputError("leg_ticks contradicts speed; give one")
    if "leg_ticks" in table and len(ticks) != (legs := len(points) + (not once)):
        raise InputError(f"leg_ticks must have a number for each of the path's {legs} legs")
    return Tour(points, table.number("speed", Tour.speed, limits.PACE), ticks, once)


def _body(table: Table) -> Body:
    table.require("name", "box")
    if not table.text("name", "").strip():
        raise InputError("name must not be empty")
    behaviour, route = table.word("behaviour", Body.behaviour, BEHAVIOURS), _route(table)
    if (behaviour == "path") != (route is not None):
        raise InputError('path and behaviour = "path" need each other')
    for name, users in (("speed", ("player", "path")), ("jump", ("player",))):
        if name in table and behaviour not in users:
            raise InputError(f"{name} applies only to the behaviour {' or '.join(users)}")
    # On a path, the speed is the path's.
    given: dict[str, Any] = read_settings(Body, table) | ({"speed": Body.speed} if route else {})
    name, box = table.text("name", ""), table.box("box", Box(0, 0, 1, 1))
    return Body(name, box, behaviour=behaviour, route=route, **given)


def _keys(scene: Table) -> bytes:
    keys = bytearray()
    for place, fields in scene.each("input", int(limits.TICKS.high)):
        with blame(place):
            table = Table(fields, ("from", "to", "keys"))
            table.require("from", "keys")
            first = table.whole("from", 1, limits.TICKS)
            last = table.whole("to", first, Range(first, limits.TICKS.high))
            names = (choose("key", name, _READ_KEYS) for name in table.texts("keys"))
            held = sum({_READ_KEYS[name] for name in names})
            keys += bytes(max(0, last - len(keys)))
            also_held = bytes(before | held for before in range(256))
            keys[first - 1 : last] = keys[first - 1 : last].translate(also_held)
    return bytes(keys)


def read_art(
    reference: str, folder: Path, level: str | None = None
) -> tuple[Art | None, tuple[str, ...]]:
    """An image or a level; and a warning in its place if it cannot be read."""
    try:
        path = referred_to(reference, folder).absolute()
        if (kind := format_of(path)) == TILED:
            from visualizer.platformer.levels.tiled.layers import TiledMap
            from visualizer.platformer.levels.tiled.level import art_of

            with blame(path):
                return art_of(TiledMap(path)), ()
        if kind in (LDTK_PROJECT, LDTK_LEVEL):
            from visualizer.platformer.levels.ldtk.level import read_level_file

            with blame(path):
                return read_level_file(path, level).art, ()
        picture = read_picture(path)
        return Art(path, (Stamp(picture.rgba_image(), picture.bounds),)), ()
    except InputError as error:
        return None, (warning(f"the art is not drawn. {error.brief}."),)
