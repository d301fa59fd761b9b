"""Sees the boxes that the game tests and draws. It costs nothing while it is off."""

import ctypes
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import pygame

from ..following import FOLLOWER
from ..ledger import source_of
from .boxes import RECTS, PlainBox, box_of, overlap
from .patching import replace_methods

_LIST_TESTS = ("collidelist", "collidelistall", "collideobjects", "collideobjectsall")
_MOST_SEEN, _MOST_FAR, _NEAR_PX = 20_000, 50, 32
_ALL_HITS, _PIXEL_AT = pygame.Rect.collidelistall, pygame.Surface.get_at
FAR_PX = 1_000_000
_Hook = Callable[..., Any]


class SeenTest(NamedTuple):
    one: PlainBox
    other: PlainBox
    is_hit: bool
    is_by_mask: bool
    function: str
    written_at: tuple[str, int] | None = None


class Drawn(NamedTuple):
    canvas: pygame.Surface
    image: pygame.Surface | None
    box: pygame.Rect
    is_round: bool = False
    colour: Any = None
    part_at: tuple[int, int] = (0, 0)
    """In its image, if only a part of that is drawn."""

    @property
    def look(self) -> str:
        """Things that look alike are taken to behave alike."""
        image, colour = self.image, self.colour
        if image and all(image.get_size()):
            colour = _PIXEL_AT(image, image.get_rect().center)
        return str(colour)


