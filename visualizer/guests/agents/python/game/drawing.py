"""Leaving out a game's drawing, which is most of a frame's work."""

import ast
import re
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import pygame

_READS_PIXELS = re.compile(
    r"(screen|display|window|win|surface)\w*(\(\))?\.get_at\(|surfarray|PixelArray", re.IGNORECASE
)
_READS_A_SURFACE = re.compile(r"from_surface|from_threshold|get_at\(")
_GIVES_A_RECT = re.compile(r"(.*\bdraw\.(rect|circle|ellipse|polygon|line)|.*\.blit)")


def _keeps_a_rect(source: str) -> bool:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):  # Read as Latin-1, a name may no longer be one.
        return True
    dropped = {node.value for node in nodes if isinstance(node, ast.Expr)}
    used = (node for node in nodes if isinstance(node, ast.Call) and node not in dropped)
    return any(_GIVES_A_RECT.fullmatch(ast.unparse(call.func)) for call in used)


class Drawing:
    def __init__(self) -> None:
        self._is_needed = self._is_scaling_needed = True
        self._is_left_out = False
        self._frame = 0
        self._canvas: tuple[pygame.Surface, int] | None = None
        """The last that was scaled to fill the window, and in which frame."""

    def leave_out_unless_read(self, sources: Sequence[str]) -> None:
        """A game may read its screen back, or keep the rectangle that a drawing call returns."""
        self._is_needed = any(_READS_PIXELS.search(each) or _keeps_a_rect(each) for each in sources)
        self._is_scaling_needed = any(map(_READS_A_SURFACE.search, sources))

    def begin_frame(self, is_shown: bool) -> None:
        self._frame += 1
        if not self._is_needed and (screen := pygame.display.get_surface()):
            self._is_left_out = not (is_shown or self._is_scaling_needed)
            # With an empty clip, drawing costs almost nothing.
            screen.set_clip(None if is_shown else (0, 0, 0, 0))

    def take_over(self) -> None:
        for name in ("scale", "smoothscale"):
            vars(pygame.transform)[name] = partial(self._scaled, vars(pygame.transform)[name])

    def _scaled(self, scale: Any, *given: Any, **named: Any) -> Any:
        """Pixel art is drawn small, and then scaled to fill the window in each frame."""
        screen = pygame.display.get_surface()
        if self._is_left_out and screen and len(given) > 1 and tuple(given[1]) == screen.get_size():
            before, self._canvas = self._canvas, (given[0], self._frame)
            if before == (given[0], self._frame - 1):
                return given[2] if len(given) > 2 else _blank(screen.get_size())
        return scale(*given, **named)


@cache
def _blank(size: tuple[int, int]) -> pygame.Surface:
    return pygame.Surface(size)
