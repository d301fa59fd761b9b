"""The game's drawing, which is left out unless the game reads it back."""

import ast
import builtins
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import pygame

from .display import screen

_READS_PIXELS = {
    *("get_at_mapped", "get_view", "get_buffer", "get_clip"),
    *("surfarray", "pixelcopy", "PixelArray", "image.tobytes", "image.tostring"),
    *("average_color", "threshold", "from_threshold"),
}
_MAKES_ITS_OWN = {"from_surface", "Mask", "load"}
_GIVES_A_RECT = set(dir(pygame.draw))
_MOST_KEPT_IMAGES = 256
_UNCLIPPED = "__unclipped__"


class DrawSkipper:
    def __init__(self, is_live: bool) -> None:
        self._is_needed = is_live
        self._makes_masks = self._is_left_out = False
        self._frame, self._read = 0, set[Path]()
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
        self._makes_masks |= "from_surface" in names
        if names & _READS_PIXELS or _may_read_the_window(nodes):
            self._need()
        dropped = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for call in (each for each in nodes if isinstance(each, ast.Call) and each not in dropped):
            if _gives_a_rect(call.func):
                lifted = ast.Call(ast.Name(_UNCLIPPED, ast.Load()), [call.func], [])
                call.func = ast.fix_missing_locations(ast.copy_location(lifted, call.func))

    def _unclipped(self, draw: Callable[..., Any]) -> Callable[..., Any]:
        """The rectangle that it returns is cut to the clip."""
        if not (self._is_left_out and (window := screen())):
            return draw

        def call(*given: Any, **named: Any) -> Any:
            # A blit may be of a whole background, and its rectangle is easy to work out.
            if draw == window.blit and len(given) == 2 and not named:
                draw(*given)
                return pygame.Rect(given[1][:2], given[0].get_size()).clip(window.get_rect())
            clip = window.get_clip()
            window.set_clip(clip or None)
            try:
                return draw(*given, **named)
            finally:
                window.set_clip(clip)

        return call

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
        vars(builtins)[_UNCLIPPED] = self._unclipped
        for name in ("scale", "smoothscale"):
            vars(pygame.transform)[name] = partial(self._scaled, vars(pygame.transform)[name])
        vars(pygame.image)["load"] = partial(self._loaded, pygame.image.load)
        vars(pygame.mask)["from_surface"] = partial(self._masked, pygame.mask.from_surface)

    def _loaded(self, load: Any, *given: Any, **named: Any) -> Any:
        """Many games read their pictures again in each frame, or their sheet for each tile."""
        is_a_file = given and isinstance(given[0], str | Path)
        if named or not (is_a_file and (file := Path(given[0])).is_file()):
            return load(*given, **named)
        if file not in self._read:
            self._read.add(file)
            return load(*given)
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


def _may_read_the_window(nodes: list[ast.AST]) -> bool:
    """With `get_at`, which is more often asked of a mask, or of an image that was loaded."""
    made = {
        ast.unparse(target)
        for node in nodes
        if isinstance(node, ast.Assign)
        and any(getattr(part, "attr", "") in _MAKES_ITS_OWN for part in ast.walk(node.value))
        for target in node.targets
    }
    reads = (node for node in nodes if isinstance(node, ast.Attribute) and node.attr == "get_at")
    return any(ast.unparse(read.value) not in made for read in reads)


def _gives_a_rect(function: ast.expr) -> bool:
    *owner, name = ast.unparse(function).split(".")
    is_drawn = name in _GIVES_A_RECT and owner[-1:] in ([], ["draw"])
    return is_drawn or name in ("blit", "blits", "fill")
