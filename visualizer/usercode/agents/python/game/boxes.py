"""The box that a thing of the game's has, however it keeps it."""

import contextlib
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pygame

from ..following import FOLLOWER

RECTS = (pygame.Rect, getattr(pygame, "FRect", pygame.Rect))
_HITBOXES = ("hit", "collid", "collision")
_MAKERS = ("hitbox", "get_hitbox", "rect", "get_rect", "bounds", "body", "box", "get_box", "aabb")
SIZES = (("w", "h"), ("width", "height"), ("size", "size"))
RADII = ("radius", "r")
PLACES = ("pos", "position")
_DEEPEST = 3
_getters: dict[type, Callable[[Any], Any]] = {}


class RoundBox(tuple[float, ...]):
    """The box round something that is round."""

    centre: tuple[float, float]
    """The game's own numbers, which can be followed."""

    @staticmethod
    def about(x: float, y: float, radius: float) -> "RoundBox":
        disc = RoundBox((x - radius, y - radius, 2 * radius, 2 * radius))
        disc.centre = x, y
        return disc


def fields_of(thing: Any) -> Mapping[Any, Any]:
    if isinstance(thing, Mapping):
        return thing
    slots = (name for kind in type(thing).__mro__ for name in getattr(kind, "__slots__", ()))
    named = {name: getattr(thing, name, None) for name in (*slots, *getattr(thing, "_fields", ()))}
    named |= getattr(thing, "__dict__", {})
    if isinstance(thing, pygame.sprite.Sprite):  # pygame-ce keeps these two behind properties.
        named |= {
            n: named.pop(f"_Sprite__{n}") for n in ("rect", "image") if f"_Sprite__{n}" in named
        }
    return named


def is_plain_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def box_of(thing: Any) -> Any:
    """One of pygame's rectangles, four numbers, or None."""
    getter = _getters.get(type(thing)) or _getter_for(thing)
    try:
        return getter(thing)
    except Exception:  # It lacks what others of its class have, or a property of theirs raised.
        return None


def _getter_for(thing: Any) -> Callable[[Any], Any]:
    getter: Callable[[Any], Any] = _in_fields
    if isinstance(thing, RECTS):
        getter = _itself
    elif isinstance(thing, tuple | list):
        getter = _in_sequence
    elif isinstance(thing, pygame.Surface | pygame.mask.Mask | str | int | float | None):
        getter = _none
    elif not isinstance(thing, Mapping):
        names = [name for name, value in fields_of(thing).items() if isinstance(value, RECTS)]
        names += [name for name in _MAKERS if _is_surely_a_box(_made(thing, name))]
        # A sprite may not have its rectangle yet, so only a name that is found is remembered.
        if not names:
            return _in_fields
        name = min(names, key=lambda n: (not any(w in n for w in _HITBOXES), n != "rect"))
        getter = (operator.methodcaller if callable(getattr(thing, name)) else operator.attrgetter)(
            name
        )
    _getters[type(thing)] = getter
    return getter


def _is_surely_a_box(value: Any) -> bool:
    """Four numbers may also be two corners, unless their names or their order rule that out."""
    if isinstance(value, tuple | list) and _in_sequence(value) is value:
        return (
            hasattr(value, "w")
            or hasattr(value, "width")
            or value[2] <= value[0]
            or value[3] <= value[1]
        )
    return isinstance(value, RECTS)


def _made(thing: Any, name: str) -> Any:
    with contextlib.suppress(Exception):
        value = getattr(thing, name)
        return value() if callable(value) else value
    return None


def _itself(thing: Any) -> Any:
    return thing


def _none(thing: Any) -> None:
    return None


def _in_sequence(parts: Any) -> Any:
    """Four numbers, or a rectangle with something else, such as its image."""
    if len(parts) == 4 and all(map(is_plain_number, parts)):
        return parts if parts[2] > 0 and parts[3] > 0 else None
    rects = [part for part in parts[:6] if isinstance(part, RECTS)]
    return rects[0] if len(rects) == 1 < len(parts) <= 6 else None


def _in_fields(thing: Any) -> Any:
    fields = fields_of(thing)
    if len(fields) > 64:
        return None
    if isinstance(rect := fields.get("hitbox", fields.get("rect")), RECTS):
        return rect
    if hasattr(rect, "__dict__") and "rect" not in vars(rect) and (box := box_of(rect)):
        return box  # The game has a class of its own for rectangles.
    place = next((fields[name] for name in PLACES if name in fields), None)
    x: Any
    y: Any
    x, y = (fields.get("x"), fields.get("y")) if place is None else _parts_of(place)
    if not (is_plain_number(x) and is_plain_number(y)):
        return None

    def measure(name: str) -> Any:
        return fields.get(name, getattr(thing, name, getattr(thing, name.upper(), None)))

    for across, down in SIZES:
        width, height = measure(across), measure(down)
        if across == down and not is_plain_number(width):
            width, height = _parts_of(width)
        if is_plain_number(width) and is_plain_number(height):
            return x, y, width, height
    radius = next(filter(is_plain_number, map(measure, RADII)), None)
    return RoundBox.about(x, y, radius) if radius else None


def _parts_of(pair: Any) -> tuple[Any, Any]:
    """A game may have a class of its own for vectors."""
    if FOLLOWER.is_on and isinstance(pair, pygame.Vector2):
        pair = FOLLOWER.parts_of(pair)
    if (isinstance(pair, tuple | list) and len(pair) > 1) or type(pair).__name__ == "ndarray":
        return pair[0], pair[1]
    return getattr(pair, "x", None), getattr(pair, "y", None)


def upright(box: Any) -> Any:
    """pygame takes a negative size to reach back from the corner, as `inflate` may leave it."""
    x, y, width, height = box
    if width < 0 or height < 0:
        return x + min(width, 0), y + min(height, 0), abs(width), abs(height)
    return x, y, width, height


def player_box(value: Any) -> Any:
    """Three numbers are a circle here, though anywhere else they would be a colour."""
    is_a_circle = type(value) is tuple and len(value) == 3 and all(map(is_plain_number, value))
    return RoundBox.about(*value) if is_a_circle else box_of(value)


def is_container(value: object) -> bool:
    return isinstance(value, list | tuple | set | frozenset | dict | pygame.sprite.AbstractGroup)


def members_of(value: Any, depth: int = _DEEPEST) -> list[Any]:
    """The things with boxes in it, however it is nested; or itself, if it is one."""
    if box_of(value) is not None:
        return [value]
    if not depth or isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return []
    members = []
    for each in value.values() if isinstance(value, dict) else value:
        if box_of(each) is not None:
            members.append(each)
        elif is_container(each):
            members += members_of(each, depth - 1)
    return members
