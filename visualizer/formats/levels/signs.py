"""What suggests that tiles and objects are walls, from the surest sign to the weakest."""

import re
from collections import Counter
from collections.abc import Collection, Container, Iterator
from typing import Literal, NamedTuple

import numpy as np

from visualizer.formats.levels import meanings
from visualizer.formats.levels.meanings import (
    GROUND,
    PLATFORM,
    SURELY_SOLID,
    is_marked_solid,
    layer_word,
    own_words,
    plain,
)
from visualizer.scenes.model.parts import GAPLESS_FROM, Parts, PartType

_GROUNDLIKE = re.compile(f"{GROUND.pattern}|slope|ramp|platform|ceiling")
_FEWEST_COLLIDERS = 3


class Sign(NamedTuple):
    weight: Literal["statement", "hint", "weak hint", "last resort", "doubt"]
    """Every statement counts. Hints count until the level has ground, and a doubt never does."""
    why: str
    sorts: list[PartType]
    against: str = ""
    """Why they might be free all the same."""


def is_in_a_solid_layer(sort: PartType) -> bool:
    said = {name: value for name, value in sort.layer_properties.items() if name != "static"}
    return bool(meanings.said_solid(said) or SURELY_SOLID.search(plain(sort.layer)))


def is_scenery(sort: PartType) -> bool:
    return bool(meanings.SCENERY.search(plain(sort.layer))) and not is_in_a_solid_layer(sort)


def _is_a_region(sort: PartType) -> bool:
    words = (*own_words(sort), layer_word(sort))
    return not sort.is_in_a_grid and any(map(meanings.REGION.search, words))


def _is_in_the_ground(sort: PartType) -> bool:
    return bool(GROUND.search(plain(sort.layer)) or PLATFORM.search(layer_word(sort)))


def _is_like_ground(sort: PartType) -> bool:
    return all(map(_GROUNDLIKE.search, own_words(sort)))


def signs_among(candidates: list[PartType], parts: Parts) -> Iterator[Sign]:
    front = [sort for sort in candidates if not is_scenery(sort) and not _is_a_region(sort)]
    cells = [sort for sort in candidates if sort.form == "cell"]
    all_tiles = [sort for sort in candidates if sort.form == "tile"]
    # Beside an IntGrid, tiles are art unless they are marked.
    tiles = [sort for sort in front if sort.form == "tile" and not cells]
    objects = [sort for sort in front if not sort.is_in_a_grid]
    shapes = [sort for sort in objects if sort.form == "shape"]
    gapless = _gapless_layers(parts)

    yield from _value_signs(cells, gapless)
    walled = [sort for sort in objects if any(map(meanings.WALL.fullmatch, own_words(sort)))]
    homes = {sort.layer for sort in walled if is_in_a_solid_layer(sort)}
    kin = [sort for sort in shapes if sort.layer in homes and _is_like_ground(sort)]
    yield Sign("statement", "it is named as a wall, or lies with such objects", walled + kin)
    in_solid_layers = [sort for sort in (*tiles, *objects) if is_in_a_solid_layer(sort)]
    homeless = [sort for sort in in_solid_layers if sort.layer not in homes]
    yield Sign("statement", "its layer is named or marked for collision", homeless)
    marked = _marked_and_shaped(all_tiles)
    in_front = [sort for sort in marked if not is_scenery(sort)]
    yield Sign("statement", "a property marks it as solid", in_front or marked)
    yield Sign("doubt", "a property marks it as solid, though its layer is scenery", marked)

    yield Sign("hint", "its layer is named or marked for collision", in_solid_layers)
    bare = [sort for sort in shapes if _is_in_the_ground(sort) and _is_like_ground(sort)]
    yield Sign("hint", "it is a plain shape in a layer named like the ground", bare)
    gappy = [sort for sort in tiles if sort.layer not in gapless]
    yield Sign("hint", "its layer is named like the ground", [*filter(_is_in_the_ground, gappy)])
    shaped = _mostly_shaped(parts, tiles)
    yield Sign("weak hint", "it has a collision shape, as most of its layer has", shaped)
    unnamed = [sort for sort in shapes if not own_words(sort) and not sort.outlines[0].is_open]
    amounts = Counter(sort.layer for sort in unnamed)
    many = [sort for sort in unnamed if amounts[sort.layer] >= _FEWEST_COLLIDERS]
    yield Sign("last resort", "it is a shape with no name", unnamed)
    yield Sign("doubt", "it is one of several shapes with no name", many)

    # Games that have only a background and a foreground walk on the foreground.
    foreground = [sort for sort in all_tiles if "foreground" in layer_word(sort)]
    pool = cells or gappy or foreground or ([] if objects else tiles)
    first = [sort for sort in pool if sort.layer == pool[0].layer]
    yield Sign("last resort", "no layer looks more like the ground", first)


