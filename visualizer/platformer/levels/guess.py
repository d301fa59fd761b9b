"""Guessing what a game makes solid in a level, by weighing the signs."""

import re
from collections import Counter
from collections.abc import Collection, Container, Hashable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from visualizer.core.geometry import Box
from visualizer.platformer.levels import meanings
from visualizer.platformer.levels.meanings import (
    GROUND,
    PLATFORM,
    SURELY_SOLID,
    is_marked_solid,
    layer_word,
    own_words,
    plain,
    possible_starts,
)
from visualizer.platformer.levels.shapes import is_upright_rectangle
from visualizer.platformer.scenes.level import (
    GAPLESS_FROM,
    CellLayer,
    CloseChoice,
    LevelGuess,
    Parts,
    PartType,
    Ruling,
    Use,
)

_GROUNDLIKE = re.compile(f"{GROUND.pattern}|slope|ramp|platform|ceiling")
_FEWEST_COLLIDERS = 3
_ENOUGH_OF_THE_WIDTH = 0.5
_CELLS_TO_JUDGE_BY = 48
_LIKE_A_PLATFORM = Ruling("one_way", "it is named like a platform, beside other walls")
_USES: dict[str, Use] = {"wall": "walls", "slope": "walls", "one-way": "one_way", "spikes": "hurts"}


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
    """What suggests that tiles and objects are walls, from the surest sign to the weakest."""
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


def guess_uses(parts: Parts, layers: Collection[str] | None) -> LevelGuess:
    """`layers` are the solid ones, if the user has named them."""
    sorts, rulings = _with_the_project(parts), _round_the_start(parts)
    rulings |= {sort: ruling for sort in sorts if (ruling := _never_a_wall(sort))}
    candidates = [sort for sort in sorts if sort not in rulings]
    if layers is None:
        walls, close = _walls(parts, candidates)
        others = [sort for sort in candidates if not is_scenery(sort)]
    else:
        others, close = [sort for sort in candidates if sort.layer in layers], []
        walls = dict.fromkeys(within_named_layers(others), "its layer was named as solid")
    has_plain_walls = any(not _is_a_platform(sort) for sort in walls)
    for sort in dict.fromkeys((*walls, *others)):
        is_marked = sort.is_marked_apart or not sort.is_in_a_grid
        if meanings.one_way_face(sort):
            rulings[sort] = Ruling("one_way", "it is named or marked so")
        elif layers is None and has_plain_walls and _is_a_platform(sort):
            rulings[sort] = _LIKE_A_PLATFORM
        elif sort in walls:
            rulings[sort] = Ruling("walls", walls[sort])
        elif (is_marked and is_marked_solid(sort)) or "ice" in meanings.attributes_of(sort):
            rulings[sort] = Ruling("walls", "it is marked as solid, or as ice")
    # A sign for walls is no reason to doubt what is one-way.
    close = [
        choice._replace(sorts=[s for s in choice.sorts if s not in rulings or choice.use == "free"])
        for choice in close
    ]
    if art := _art_of_platforms(parts, rulings):
        rulings |= dict.fromkeys(art, Ruling("free", "it is art, which colliders already cover"))
        close.insert(0, CloseChoice(art, "one_way", "it is named like a platform"))
    return LevelGuess(rulings, close)


def _with_the_project(parts: Parts) -> list[PartType]:
    """The level's own sorts, and those that only the project's other levels have."""

    def key(sort: PartType) -> Hashable:
        return sort.layer, sort.form, sort.id, sort.classes

    own = {key(sort): sort for sort in parts.sorts}
    return [*dict.fromkeys((*(own.get(key(s), s) for s in parts.project.sorts), *parts.sorts))]


def _round_the_start(parts: Parts) -> dict[PartType, Ruling]:
    starts, rulings = [item.box.centre for item in possible_starts(parts)[:1]], {}
    for sort, box in parts.items:
        is_plain = sort.form == "shape" and not meanings.said_solid(sort.properties)
        is_a_box = len(sort.outlines) == 1 and is_upright_rectangle(sort.outlines[0].points)
        if is_plain and is_a_box and any(map(box.grown(-1).contains, starts)):
            rulings[sort] = Ruling("free", "the player starts inside it")
    return rulings


def _never_a_wall(sort: PartType) -> Ruling | None:
    attributes, said = meanings.attributes_of(sort), meanings.said_solid(sort.properties)
    if meanings.HARMS.intersection(attributes):
        return Ruling("hurts", "it is named or marked so")
    if not (sort.is_in_a_grid or sort.outlines) or meanings.is_spawn(sort):
        return Ruling("free", "it only marks a place")
    if said is False or (said is None and meanings.said_solid(sort.layer_properties) is False):
        is_one_way = said is False and meanings.one_way_face(sort)
        return None if is_one_way else Ruling("free", "a property says so")
    if not said and ({"water", "ladder"} & {*attributes} or meanings.role_of(sort) != "none"):
        return Ruling("free", "it is named like something to pass through or to collect")
    return None


def _is_a_platform(sort: PartType) -> bool:
    words = own_words(sort) or [layer_word(sort)]
    return sort.form != "picture" and any(map(PLATFORM.search, words)) and not is_marked_solid(sort)


