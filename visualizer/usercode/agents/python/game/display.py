"""The game's window, and its drawing, which is left out unless the game reads it back.

In a hunt the window is SDL's dummy one, which lacks much that a real one has.
"""

import ast
import importlib
import re
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import lru_cache, partial
from pathlib import Path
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
_READS_PIXELS = {
    *("get_at", "get_at_mapped", "get_view", "get_buffer", "get_bounding_rect", "get_clip"),
    *("surfarray", "pixelcopy", "PixelArray", "image.tobytes", "image.tostring"),
    *("average_color", "threshold", "from_threshold"),
}
_GIVES_A_RECT = set(dir(pygame.draw))
_MOST_KEPT_IMAGES = 256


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


class DrawSkipper:
    def __init__(self, is_live: bool) -> None:
        self._is_needed = is_live
        self._makes_masks = self._is_left_out = False
        self._frame = 0
        self._canvas: tuple[pygame.Surface, int, pygame.Surface] | None = None
        """The last that was scaled to fill the window, in which frame, and the result."""

    def look_through(self, module: ast.AST) -> None:
        """As each file is imported. It may read pixels, or keep the rectangle of what it drew."""
        nodes = list(ast.walk(module))
        names = {getattr(node, field, "") for node in nodes for field in ("attr", "id", "name")}
        fields = (node for node in nodes if isinstance(node, ast.Attribute))
        names |= {
            ".".join(ast.unparse(each).split(".")[-2:]) for each in fields if each.attr[:2] == "to"
        }
        dropped = {node.value for node in nodes if isinstance(node, ast.Expr)}
        used = (node.func for node in nodes if isinstance(node, ast.Call) and node not in dropped)
        self._makes_masks |= "from_surface" in names
        if names & _READS_PIXELS or any(map(_gives_a_rect, used)):
            self._need()

    def _need(self) -> None:
        if self._is_left_out and (surface := screen()):
            surface.set_clip(None)
        self._is_needed, self._is_left_out = True, False

    def begin_frame(self, is_shown: bool) -> None:
        self._frame += 1
        if not self._is_needed and (surface := screen()):
            self._is_left_out = not is_shown
            # With an empty clip, drawing costs almost nothing.
            surface.set_clip(None if is_shown else (0, 0, 0, 0))

    def take_over(self) -> None:
        for name in ("scale", "smoothscale"):
            vars(pygame.transform)[name] = partial(self._scaled, vars(pygame.transform)[name])
        vars(pygame.image)["load"] = partial(self._loaded, pygame.image.load)
        vars(pygame.mask)["from_surface"] = partial(self._masked, pygame.mask.from_surface)

    def _loaded(self, load: Any, *given: Any, **named: Any) -> Any:
        """Many games read their pictures again in each frame."""
        is_a_file = self._frame and given and isinstance(given[0], str | Path)
        if named or not (is_a_file and (file := Path(given[0])).is_file()):
            return load(*given, **named)
        return _decoded(load, file.absolute(), file.stat().st_mtime_ns).copy()

    def _masked(self, from_surface: Any, surface: pygame.Surface, *more: Any, **named: Any) -> Any:
        """One of the window's size may be a copy of it."""
        if (window := screen()) and surface.get_size() == window.get_size():
            self._need()
        return from_surface(surface, *more, **named)

    def _scaled(self, scale: Any, *given: Any, **named: Any) -> Any:
        """Pixel art is drawn small, and then scaled to fill the window in each frame."""
        window = screen() if self._is_left_out and not self._makes_masks else None
        if not (window and len(given) > 1 and tuple(given[1]) == window.get_size()):
            return scale(*given, **named)
        last = self._canvas
        is_again = last and last[:2] == (given[0], self._frame - 1)
        scaled = last[2] if last and is_again else scale(*given, **named)
        self._canvas = given[0], self._frame, scaled
        return scaled


@lru_cache(_MOST_KEPT_IMAGES)
def _decoded(load: Any, file: Path, _changed_at: int) -> Any:
    return load(file)


def _gives_a_rect(function: ast.expr) -> bool:
    *owner, name = ast.unparse(function).split(".")
    is_drawn = name in _GIVES_A_RECT and owner[-1:] in ([], ["draw"])
    return is_drawn or name in ("blit", "blits", "fill")
