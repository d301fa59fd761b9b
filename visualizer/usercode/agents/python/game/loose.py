"""Boxes that a game keeps only as numbers, such as `player_x` and `player_y`, or as a grid."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pygame

from .boxes import PLACES, RADII, SIZES, is_plain_number

_ACROSS = re.compile(r"(.*?)x(_?pos(ition)?)?")
_PLACE_WORD = re.compile(r"pos(ition)?_?")
_NO_PLACE = re.compile(r"vel|speed|acc|rem|cam|scroll|offset|delta|dir|mouse|change|^[adiv]_?$")
_PLAYERS = ("player_", "player", "hero_", "p", "")
_TILE_SIZE = re.compile(r"(tile|cell|block|grid)_?(size|w|width)?|ts?", re.IGNORECASE)
_NEAR_PX, _ROUNDING_PX, _USUAL_TILE_PX, _MOST_ENTITIES = 16, 1.5, 32, 4000


class Term(NamedTuple):
    text: str
    """An expression that gives the value."""
    value: Any


Scope = Mapping[str, Term]


def places_in(scope: Scope) -> Iterator[tuple[str, list[Term]]]:
    """Each x and y, with the start of their names, which the names of their size may share."""
    for name, term in scope.items():
        if _NO_PLACE.search(name.removesuffix("x")):
            continue
        if (match := _ACROSS.fullmatch(name)) and is_plain_number(term.value):
            other = scope.get(f"{match[1]}y{match[2] or ''}")
            if other and is_plain_number(other.value):
                yield _PLACE_WORD.sub("", match[1]), [term, other]
        elif _is_a_pair(term.value):
            parts = [Term(f"{term.text}[{axis}]", term.value[axis]) for axis in (0, 1)]
            yield name.partition("pos")[0], parts


def size_of(stem: str, own: Scope, constants: Scope, largest: float) -> list[Term]:
    """A width and a height, or a radius, or nothing."""
    shared = _PLAYERS if stem in _PLAYERS else ()
    for scope, start in [
        (own, stem),
        *((each, s) for s in (stem, *shared) for each in (own, constants)),
    ]:
        for names in (*SIZES, *zip(RADII)):
            terms = [term for name in names if (term := scope.get(start + name))]
            if len(terms) == len(names) and _is_a_pair(terms[0].value):
                terms = [Term(f"{terms[0].text}[{axis}]", terms[0].value[axis]) for axis in (0, 1)]
            if len(terms) >= len(names) and all(
                is_plain_number(v) and 0 < v < largest for _, v in terms
            ):
                return terms
    return []


def size_tested_at(place: list[Term], tested: list[Any]) -> list[Term]:
    near = (b for b in tested if abs(b[0] - place[0].value) + abs(b[1] - place[1].value) < _NEAR_PX)
    return [Term(str(side), side) for side in next(near, ())[2:]]


def box_in_the_world(path: str, fields: Mapping[Any, Any], rect: Any, tested: list[Any]) -> str:
    """Of a thing whose rectangle is tested at its position, and then moved to where it is drawn."""
    alike = [box for box in tested if box[2:] == tuple(rect)[2:]]
    if any(math.dist(box[:2], rect.topleft) < _NEAR_PX for box in alike):
        return ""
    # The position may be of a corner, of the middle or of the feet.
    fits = (
        (math.dist(fields[name], (x + across, y + down)), name, across, down, width, height)
        for name in PLACES
        if _is_a_pair(fields.get(name))
        for x, y, width, height in alike
        for across, down in itertools.product((0, width / 2), (0, height / 2, height))
    )
    if (best := min(fits, default=None)) is None or best[0] > _ROUNDING_PX:
        return ""
    _, name, across, down, width, height = best
    x, y = (
        f"{path}.{name}[{axis}]" + (f" - {offset:g}" if offset else "")
        for axis, offset in enumerate((across, down))
    )
    return f"({x}, {y}, {width}, {height})"


def entities_in(scope: Scope) -> Iterator[tuple[str, list[Term]]]:
    """Where places and sizes are in two tables with the same keys: all of them, and each."""
    places, sizes = (
        next((term for name, term in scope.items() if re.fullmatch(names, name)), None)
        for names in (r"pos(ition)?s?", r"sizes?")
    )
    if places and sizes and isinstance(places.value, dict) and isinstance(sizes.value, dict):
        keys = [key for key in sizes.value if key in places.value][:_MOST_ENTITIES]
        pairs = {key: (places.value[key], sizes.value[key]) for key in keys}
        if pairs and all(_is_a_pair(part) for pair in pairs.values() for part in pair):
            one = f"(*{places.text}[{{0}}], *{sizes.text}[{{0}}])"
            every = f"[{one.format('id')} for id in {sizes.text} if id in {places.text}]"
            yield (
                every,
                [Term(one.format(repr(key)), (*at, *size)) for key, (at, size) in pairs.items()],
            )


def is_a_grid(container: Any) -> bool:
    if isinstance(container, dict):
        return len(container) > 32 and not any(
            isinstance(v, pygame.Surface) for v in container.values()
        )
    rows = [row for row in container if isinstance(row, list | tuple | str) and len(row) > 4]
    return len(rows) == len(container) > 3 and not isinstance(rows[0][0], pygame.Surface)


def walls_in(grid: Term, scope: Scope) -> Term | None:
    """A guess, for the user to confirm: what its edges are made of, but for its commonest tile.

    The size of a tile is the first in `scope` that is named like one.
    """
    rows = grid.value if isinstance(grid.value, list | tuple) else ()
    tiles = Counter(tile for row in rows for tile in row if isinstance(tile, int | str))
    if not tiles or tiles.total() < sum(map(len, rows)):
        return None
    inner = Counter(tile for row in rows[:-1] for tile in row[1:-1])
    edges = {*rows[-1], *(row[end] for row in rows for end in (0, -1))} - {
        inner.most_common(1)[0][0]
    }
    named = (t for name, t in scope.items() if _TILE_SIZE.fullmatch(name) and type(t.value) is int)
    name, side = next(named, Term(str(_USUAL_TILE_PX), _USUAL_TILE_PX))
    text = (
        f"[(x * {name}, y * {name}, {name}, {name}) for y, row in enumerate({grid.text}) "
        f"for x, tile in enumerate(row) if tile in {sorted(edges, key=str)}]"
    )
    cells = ((x, y) for y, row in enumerate(rows) for x, tile in enumerate(row) if tile in edges)
    return (
        Term(text, [(x * side, y * side, side, side) for x, y in cells][:_MOST_ENTITIES])
        if edges
        else None
    )


def _is_a_pair(value: Any) -> bool:
    is_two = isinstance(value, list | tuple | pygame.Vector2) and len(value) == 2
    return is_two and all(map(is_plain_number, value))
