"""Telling one sort of thing from another, by its class, its lists, its fields and its shape."""

import contextlib
import re
from enum import Enum
from typing import Any, NamedTuple

import pygame

from .boxes import RECTS, RoundBox, box_of, fields_of, is_plain_number
from .spy import Spy

_TELLING = re.compile(
    r"type|kind|^id$|tile|solid|name|block|collid|shape|way|semi|layer|char|symbol|code",
    re.IGNORECASE,
)
_SLOPED = re.compile(r"(?<!t)ramp|slope", re.IGNORECASE)
_GEOMETRY = re.compile(
    r"^(\d+|[whij]|col\w*|left|top)$|[xy]$|width|height|size|row|index|frame|pos", re.IGNORECASE
)
_MOST_KEPT = 1000


class SortFields(NamedTuple):
    """`game_protocol.Sort` explains the fields."""

    class_name: str
    sources: tuple[str, ...]
    flags: str = ""
    variant: str = ""
    is_rect: bool = True
    by_mask: bool = False
    is_ragged: bool = False
    is_sloped: bool = False


class MaskShape(NamedTuple):
    mask: Any
    box: pygame.Rect
    """Round its solid pixels."""
    is_ragged: bool


class Sorter:
    def __init__(self, spy: Spy) -> None:
        self._spy = spy
        self._shapes: dict[int, tuple[Any, MaskShape]] = {}
        self._sorts: dict[int, tuple[Any, list[str], Any, SortFields]] = {}

    def forget(self) -> None:
        self._sorts = {}

    def sort_of(self, member: Any, sources: list[str]) -> tuple[SortFields, Any]:
        """With its box. It is described again only when one of its fields has changed."""
        fields, known = getattr(member, "__dict__", None), self._sorts.get(id(member))
        with contextlib.suppress(Exception):  # Their own `==` may raise.
            if known and known[1:3] == (sources, fields):
                return known[3], box_of(member)
        sort, box = self._described(member, sources)
        if box is box_of(member) and not isinstance(member, dict | list):
            self._sorts = {} if len(self._sorts) > _MOST_KEPT else self._sorts
            self._sorts[id(member)] = member, sources, fields and dict(fields), sort
        return sort, box

    def _described(self, member: Any, sources: list[str]) -> tuple[SortFields, Any]:
        box, is_listed = box_of(member), type(member) in (tuple, list)
        fields = (
            {}
            if isinstance(member, RECTS)
            else dict(enumerate(member))
            if is_listed
            else fields_of(member)
        )
        name = "" if is_listed or isinstance(member, (*RECTS, dict)) else type(member).__name__
        flags = ", ".join(str(field) for field, value in fields.items() if value is True)
        is_rect = isinstance(box, RECTS)
        variant = ", ".join(
            str(value)[:40]
            for field, value in fields.items()
            if isinstance(value, str | int | Enum)
            and ((is_rect and is_listed) or _TELLING.search(str(field)))
        )
        # A block may let the player by while a timer runs, as one that has crumbled does.
        state = [str(f) for f, value in fields.items() if is_plain_number(value) and value]
        variant += "".join(f" {field}" for field in state if not _GEOMETRY.search(field))
        named = (str(field) for field, value in fields.items() if isinstance(value, str) and value)
        is_sloped = any(map(_SLOPED.search, (name, flags, variant, *sources, *named)))
        by_mask = type(member) in self._spy.masked or id(fields.get("mask")) in self._spy.masked
        is_ragged = is_sloped or isinstance(box, RoundBox)
        if by_mask and (shape := self.shape_of(member)):
            _, box, is_ragged = shape
        return SortFields(
            name, tuple(sources), flags, variant, is_rect, by_mask, is_ragged, is_sloped
        ), box

    def shape_of(self, sprite: Any) -> MaskShape | None:
        source = getattr(sprite, "mask", None) or getattr(sprite, "image", None)
        rect = getattr(sprite, "rect", None)
        if not isinstance(source, pygame.mask.Mask | pygame.Surface) or not isinstance(rect, RECTS):
            return None
        if id(source) not in self._shapes:
            mask = (
                pygame.mask.from_surface(source) if isinstance(source, pygame.Surface) else source
            )
            parts = mask.get_bounding_rects() or [mask.get_rect()]
            whole = parts[0].unionall(parts)
            self._shapes = {} if len(self._shapes) > _MOST_KEPT else self._shapes
            self._shapes[id(source)] = (
                source,
                MaskShape(mask, whole, mask.count() < 0.9 * whole.w * whole.h),
            )
        shape = self._shapes[id(source)][1]
        return shape._replace(box=shape.box.move(int(rect.x), int(rect.y)))
