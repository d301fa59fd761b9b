"""Guessing what a game makes solid. Signs are tried from the surest, until the level has ground."""

import re
from collections.abc import Collection, Iterator

import numpy as np

from visualizer.core.geometry import Box
from visualizer.formats.levels import meanings
from visualizer.formats.levels.meanings import GROUND, PLATFORM, SURELY_SOLID, layer_word, own_words
from visualizer.formats.levels.shapes import is_upright_rectangle
from visualizer.scenes.model.parts import Parts, Ruling, Sort

_FULL_FROM = 0.95
"""A layer with no gaps is a backdrop, or the floor of a map seen from above."""
_ENOUGH_OF_THE_WIDTH = 0.5
_GROUNDLIKE = re.compile(f"{GROUND.pattern}|slope|ramp|platform|ceiling")


def guess_uses(parts: Parts, layers: Collection[str] | None) -> dict[Sort, Ruling]:
    """`layers` are the solid ones, if the user has named them."""
    rulings: dict[Sort, Ruling] = {}
    starts = [item.box.centre for item in parts.items if meanings.is_spawn(item.sort)][:1]
    for sort, box in parts.items:
        is_plain = sort.form == "shape" and not meanings.said_solid(sort.properties)
        is_a_box = len(sort.outlines) == 1 and is_upright_rectangle(sort.outlines[0].points)
        if is_plain and is_a_box and any(map(box.grown(-1).contains, starts)):
            rulings[sort] = Ruling("free", "the player starts inside it")
    rulings |= {sort: ruling for sort in parts.sorts if (ruling := _never_a_wall(sort))}
    if layers is None:
        walls = _walls(parts, [sort for sort in parts.sorts if sort not in rulings])
        others = [s for s in parts.sorts if s not in rulings and not _is_scenery(s)]
    else:
        others = [s for s in parts.sorts if s not in rulings and s.layer in layers]
        walls = dict.fromkeys(_within_named_layers(others), "its layer was named as solid")
    has_plain_walls = any(not _is_a_platform(sort) for sort in walls)
    for sort in dict.fromkeys((*walls, *others)):
        if meanings.one_way_face(sort):
            rulings[sort] = Ruling("one_way", "it is named or marked so")
        elif layers is None and has_plain_walls and _is_a_platform(sort):
            rulings[sort] = Ruling("one_way", "it is named like a platform, beside other walls")
        elif sort in walls:
            rulings[sort] = Ruling("walls", walls[sort])
        elif (_is_marked(sort) and not sort.is_in_a_grid) or "ice" in meanings.attributes_of(sort):
            rulings[sort] = Ruling("walls", "it is marked as solid, or as ice")
    return rulings


def _never_a_wall(sort: Sort) -> Ruling | None:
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


def _is_marked(sort: Sort) -> bool:
    is_classed = any(word in meanings.SOLID for word in own_words(sort))
    return bool(meanings.said_solid(sort.properties) or is_classed)


def _is_in_a_solid_layer(sort: Sort) -> bool:
    said = {name: value for name, value in sort.layer_properties.items() if name != "static"}
    return bool(meanings.said_solid(said) or SURELY_SOLID.search(meanings.plain(sort.layer)))


def _is_scenery(sort: Sort) -> bool:
    return bool(meanings.SCENERY.search(meanings.plain(sort.layer))) and not _is_in_a_solid_layer(
        sort
    )


def _is_a_platform(sort: Sort) -> bool:
    words = own_words(sort) or [layer_word(sort)]
    return sort.form != "picture" and any(map(PLATFORM.search, words)) and not _is_marked(sort)


def _is_a_region(sort: Sort) -> bool:
    return not sort.is_in_a_grid and any(
        map(meanings.REGION.search, (*own_words(sort), layer_word(sort)))
    )


def _walls(parts: Parts, candidates: list[Sort]) -> dict[Sort, str]:
    walls: dict[Sort, str] = {}
    whole = parts.extent or Box.covering([Box(0, 0, 0, 0), *parts.boxes_of({*parts.sorts})])
    for why, found, is_last_resort in _signs(parts, candidates):
        if is_last_resort and any(sort.is_in_a_grid for sort in walls):
            break
        walls = dict.fromkeys(found, why) | walls
        # One invisible wall, or a single marked crate, is not all the ground that there is.
        spanned = Box.covering(parts.boxes_of(walls)).width if found else 0
        if found and (spanned >= _ENOUGH_OF_THE_WIDTH * whole.width or _is_complete(found)):
            break
    return walls