def _walls(
    parts: Parts, candidates: list[PartType]
) -> tuple[dict[PartType, str], list[CloseChoice]]:
    """Each with the reason; and the signs that were outweighed."""
    walls, close, has_ground = dict[PartType, str](), list[CloseChoice](), False
    for weight, why, found, against in signs_among(candidates, parts):
        has_tiles = any(sort.is_in_a_grid for sort in walls)
        counts = {"statement": True, "hint": not has_ground, "doubt": False}
        if not counts.get(weight, not (has_ground or has_tiles)):
            close += [CloseChoice(found, "walls", why)] if weight != "last resort" else []
        elif found:
            walls = dict.fromkeys(found, why) | walls
            close += [CloseChoice(found, "free", against)] if against else []
            has_ground = _is_all_the_ground(walls, parts)
    return walls, close


def _is_all_the_ground(walls: Collection[PartType], parts: Parts) -> bool:
    """One invisible wall, or a single marked crate, is not all the ground that there is."""
    if any(s.is_in_a_grid and (parts.project.sorts or is_in_a_solid_layer(s)) for s in walls):
        return True
    whole = parts.extent or Box.covering([Box(0, 0, 0, 0), *parts.boxes_of({*parts.sorts})])
    boxes = list(parts.boxes_of(walls))
    return bool(boxes) and Box.covering(boxes).width >= _ENOUGH_OF_THE_WIDTH * whole.width


def _art_of_platforms(parts: Parts, rulings: dict[PartType, Ruling]) -> list[PartType]:
    """Tiles that only their layer's name makes one-way, and whose colliders lie in another."""
    named = {s for s, ruling in rulings.items() if ruling == _LIKE_A_PLATFORM and s.form == "tile"}
    colliders = {
        sort
        for sort, ruling in rulings.items()
        if ruling.use in ("walls", "one_way")
        and (sort.form != "tile" or is_in_a_solid_layer(sort))
        and sort not in named
    }
    covered = {grid.name for grid in parts.grids if _is_covered(grid, named, colliders, parts)}
    return [sort for sort in parts.sorts if sort in named and sort.layer in covered]


def _is_covered(
    grid: CellLayer, sorts: Container[PartType], colliders: Container[PartType], parts: Parts
) -> bool:
    """Whether most of the tops of some tiles meet a collider."""
    if not (cells := grid.holding(sorts)):
        return False
    is_a_top = np.isin(grid.cells, cells)
    is_a_top[1:] &= ~is_a_top[:-1].copy()
    places, (width, height) = np.argwhere(is_a_top), grid.tile_size
    items = [item for item in parts.items if item.sort in colliders]

    def is_met(row: int, column: int) -> bool:
        # It reaches just above its cell, where a line may have been drawn.
        box = Box((column + 0.25) * width, row * height - 1, width / 2, height).moved(grid.offset)
        near = (item.sort for item in items if item.box.touches(box))
        return any(outline.meets(box) for sort in near for outline in sort.outlines) or any(
            sort.is_in_a_grid and sort in colliders for sort in parts.at(box.centre)
        )

    met = [is_met(*place) for place in places[:: len(places) // _CELLS_TO_JUDGE_BY + 1].tolist()]
    return 2 * sum(met) > len(met)


def guess_symbols(grid: CellLayer) -> LevelGuess:
    """Guessing what is solid in a level of numbers or characters, which has no names to go by."""
    joined = _in_runs(grid)
    rulings = {sort: _ruling(sort, cell in joined) for cell, (sort,) in grid.sorts.items()}
    unknown = [sort for sort in rulings if not (sort.classes or sort.is_blank)]
    lone = [sort for sort in unknown if rulings[sort].use == "free"]
    close = [CloseChoice(lone, "walls", "it is not an empty cell")]
    if blanks := [sort for sort in rulings if sort.is_blank and sort.id]:
        close.append(CloseChoice(blanks, "walls", "only its being the commonest makes it empty"))
    if any(sort.name == "-1" for sort in rulings):
        zeros = [sort for sort in unknown if sort.id == 0]
        close.append(CloseChoice(zeros, "free", "some games take 0 to be empty, as well as -1"))
    return LevelGuess(rulings, close)


def _ruling(sort: PartType, is_in_runs: bool) -> Ruling:
    if sort.classes:
        return Ruling(_USES.get(sort.classes[0], "free"), f"it usually means '{sort.classes[0]}'")
    if sort.is_blank:
        return Ruling("free", "it stands for an empty cell")
    if sort.id is not None:
        return Ruling("walls", "it is a number, and not that of an empty cell")
    if is_in_runs:
        return Ruling("walls", "it lies in runs, as walls do")
    return Ruling("free", "it stands alone, as enemies and things to collect do")


def _in_runs(grid: CellLayer) -> set[int]:
    """The numbers of which most cells have a neighbour of the same number."""
    cells = grid.cells
    has_a_twin = np.zeros(cells.shape, np.bool_)
    for own, twins in ((cells, has_a_twin), (cells.T, has_a_twin.T)):
        is_same = own[1:] == own[:-1]
        twins[1:] |= is_same
        twins[:-1] |= is_same
    amounts = np.bincount(cells.ravel())
    joined = np.bincount(cells[has_a_twin], minlength=len(amounts))
    return set(np.flatnonzero(2 * joined > amounts).tolist())
