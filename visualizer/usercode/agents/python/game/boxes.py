"""Rectangles, numbers and fields, however the game keeps them."""

from collections.abc import Mapping
from enum import Enum
from functools import cache
from numbers import Integral, Real
from typing import Any

import pygame

RECTS = (pygame.Rect, getattr(pygame, "FRect", pygame.Rect))
PlainBox = tuple[float, float, float, float]
_LONGEST_TEXT = 40
_SPRITES = {"_Sprite__rect": "rect", "_Sprite__image": "image"}


@cache
def _is_a_rect_type(kind: type) -> bool:
    homes = {each.__module__ for each in kind.__mro__}
    return issubclass(kind, RECTS) or not homes.isdisjoint(("pgzero.rect", "pgzero.actor"))


def is_a_rect(value: object) -> bool:
    """One of pygame's, or a rectangle or an actor of Pygame Zero."""
    kind: type = type(value)
    return _is_a_rect_type(kind)


@cache
def _is_a_number_type(kind: type) -> bool:
    return issubclass(kind, Real) and not issubclass(kind, bool | Enum)


def is_a_number(value: object) -> bool:
    kind: type = type(value)
    return _is_a_number_type(kind)


def box_of(value: Any) -> PlainBox | None:
    """Of a rectangle, or of four numbers. Three are a circle's x, y and radius."""
    if not is_a_rect(value):
        if not (isinstance(value, tuple | list) and all(map(is_a_number, value))):
            return None
        if len(value) == 3:
            x, y, radius = value
            value = x - radius, y - radius, 2 * radius, 2 * radius
        if len(value) != 4:
            return None
        value = map(float, value)
    x, y, width, height = value
    # pygame takes a negative size to reach back from the corner, as `inflate` may leave it.
    if width < 0 or height < 0:
        return x + min(width, 0), y + min(height, 0), abs(width), abs(height)
    return x, y, width, height


def overlap(one: PlainBox, other: PlainBox) -> bool:
    return all(-one[axis + 2] < one[axis] - other[axis] < other[axis + 2] for axis in (0, 1))


def plain(value: Any) -> Any:
    """As it can be sent: a box, a number, a truth value, some text, or None."""
    if is_a_rect(value):
        return box_of(value)
    if type(value) is bool:
        return value
    if is_a_number(value):
        number = int(value) if isinstance(value, Integral) else float(value)
        return number if abs(number) < 2**53 else None
    return str(value)[:_LONGEST_TEXT] if issubclass(type(value), str | Enum) else None


def fields_of(thing: Any) -> Mapping[str, Any]:
    slots = (name for kind in type(thing).__mro__ for name in getattr(kind, "__slots__", ()))
    named = {name: getattr(thing, name, None) for name in (*slots, *getattr(thing, "_fields", ()))}
    named |= getattr(thing, "__dict__", {})
    # pygame keeps a sprite's groups in private, and pygame-ce also its rectangle and its image.
    named = {_SPRITES.get(name, name): value for name, value in named.items()}
    hidden = ("__", "_Sprite__", "_rect") if is_a_rect(thing) else ("__", "_Sprite__")
    return {n: value for n, value in named.items() if n.isidentifier() and not n.startswith(hidden)}
