"""Leaving out a game's drawing, which is most of a frame's work."""

import ast
import re
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

import pygame

_READS_PIXELS = re.compile(
    r"(screen|display|window|win|surface)\w*(\(\))?\.get_at\(|surfarray|PixelArray", re.IGNORECASE
)
_GIVES_A_RECT = re.compile(r"(.*\bdraw\.(rect|circle|ellipse|polygon|line)|.*\.blit)")


def depends_on_drawing(sources: Iterable[str]) -> bool:
    """Whether a game reads its screen back, or keeps the rectangle that a drawing call returns."""
    return any(_READS_PIXELS.search(source) or _keeps_a_rect(source) for source in sources)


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
        self.is_needed = True
        self._is_left_out = False
        self._canvas: pygame.Surface | None = None

    def begin_frame(self, is_shown: bool) -> None:
        if not self.is_needed and (screen := pygame.display.get_surface()):
            self._is_left_out = not is_shown
            # With an empty clip, drawing costs almost nothing.
            screen.set_clip(None if is_shown else (0, 0, 0, 0))

    def take_over(self) -> None:
        for name in ("scale", "smoothscale"):
            vars(pygame.transform)[name] = partial(self._scaled, vars(pygame.transform)[name])

    def _scaled(self, scale: Any, *given: Any, **named: Any) -> Any:
        """Pixel art is drawn small, and then scaled to fill the window in each frame."""
        if self._is_left_out and len(given) > 1 and (screen := pygame.display.get_surface()):
            is_from_a_canvas = given[0] is self._canvas
            if tuple(given[1]) == screen.get_size():
                self._canvas = given[0]
                if is_from_a_canvas:
                    return given[2] if len(given) > 2 else _blank(screen.get_size())
        return scale(*given, **named)


@cache
def _blank(size: tuple[int, int]) -> pygame.Surface:
    return pygame.Surface(size)