class Spy:
    def __init__(self, owns: Callable[[str], bool]) -> None:
        self._owns = owns
        self.tests: list[SeenTest] = []
        self.drawn: list[Drawn] = []
        self.pointed_at: list[tuple[float, ...]] = []
        """The rectangles that a point was tested against, as a menu tests the mouse."""
        self.is_gone: Callable[[PlainBox], bool] | None = None
        """Such a rectangle is moved far off as it is tested, even one that has just been made."""
        self._originals: list[tuple[Any, str, Any]] = []

    def begin_frame(self, is_on: bool, sees_drawing: bool) -> None:
        self.tests, self.drawn, self.pointed_at = [], [], []
        self._far = defaultdict[object, int](int)
        hooks = self._test_hooks() if is_on or self.is_gone else []
        hooks += self._drawing_hooks() if sees_drawing else []
        if len(hooks) != len(self._originals):
            for owner, name, original in self._originals:
                _replace(owner, name, original)
            self._originals = [(owner, name, getattr(owner, name)) for owner, name, _ in hooks]
            for owner, name, hook in hooks:
                _replace(owner, name, _hooked(hook, getattr(owner, name)))

    def _test_hooks(self) -> list[tuple[Any, str, _Hook]]:
        hooks: list[tuple[Any, str, _Hook]] = [
            (pygame.mask.Mask, "overlap", self._overlap),
            (pygame.mask.Mask, "overlap_area", self._overlap),
        ]
        for kind in dict.fromkeys(RECTS):
            hooks += [(kind, "colliderect", self._pair), (kind, "collidepoint", self._point)]
            hooks += [(kind, name, self._many) for name in _LIST_TESTS if hasattr(kind, name)]
        return hooks

    def _drawing_hooks(self) -> list[tuple[Any, str, _Hook]]:
        batches = [name for name in ("blits", "fblits") if hasattr(pygame.Surface, name)]
        return [
            (pygame.Surface, "blit", self._blit),
            *((pygame.Surface, name, self._blits) for name in batches),
            *((pygame.draw, name, self._shape) for name in ("rect", "ellipse")),
            (pygame.draw, "circle", self._circle),
            (pygame.draw, "line", self._line),
        ]

    # Each hook is given pygame's own function, and then what the game gave it.

    def _pair(self, test: Any, own: Any, *given: Any) -> Any:
        self._note(own, given[0] if len(given) == 1 else given)
        return test(own, *given)

    def _many(self, test: Any, own: Any, others: Any, *given: Any, **named: Any) -> Any:
        noted = list(others) if isinstance(others, list | tuple) else []
        with suppress(TypeError):  # They may be tested by a key.
            near = _ALL_HITS(pygame.Rect(own).inflate(2 * _NEAR_PX, 2 * _NEAR_PX), noted)
            noted = noted[:_MOST_FAR] + [noted[index] for index in near if index >= _MOST_FAR]
        for other in noted:
            self._note(own, other)
        return test(own, others, *given, **named)

    def _point(self, test: Any, own: Any, *given: Any) -> Any:
        self._remove_if_gone(own)
        is_hit, point = test(own, *given), given if len(given) == 2 else given[0]
        # A menu that is drawn small and scaled up scales the mouse's place down to match.
        mouse = pygame.mouse.get_pos()
        x, y = (mouse[axis] / point[axis] if point[axis] > 0 else 1 for axis in (0, 1))
        if len(self.pointed_at) < _MOST_SEEN:
            self.pointed_at.append((own.x * x, own.y * y, own.w * x, own.h * y))
        return is_hit

    def _overlap(self, test: Any, own: Any, other: Any, offset: Any) -> Any:
        result, one, two = test(own, other, offset), own.get_size(), other.get_size()
        index = source_of(offset[0])
        write = {} if index is None else FOLLOWER.ledger.writes[index]
        at = (write["file"], write["line"]) if "line" in write else None
        placed = float(offset[0]), float(offset[1]), two[0], two[1]
        self.tests.append(SeenTest((0, 0, one[0], one[1]), placed, bool(result), True, "", at))
        return result

    def _note(self, own: Any, other: Any) -> None:
        if not isinstance(other, RECTS):
            other = getattr(other, "rect", other)
        if self.is_gone:
            self._remove_if_gone(own)
            self._remove_if_gone(other)
        # Every enemy may be tested against every wall, and the far ones say nothing new.
        if isinstance(other, RECTS) and abs(own.x - other.x) > _NEAR_PX + own.w + other.w:
            self._far[own.size, other.size] += 1
            if self._far[own.size, other.size] > _MOST_FAR:
                return
        if isinstance(other, tuple | list) and len(other) == 2:
            other = *other[0], *other[1]
        one, two = box_of(own), box_of(other)
        caller = sys._getframe(3)
        # A library that draws a map tests rectangles too.
        is_theirs = self._owns(caller.f_code.co_filename) or caller.f_globals is vars(pygame.sprite)
        if one and two and is_theirs and len(self.tests) < _MOST_SEEN:
            self.tests.append(SeenTest(one, two, overlap(one, two), False, caller.f_code.co_name))

    def _remove_if_gone(self, rect: Any) -> None:
        if self.is_gone and isinstance(rect, RECTS) and self.is_gone(box_of(rect) or (0, 0, 0, 0)):
            rect.x += FAR_PX

    def _blit(self, blit: Any, canvas: Any, image: Any, *given: Any, **named: Any) -> Any:
        result = blit(canvas, image, *given, **named)
        self._note_image(canvas, image, *given or (named.get("dest", (0, 0)),))
        return result

    def _blits(self, blits: Any, canvas: Any, sequence: Any, *given: Any, **named: Any) -> Any:
        result = blits(canvas, listed := list(sequence), *given, **named)
        for each in listed:
            self._note_image(canvas, *each)
        return result

    def _note_image(self, canvas: Any, image: Any, place: Any, part: Any = None, *_: Any) -> None:
        part = pygame.Rect(part) if part else image.get_rect()
        x, y = pygame.Rect(place).topleft if hasattr(place, "topleft") else place[:2]
        self._note_drawn(Drawn(canvas, image, pygame.Rect((x, y), part.size), part_at=part.topleft))

    def _shape(self, draw: Any, canvas: Any, *given: Any, **named: Any) -> Any:
        result = draw(canvas, *given, **named)
        box = pygame.Rect(given[1] if len(given) > 1 else named["rect"])
        self._note_drawn(Drawn(canvas, None, box, colour=given[0] if given else named["color"]))
        return result

    def _circle(self, draw: Any, canvas: Any, *given: Any, **named: Any) -> Any:
        result = draw(canvas, *given, **named)
        parts = dict(zip(("color", "center", "radius"), given, strict=False)) | named
        (x, y), radius = parts["center"], parts["radius"]
        box = pygame.Rect(x - radius, y - radius, 2 * radius, 2 * radius)
        self._note_drawn(Drawn(canvas, None, box, is_round=True))
        return result

    def _line(self, draw: Any, canvas: Any, *given: Any, **named: Any) -> Any:
        result = draw(canvas, *given, **named)
        parts = dict(zip(("color", "start_pos", "end_pos", "width"), given, strict=False)) | named
        box, width = pygame.Rect(parts["start_pos"], (0, 0)), parts.get("width", 1)
        box.union_ip(parts["end_pos"], (0, 0))
        if not all(box.size):
            box.inflate_ip(width * (not box.w), width * (not box.h))
            self._note_drawn(Drawn(canvas, None, box, colour=parts["color"]))
        return result

    def _note_drawn(self, drawn: Drawn) -> None:
        if len(self.drawn) < _MOST_SEEN:
            self.drawn.append(drawn)


def _hooked(hook: _Hook, original: Any) -> _Hook:
    return lambda *given, **named: hook(original, *given, **named)


def _replace(owner: Any, name: str, function: Any) -> None:
    if isinstance(owner, type):
        replace_methods(owner, **{name: function})
        # Code that has already run remembers the old method, until its class is said to change.
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))
    else:
        setattr(owner, name, function)
