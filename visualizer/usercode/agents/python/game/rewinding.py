"""A rough checkpoint, for where the game cannot be forked.

It is a shallow copy of all that the game's names reach, put back in place. That is right for a few
frames of an experiment, but misses files and what C keeps, so no find is ever taken from it.
"""

import contextlib
import random
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from types import BuiltinFunctionType, CellType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

import pygame

from ..project import Project
from .boxes import RECTS
from .members import is_an_array
from .names import Names, keep_locals

_PLAIN = int, float, str, bytes, type(None), pygame.Surface, BuiltinFunctionType, MethodType, Names
_Restore = Callable[[], object]


class RoughCheckpoint:
    def __init__(self, project: Project, frames: Sequence[FrameType], ours: Iterable[Any]) -> None:
        self._stack = _places_of(frames)
        self._modules = {names["__name__"] for names in project.modules()}
        self._locals = [dict(frame.f_locals) for frame in frames]
        self._restores: list[_Restore] = [partial(random.setstate, random.getstate())]
        self._seen: dict[int, Any] = {id(__builtins__): None, id(project): None}
        waiting = [*ours, *project.modules(), *(v for each in self._locals for v in each.values())]
        while waiting:
            if not isinstance(value := waiting.pop(), _PLAIN) and id(value) not in self._seen:
                self._seen[id(value)] = value
                waiting += self._keep(value)

    def restore(self, frames: Sequence[FrameType]) -> bool:
        """False if the game has since gone on to another loop."""
        if _places_of(frames) != self._stack:
            return False
        for restore in self._restores:
            restore()
        for frame, kept in zip(frames, self._locals, strict=True):
            frame.f_locals.update(kept)
            keep_locals(frame)
        return True

    def _keep(self, value: Any) -> list[Any]:
        """Returns what it holds."""
        if isinstance(value, ModuleType):
            return []
        if isinstance(value, FunctionType):
            return list(value.__closure__ or ()) if value.__module__ in self._modules else []
        if isinstance(value, type):
            names = vars(value) if value.__module__ in self._modules else ()
            return self._keep_fields(value, (name for name in names if not name.startswith("__")))
        if isinstance(value, CellType):
            return self._keep_fields(value, ["cell_contents"])
        slots = (name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ()))
        own = [vars(value)] if hasattr(value, "__dict__") else []
        return [*own, *self._keep_fields(value, slots), *self._keep_contents(value)]

    def _keep_fields(self, thing: Any, names: Iterable[str]) -> list[Any]:
        kept = {}
        for name in names:
            with contextlib.suppress(AttributeError, ValueError):  # It has no value yet.
                kept[name] = vars(thing)[name] if isinstance(thing, type) else getattr(thing, name)
        if kept:
            self._restores.append(partial(_set_fields, thing, kept))
        return list(kept.values())

    def _keep_contents(self, value: Any) -> list[Any]:
        if isinstance(value, dict | set | list | deque):
            self._restores.append(partial(_refill, value, value.copy()))
        elif isinstance(value, (*RECTS, pygame.Vector2)):
            self._restores.append(partial(value.update, *value))
        elif isinstance(value, pygame.mask.Mask):
            self._restores += value.clear, partial(value.draw, value.copy(), (0, 0))
        elif isinstance(value, random.Random):
            self._restores.append(partial(value.setstate, value.getstate()))
        elif is_an_array(value) and value.flags.writeable:
            self._restores.append(partial(value.__setitem__, ..., value.copy()))
        if isinstance(value, dict):
            return [*value, *value.values()]
        return list(value) if isinstance(value, set | list | deque | tuple) else []


def _places_of(frames: Sequence[FrameType]) -> list[tuple[Any, int]]:
    return [(frame.f_code, frame.f_lasti) for frame in frames]


def _set_fields(thing: Any, kept: dict[str, Any]) -> None:
    for name, value in kept.items():
        with contextlib.suppress(Exception):  # It cannot be changed, and so has not been.
            setattr(thing, name, value)


def _refill(container: Any, kept: Any) -> None:
    container.clear()
    (container.update if isinstance(container, dict | set) else container.extend)(kept)
