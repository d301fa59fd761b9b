"""The game's window. In a hunt it is SDL's dummy one, which lacks much that a real one has."""

import importlib
import re
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any, NoReturn

import pygame
from pygame.event import Event

from .confinement import announced
from .events import Events
from .patching import replace_methods

_LACKING = re.compile(r"not (currently )?(supported|available)|driver|joystick device|displayIndex")
_OPENGL = "it opens an OpenGL window, and a game can be tried only if it draws on surfaces"
_ON_OPENING = (pygame.WINDOWSHOWN, pygame.WINDOWFOCUSGAINED, pygame.VIDEOEXPOSE)
_windows: list[Any] = []
"""Those of pygame-ce's class `Window` that the game draws on."""


def screen() -> pygame.Surface | None:
    surface = pygame.display.get_surface()
    if not surface and _windows:
        with suppress(pygame.error):  # It has been closed.
            surface = _windows[-1].get_surface()
    return surface


def is_lacking(error: BaseException) -> bool:
    """Whether SDL says that it lacks a driver or a device, which the user may well have."""
    return isinstance(error, pygame.error) and bool(_LACKING.search(str(error)))


class Display:
    def __init__(
        self,
        is_live: bool,
        events: Events,
        on_flip: Callable[[], None],
        refuse: Callable[[str], NoReturn],
    ) -> None:
        self._is_live, self._events, self._on_flip, self._refuse = is_live, events, on_flip, refuse
        self.has_opened = False

    def take_over(self) -> None:
        display = vars(pygame.display)
        display["set_mode"] = partial(self._set_mode, display["set_mode"])
        for name in ("flip", "update"):
            display[name] = self._shown(display[name])
        for name in ("save", "save_extended"):
            vars(pygame.image)[name] = announced(vars(pygame.image)[name])
        with suppress(ImportError):
            renderer = importlib.import_module("pygame._sdl2.video").Renderer
            replace_methods(renderer, present=self._shown(renderer.present))
        if window := getattr(pygame, "Window", None):
            self._take_over_windows(window)
        if not self._is_live:
            self._make_up_for_the_dummy()

    def _take_over_windows(self, kind: Any) -> None:
        get_surface = kind.get_surface

        def surface_of(window: Any) -> Any:
            if window not in _windows:
                _windows.append(window)
                self._on_opening()
            return get_surface(window)

        replace_methods(kind, flip=self._shown(kind.flip), get_surface=surface_of)
        for name in {"focus", "flash"} & vars(kind).keys():
            replace_methods(kind, **{name: _where_possible(getattr(kind, name))})

    def _make_up_for_the_dummy(self) -> None:
        for module in (pygame.display, pygame.mouse, pygame.key, pygame.event):
            for name, function in vars(module).items():
                if name.startswith(("set_", "toggle_", "iconify")) and name != "set_mode":
                    vars(module)[name] = _where_possible(function)
        if hasattr(pygame.display, "message_box"):
            vars(pygame.display)["message_box"] = lambda *_, **__: 0
        vars(pygame.display).update(get_active=lambda: True, get_wm_info=lambda: {"window": 0})

    def _set_mode(
        self, set_mode: Any, size: Any = (0, 0), flags: int = 0, *more: Any, **named: Any
    ) -> Any:
        if flags & pygame.OPENGL:
            self._refuse(_OPENGL)
        surface = set_mode(size, flags, *more, **named) if self._is_live else set_mode(size)
        self._on_opening()
        return surface

    def _on_opening(self) -> None:
        self.has_opened = True
        self._events.post(Event(pygame.ACTIVEEVENT, gain=1, state=2))
        for kind in _ON_OPENING:
            self._events.post(Event(kind, window=None))

    def _shown(self, show: Callable[..., Any]) -> Callable[..., None]:
        def call(*given: Any, **named: Any) -> None:
            # With no window, this raises what it would in a real run.
            if self._is_live or not pygame.display.get_init():
                show(*given, **named)
            self._on_flip()

        return call


def _where_possible(change: Callable[..., Any]) -> Callable[..., Any]:
    """With a window open, only the dummy driver would object to a new cursor or the like."""

    def call(*given: Any, **named: Any) -> Any:
        with suppress(pygame.error) if screen() else nullcontext():
            return change(*given, **named)

    return call