def _is_complete(found: list[Sort]) -> bool:
    return any(sort.is_in_a_grid and _is_in_a_solid_layer(sort) for sort in found)


def _signs(parts: Parts, candidates: list[Sort]) -> Iterator[tuple[str, list[Sort], bool]]:
    front = [sort for sort in candidates if not _is_scenery(sort) and not _is_a_region(sort)]
    cells = [sort for sort in candidates if sort.form == "cell"]
    tiles = [sort for sort in front if sort.form == "tile" and not cells]
    objects = [sort for sort in front if not sort.is_in_a_grid]
    shapes = [sort for sort in objects if sort.form == "shape"]
    gappy = [
        grid.name
        for grid in parts.grids
        if 0 < np.count_nonzero(grid.cells) < _FULL_FROM * grid.cells.size
    ]

    rock = [sort for sort in cells if meanings.ROCK.search(meanings.plain(sort.name))]
    named = [s for s in cells if _is_in_a_solid_layer(s) or "wall" in layer_word(s)]
    yield (
        "its IntGrid layer is named for collision",
        [s for s in named if s.name or not {*rock} & {*named}],
        False,
    )
    yield "its value is named like a wall or the ground", rock, False

    walled = [sort for sort in objects if any(map(meanings.WALL.fullmatch, own_words(sort)))]
    homes = {sort.layer for sort in walled if _is_in_a_solid_layer(sort)}
    unnamed = [sort for sort in shapes if not own_words(sort)]
    kin = [s for s in shapes if s.layer in homes and all(map(_GROUNDLIKE.search, own_words(s)))]
    yield "it is named as a wall, or lies with such objects", walled + kin, False
    in_solid_layers = [sort for sort in (*tiles, *objects) if _is_in_a_solid_layer(sort)]
    yield "its layer is named or marked for collision", in_solid_layers, False
    yield "a property marks it as solid", _marked_and_shaped(tiles), False

    def is_ground(sort: Sort) -> bool:
        return bool(GROUND.search(meanings.plain(sort.layer)) or PLATFORM.search(layer_word(sort)))

    bare = [s for s in shapes if is_ground(s) and all(map(_GROUNDLIKE.search, own_words(s)))]
    yield "it is a plain shape in a layer named like the ground", bare, False
    grounds = [sort for sort in tiles if is_ground(sort) and sort.layer in gappy]
    yield "its layer is named like the ground", grounds, False
    yield "it has a collision shape, as most of its layer has", _mostly_shaped(parts, tiles), True
    yield "it is a shape with no name", [s for s in unnamed if not s.outlines[0].is_open], True

    # Games that have only a background and a foreground walk on the foreground.
    foreground = [s for s in candidates if s.form == "tile" and "foreground" in layer_word(s)]
    for pool in (
        cells,
        [s for s in tiles if s.layer in gappy],
        foreground,
        [] if objects else tiles,
    ):
        if pool:
            yield (
                "no layer looks more like the ground",
                [s for s in pool if s.layer == pool[0].layer],
                True,
            )
            return


def _marked_and_shaped(tiles: list[Sort]) -> list[Sort]:
    """Whoever marks some tiles as solid means the plain ones beside them not to be."""
    layers = {sort.layer for sort in tiles if _is_marked(sort)}
    return [sort for sort in tiles if sort.layer in layers and (_is_marked(sort) or sort.outlines)]


def _mostly_shaped(parts: Parts, tiles: list[Sort]) -> list[Sort]:
    found, allowed = list[Sort](), set(tiles)
    for grid in parts.grids:
        shaped = {i: sort for i, sort in grid.sorts.items() if sort.outlines and sort in allowed}
        if shaped and 2 * np.isin(grid.cells, list(shaped)).sum() > np.count_nonzero(grid.cells):
            found += shaped.values()
    return found


def _within_named_layers(sorts: list[Sort]) -> Iterator[Sort]:
    marked = _marked_and_shaped(
        [s for s in sorts if s.is_in_a_grid and not _is_in_a_solid_layer(s)]
    )
    choosy, kept = {sort.layer for sort in marked}, set(marked)
    for sort in sorts:
        is_by_layer = _is_in_a_solid_layer(sort) or _GROUNDLIKE.search(layer_word(sort))
        if sort.is_in_a_grid:
            is_wall = sort.layer not in choosy or sort in kept
        else:
            is_unclassed = all(_GROUNDLIKE.search(meanings.plain(name)) for name in sort.classes)
            is_plain = sort.form != "picture" and is_unclassed and not _is_a_region(sort)
            is_wall = bool(is_by_layer or is_plain or _is_marked(sort))
        if is_wall:
            yield sort
