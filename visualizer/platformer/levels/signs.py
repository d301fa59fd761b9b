"""What suggests that a part of a level is a wall: its name, its layer, its marks and its shape."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from visualizer.platformer.levels import meanings
from visualizer.platformer.levels.meanings import (
    GROUND,
    PLATFORM,
    SURELY_SOLID,
    is_marked_solid,
    layer_word,
    own_words,
    plain,
)
from visualizer.platformer.scenes.level import GAPLESS_FROM, Parts, PartType

_GROUNDLIKE = re.compile(f"{GROUND.pattern}|slope|ramp|platform|ceiling")
_FEWEST_COLLIDERS = 3


class Sign(NamedTuple):
    weight: Literal["statement", "hint", "weak hint", "last resort", "doubt"]
    """Every statement counts. Hints count until the level has ground, and a doubt never does."""
    why: str
    types: list[PartType]
    against: str = ""
    """Why they might be free all the same."""


def is_in_a_solid_layer(part: PartType) -> bool:
    said = {name: value for name, value in part.layer_properties.items() if name != "static"}
    return bool(meanings.said_solid(said) or SURELY_SOLID.search(plain(part.layer)))


def is_scenery(part: PartType) -> bool:
    return bool(meanings.SCENERY.search(plain(part.layer))) and not is_in_a_solid_layer(part)


def _is_a_region(part: PartType) -> bool:
    words = (*own_words(part), layer_word(part))
    return not part.is_in_a_grid and any(map(meanings.REGION.search, words))


def _is_in_the_ground(part: PartType) -> bool:
    return bool(GROUND.search(plain(part.layer)) or PLATFORM.search(layer_word(part)))


def _is_like_ground(part: PartType) -> bool:
    return all(map(_GROUNDLIKE.search, own_words(part)))


def signs_among(candidates: list[PartType], parts: Parts) -> Iterator[Sign]:
    """What suggests that tiles and objects are walls, from the surest sign to the weakest."""
    found = _Candidates(candidates, _gapless_layers(parts))
    yield from _value_signs(found.cells, found.gapless_layers)
    yield from _statements(found)
    yield from _hints(found, parts)
    yield from _last_resorts(found)


class _Candidates:
    """What might be a wall, by its form. Scenery and regions are only among `all_tiles`."""

    def __init__(self, types: list[PartType], gapless_layers: Container[str]) -> None:
        front = [part for part in types if not is_scenery(part) and not _is_a_region(part)]
        self.gapless_layers = gapless_layers
        self.cells, self.all_tiles = _of_form("cell", types), _of_form("tile", types)
        # Beside an IntGrid, tiles are art unless they are marked.
        self.tiles = [] if self.cells else _of_form("tile", front)
        self.tiles_with_gaps = [part for part in self.tiles if part.layer not in gapless_layers]
        self.objects = [part for part in front if not part.is_in_a_grid]
        self.shapes = _of_form("shape", front)
        self.in_solid_layers = list(filter(is_in_a_solid_layer, self.tiles + self.objects))


def _of_form(form: str, types: list[PartType]) -> list[PartType]:
    return [part for part in types if part.form == form]


def _named(pattern: re.Pattern[str], types: list[PartType]) -> list[PartType]:
    return [part for part in types if any(map(pattern.search, own_words(part)))]


def _layers_of(types: Iterable[PartType]) -> set[str]:
    return {part.layer for part in types}


def _statements(found: _Candidates) -> Iterator[Sign]:
    walls = [part for part in found.objects if any(map(meanings.WALL.fullmatch, own_words(part)))]
    homes = _layers_of(filter(is_in_a_solid_layer, walls))
    alike = [part for part in found.shapes if part.layer in homes and _is_like_ground(part)]
    yield Sign("statement", "it is named as a wall, or lies with such objects", walls + alike)
    others = [part for part in found.in_solid_layers if part.layer not in homes]
    yield Sign("statement", "its layer is named or marked for collision", others)
    marked = _marked_and_shaped(found.all_tiles)
    in_front = [part for part in marked if not is_scenery(part)]
    yield Sign("statement", "a property marks it as solid", in_front or marked)
    yield Sign("doubt", "a property marks it as solid, though its layer is scenery", marked)


def _hints(found: _Candidates, parts: Parts) -> Iterator[Sign]:
    yield Sign("hint", "its layer is named or marked for collision", found.in_solid_layers)
    bare = [part for part in found.shapes if _is_in_the_ground(part) and _is_like_ground(part)]
    yield Sign("hint", "it is a plain shape in a layer named like the ground", bare)
    ground = list(filter(_is_in_the_ground, found.tiles_with_gaps))
    yield Sign("hint", "its layer is named like the ground", ground)
    shaped = _mostly_shaped(parts, found.tiles)
    yield Sign("weak hint", "it has a collision shape, as most of its layer has", shaped)


def _last_resorts(found: _Candidates) -> Iterator[Sign]:
    unnamed = [s for s in found.shapes if not own_words(s) and not s.outlines[0].is_open]
    amounts = Counter(part.layer for part in unnamed)
    many = [part for part in unnamed if amounts[part.layer] >= _FEWEST_COLLIDERS]
    yield Sign("last resort", "it is a shape with no name", unnamed)
    yield Sign("doubt", "it is one of several shapes with no name", many)
    # Games that have only a background and a foreground walk on the foreground.
    foreground = [part for part in found.all_tiles if "foreground" in layer_word(part)]
    pool = found.cells or found.tiles_with_gaps or foreground
    if not pool and not found.objects:
        pool = found.tiles
    first = [part for part in pool if part.layer == pool[0].layer]
    yield Sign("last resort", "no layer looks more like the ground", first)


def _gapless_layers(parts: Parts) -> Container[str]:
    if parts.project.types:
        return parts.project.gapless_layers
    full = (g for g in parts.grids if np.count_nonzero(g.cells) >= GAPLESS_FROM * g.cells.size)
    return {grid.name for grid in full}


def _value_signs(cells: list[PartType], gapless: Container[str]) -> Iterator[Sign]:
    """Of IntGrid values."""
    barriers, rock = _named(meanings.BARRIER, cells), _named(meanings.ROCK, cells)
    # Where no cell is empty, the level is seen from above, and its ground is walked over.
    from_above = {layer for layer in _layers_of(barriers) if layer in gapless}
    from_above -= _layers_of(_named(meanings.AIR, cells))
    ground = [part for part in _named(meanings.FLOOR, cells) if part.layer in from_above]
    floors = _without(ground, barriers)
    standing = _without(cells, floors)
    by_layer = _in_collision_layers(standing, rock)
    by_name = _without(rock, floors)
    yield Sign("statement", "its IntGrid layer is named for collision", by_layer)
    yield Sign("statement", "its value is named like a wall or the ground", by_name)

    homes = _layers_of(_named(meanings.WALLED, cells)) | from_above
    beside = [part for part in _without(standing, by_layer + by_name) if part.layer in homes]
    likely = [part for part in beside if part in barriers or _has_an_unknown_name(part, gapless)]
    against = "nothing but the walls in its layer suggests that it is solid"
    yield Sign("statement", "it shares its IntGrid layer with walls", likely, against)
    yield Sign("doubt", "it is named like an obstacle", barriers)
    yield Sign("doubt", "it is named like the ground", _named(meanings.ROCK, floors))
    layers, passable = _layers_of(by_layer + by_name), _named(meanings.PASSABLE, standing)
    others = [part for part in _without(standing, passable) if part.layer in layers]
    yield Sign("doubt", "it shares its IntGrid layer with walls", others)


def _without(types: list[PartType], others: list[PartType]) -> list[PartType]:
    return [part for part in types if part not in others]


def _in_collision_layers(values: list[PartType], rock: list[PartType]) -> list[PartType]:
    """Beside a value that is named like rock, one with no name is left out."""
    found = [part for part in values if is_in_a_solid_layer(part) or "wall" in layer_word(part)]
    return list(filter(own_words, found)) if {*rock} & {*found} else found


def _has_an_unknown_name(part: PartType, gapless: Container[str]) -> bool:
    harmless = meanings.PASSABLE, meanings.SCENERY, meanings.REGION
    is_known = any(_named(pattern, [part]) for pattern in harmless)
    return bool(own_words(part)) and not is_known and part.layer not in gapless


def _marked_and_shaped(tiles: list[PartType]) -> list[PartType]:
    """Whoever marks some tiles as solid means the plain ones beside them not to be."""
    layers = {part.layer for part in tiles if is_marked_solid(part) and not part.is_marked_apart}
    return [s for s in tiles if s.layer in layers and (is_marked_solid(s) or s.outlines)]


def _mostly_shaped(parts: Parts, tiles: list[PartType]) -> list[PartType]:
    found, shaped = list[PartType](), {part for part in tiles if part.outlines}
    for grid in parts.grids:
        cells = grid.holding(shaped)
        if cells and 2 * np.isin(grid.cells, cells).sum() > np.count_nonzero(grid.cells):
            found += [part for cell in cells for part in grid.types[cell] if part in shaped]
    return found


def within_named_layers(types: list[PartType]) -> Iterator[PartType]:
    """The walls among those of the layers that the user has named as solid."""
    marked = _marked_and_shaped([s for s in types if s.is_in_a_grid and not is_in_a_solid_layer(s)])
    choosy, kept = {part.layer for part in marked}, set(marked)
    for part in types:
        is_by_layer = is_in_a_solid_layer(part) or _GROUNDLIKE.search(layer_word(part))
        if part.is_in_a_grid:
            is_wall = part.layer not in choosy or part in kept
        else:
            is_unclassed = all(_GROUNDLIKE.search(plain(name)) for name in part.classes)
            is_plain = part.form != "picture" and is_unclassed and not _is_a_region(part)
            is_wall = bool(is_by_layer or is_plain or is_marked_solid(part))
        if is_wall:
            yield part