def _gapless_layers(parts: Parts) -> Container[str]:
    if parts.project.sorts:
        return parts.project.gapless_layers
    full = (g for g in parts.grids if np.count_nonzero(g.cells) >= GAPLESS_FROM * g.cells.size)
    return {grid.name for grid in full}


def _value_signs(cells: list[PartType], gapless: Container[str]) -> Iterator[Sign]:
    """Of IntGrid values."""

    def named(pattern: re.Pattern[str], among: Collection[PartType]) -> list[PartType]:
        return [sort for sort in among if any(map(pattern.search, own_words(sort)))]

    barriers, rock = named(meanings.BARRIER, cells), named(meanings.ROCK, cells)
    # Where no cell is empty, the level is seen from above, and its ground is walked over.
    from_above = {sort.layer for sort in barriers if sort.layer in gapless}
    from_above -= {sort.layer for sort in named(meanings.AIR, cells)}
    floors = [
        s for s in named(meanings.FLOOR, cells) if s.layer in from_above and s not in barriers
    ]
    standing = [sort for sort in cells if sort not in floors]

    in_solid = [s for s in standing if is_in_a_solid_layer(s) or "wall" in layer_word(s)]
    kept = [sort for sort in in_solid if own_words(sort) or not {*rock} & {*in_solid}]
    yield Sign("statement", "its IntGrid layer is named for collision", kept)
    rock = [sort for sort in rock if sort in standing]
    yield Sign("statement", "its value is named like a wall or the ground", rock)

    homes = {sort.layer for sort in named(meanings.WALLED, cells)} | from_above
    beside = [sort for sort in standing if sort.layer in homes and sort not in (*kept, *rock)]
    harmless = named(meanings.PASSABLE, beside) + named(meanings.SCENERY, beside)
    harmless += named(meanings.REGION, beside)
    unknown = [s for s in beside if own_words(s) and s not in harmless and s.layer not in gapless]
    yield Sign(
        "statement",
        "it shares its IntGrid layer with walls",
        [sort for sort in beside if sort in barriers or sort in unknown],
        "nothing but the walls in its layer suggests that it is solid",
    )
    yield Sign("doubt", "it is named like an obstacle", barriers)
    yield Sign("doubt", "it is named like the ground", named(meanings.ROCK, floors))
    layers = {sort.layer for sort in (*kept, *rock)}
    others = [s for s in standing if s.layer in layers and s not in named(meanings.PASSABLE, [s])]
    yield Sign("doubt", "it shares its IntGrid layer with walls", others)


def _marked_and_shaped(tiles: list[PartType]) -> list[PartType]:
    """Whoever marks some tiles as solid means the plain ones beside them not to be."""
    layers = {sort.layer for sort in tiles if is_marked_solid(sort) and not sort.is_marked_apart}
    return [s for s in tiles if s.layer in layers and (is_marked_solid(s) or s.outlines)]


def _mostly_shaped(parts: Parts, tiles: list[PartType]) -> list[PartType]:
    found, shaped = list[PartType](), {sort for sort in tiles if sort.outlines}
    for grid in parts.grids:
        cells = grid.holding(shaped)
        if cells and 2 * np.isin(grid.cells, cells).sum() > np.count_nonzero(grid.cells):
            found += [sort for cell in cells for sort in grid.sorts[cell] if sort in shaped]
    return found


def within_named_layers(sorts: list[PartType]) -> Iterator[PartType]:
    """The walls among those of the layers that the user has named as solid."""
    marked = _marked_and_shaped([s for s in sorts if s.is_in_a_grid and not is_in_a_solid_layer(s)])
    choosy, kept = {sort.layer for sort in marked}, set(marked)
    for sort in sorts:
        is_by_layer = is_in_a_solid_layer(sort) or _GROUNDLIKE.search(layer_word(sort))
        if sort.is_in_a_grid:
            is_wall = sort.layer not in choosy or sort in kept
        else:
            is_unclassed = all(_GROUNDLIKE.search(plain(name)) for name in sort.classes)
            is_plain = sort.form != "picture" and is_unclassed and not _is_a_region(sort)
            is_wall = bool(is_by_layer or is_plain or is_marked_solid(sort))
        if is_wall:
            yield sort
