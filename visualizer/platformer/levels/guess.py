"""Guessing what a game makes solid in a level, by weighing the signs."""

from collections.abc import Collection, Container, Hashable

import numpy as np

from visualizer.core.geometry import Box
from visualizer.platformer.levels import meanings, signs
from visualizer.platformer.levels.meanings import (
    PLATFORM,
    is_marked_solid,
    layer_word,
    own_words,
    possible_starts,
)
from visualizer.platformer.levels.shapes import is_upright_rectangle
from visualizer.platformer.scenes.level import (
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
    types, rulings = _with_the_project(parts), _round_the_start(parts)
    rulings |= {part: ruling for part in types if (ruling := _never_a_wall(part))}
    candidates = [part for part in types if part not in rulings]
    if layers is None:
        walls, close = _walls(parts, candidates)
        others = [part for part in candidates if not signs.is_scenery(part)]
    else:
        others, close = [part for part in candidates if part.layer in layers], []
        walls = dict.fromkeys(signs.within_named_layers(others), "its layer was named as solid")
    are_platforms_one_way = layers is None and not all(map(_is_a_platform, walls))
    for part in dict.fromkeys((*walls, *others)):
        if ruling := _as_a_solid(part, walls.get(part), are_platforms_one_way):
            rulings[part] = ruling
    # A sign for walls is no reason to doubt what is one-way.
    close = [
        choice._replace(types=[s for s in choice.types if s not in rulings or choice.use == "free"])
        for choice in close
    ]
    art = _covered_platforms(parts, rulings)
    if layers is None:
        art |= _platforms_beside_colliders(parts, rulings, walls)
    if art:
        rulings |= art
        close.insert(0, CloseChoice([*art], "one_way", "it is named like a platform"))
    return LevelGuess(rulings, close)


def _as_a_solid(
    part: PartType, why_a_wall: str | None, are_platforms_one_way: bool
) -> Ruling | None:
    if meanings.one_way_face(part):
        return Ruling("one_way", "it is named or marked so")
    if are_platforms_one_way and _is_a_platform(part):
        return _LIKE_A_PLATFORM
    if why_a_wall:
        return Ruling("walls", why_a_wall)
    is_marked = is_marked_solid(part) and (part.is_marked_apart or not part.is_in_a_grid)
    if is_marked or "ice" in meanings.attributes_of(part):
        return Ruling("walls", "it is marked as solid, or as ice")
    return None


def _with_the_project(parts: Parts) -> list[PartType]:
    """The level's own types, and those that only the project's other levels have."""

    def key(part: PartType) -> Hashable:
        return part.layer, part.form, part.id, part.classes

    own = {key(part): part for part in parts.types}
    return [*dict.fromkeys((*(own.get(key(s), s) for s in parts.project.types), *parts.types))]


def _round_the_start(parts: Parts) -> dict[PartType, Ruling]:
    starts, rulings = [item.box.centre for item in possible_starts(parts)[:1]], {}
    for part, box in parts.items:
        is_plain = part.form == "shape" and not meanings.said_solid(part.properties)
        is_a_box = len(part.outlines) == 1 and is_upright_rectangle(part.outlines[0].points)
        if is_plain and is_a_box and any(map(box.grown(-1).contains, starts)):
            rulings[part] = Ruling("free", "the player starts inside it")
    return rulings


def _never_a_wall(part: PartType) -> Ruling | None:
    attributes, said = meanings.attributes_of(part), meanings.said_solid(part.properties)
    if meanings.HARMS.intersection(attributes):
        return Ruling("hurts", "it is named or marked so")
    if not (part.is_in_a_grid or part.outlines) or meanings.is_spawn(part):
        return Ruling("free", "it only marks a place")
    if said is False or (said is None and meanings.said_solid(part.layer_properties) is False):
        is_one_way = said is False and meanings.one_way_face(part)
        return None if is_one_way else Ruling("free", "a property says so")
    if not said and ({"water", "ladder"} & {*attributes} or meanings.role_of(part) != "none"):
        return Ruling("free", "it is named like something to pass through or to collect")
    return None


def _is_a_platform(part: PartType) -> bool:
    words = own_words(part) or [layer_word(part)]
    return part.form != "picture" and any(map(PLATFORM.search, words)) and not is_marked_solid(part)


def _walls(
    parts: Parts, candidates: list[PartType]
) -> tuple[dict[PartType, str], list[CloseChoice]]:
    """Each with the reason; and the signs that were outweighed."""
    walls, close, has_ground = dict[PartType, str](), list[CloseChoice](), False
    for weight, why, found, against in signs.signs_among(candidates, parts):
        needs_tiles = not has_ground and not any(part.is_in_a_grid for part in walls)
        counts = {"statement": True, "hint": not has_ground, "doubt": False}
        if not counts.get(weight, needs_tiles):
            close += [CloseChoice(found, "walls", why)] if weight != "last resort" else []
        elif found:
            walls = dict.fromkeys(found, why) | walls
            close += [CloseChoice(found, "free", against)] if against else []
            has_ground = _is_all_the_ground(walls, parts)
    return walls, close


def _is_all_the_ground(walls: Collection[PartType], parts: Parts) -> bool:
    """One invisible wall, or a single marked crate, is not all the ground that there is."""
    if any(s.is_in_a_grid and (parts.project.types or signs.is_in_a_solid_layer(s)) for s in walls):
        return True
    whole = parts.extent or Box.covering([Box(0, 0, 0, 0), *parts.boxes_of({*parts.types})])
    boxes = list(parts.boxes_of(walls))
    return bool(boxes) and Box.covering(boxes).width >= _ENOUGH_OF_THE_WIDTH * whole.width


def _platforms_beside_colliders(
    parts: Parts, rulings: dict[PartType, Ruling], walls: Collection[PartType]
) -> dict[PartType, Ruling]:
    """A level that draws its collision apart would have drawn that of its platforms there too."""
    named = [part for part in rulings if _is_only_called_a_platform(part)]
    shapes = [part for part in walls if part.form not in ("tile", "picture")]
    has_a_layer = any(part.form == "cell" or signs.is_in_a_solid_layer(part) for part in shapes)
    has_tiles = any(part.form == "tile" and part not in named for part in walls)
    if not has_a_layer and (has_tiles or not _is_all_the_ground(shapes, parts)):
        return {}
    art = Ruling("free", "it is art, since collision has a layer of its own")
    return {part: art for part in named if rulings[part].use in ("walls", "one_way")}


def _is_only_called_a_platform(part: PartType) -> bool:
    """A tile for which nothing speaks but the name of its layer."""
    is_plain = part.form == "tile" and not (own_words(part) or part.outlines)
    is_marked = signs.is_in_a_solid_layer(part) or meanings.one_way_face(part)
    return is_plain and not is_marked and _is_a_platform(part)


def _covered_platforms(parts: Parts, rulings: dict[PartType, Ruling]) -> dict[PartType, Ruling]:
    """Tiles that only a name makes one-way, and whose colliders lie in another layer."""
    named = {s for s, ruling in rulings.items() if ruling == _LIKE_A_PLATFORM and s.form == "tile"}
    solid = {part for part, ruling in rulings.items() if ruling.use in ("walls", "one_way")}
    colliders = {
        part for part in solid - named if part.form != "tile" or signs.is_in_a_solid_layer(part)
    }
    covered = {grid.name for grid in parts.grids if _is_covered(grid, named, colliders, parts)}
    art = Ruling("free", "it is art, which colliders already cover")
    return {part: art for part in parts.types if part in named and part.layer in covered}


def _is_covered(
    grid: CellLayer, types: Container[PartType], colliders: Container[PartType], parts: Parts
) -> bool:
    """Whether most of the tops of some tiles meet a collider."""
    if not (cells := grid.holding(types)):
        return False
    is_a_top = np.isin(grid.cells, cells)
    is_a_top[1:] &= ~is_a_top[:-1].copy()
    places, (width, height) = np.argwhere(is_a_top), grid.tile_size
    items = [item for item in parts.items if item.type in colliders]

    def is_met(row: int, column: int) -> bool:
        # It reaches just above its cell, where a line may have been drawn.
        box = Box((column + 0.25) * width, row * height - 1, width / 2, height).moved(grid.offset)
        near = (item.type for item in items if item.box.touches(box))
        return any(outline.meets(box) for part in near for outline in part.outlines) or any(
            part.is_in_a_grid and part in colliders for part in parts.at(box.centre)
        )

    met = [is_met(*place) for place in places[:: len(places) // _CELLS_TO_JUDGE_BY + 1].tolist()]
    return 2 * sum(met) > len(met)
