"""Leaving out a game's drawing, which is most of a frame's work, unless the game reads it back."""

import ast
from functools import partial
from typing import Any

import pygame

from .display import screen

_READS_PIXELS = {
    *("get_at", "get_at_mapped", "get_view", "get_buffer", "get_bounding_rect", "get_clip"),
    *("surfarray", "pixelcopy", "PixelArray", "tobytes", "tostring"),
    *("average_color", "threshold", "from_threshold"),
}
_GIVES_A_RECT = {
    "rect",
    "circle",
    "ellipse",
    "arc",
    "polygon",
    "line",
    "lines",
    "aaline",
    "aalines",
}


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
        vars(pygame.mask)["from_surface"] = partial(self._masked, pygame.mask.from_surface)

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


def _gives_a_rect(function: ast.expr) -> bool:
    *owner, name = ast.unparse(function).split(".")
    is_drawn = name in _GIVES_A_RECT and owner[-1:] in ([], ["draw"])
    return is_drawn or name in ("blit", "blits", "fill")
