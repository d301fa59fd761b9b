"""Guessing what a game makes solid in a level from an editor, by weighing the signs."""

from collections.abc import Collection, Container, Hashable

import numpy as np

from visualizer.core.geometry import Box
from visualizer.formats.levels import meanings
from visualizer.formats.levels.meanings import PLATFORM, is_marked_solid, layer_word, own_words
from visualizer.formats.levels.shapes import is_upright_rectangle
from visualizer.formats.levels.signs import (
    is_in_a_solid_layer,
    is_scenery,
    signs_among,
    within_named_layers,
)
from visualizer.formats.levels.starts import possible_starts
from visualizer.scenes.model.parts import (
    CellLayer,
    CloseChoice,
    LevelGuess,
    Parts,
    PartType,
    Ruling,
)

_ENOUGH_OF_THE_WIDTH = 0.5
_CELLS_TO_JUDGE_BY = 48
_LIKE_A_PLATFORM = Ruling("one_way", "it is named like a platform, beside other walls")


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
