"""Opening the window, or saying why that cannot be done."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any

import pyglet

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec
from visualizer.core.processes import importing
from visualizer.window.hooks import Hooks
from visualizer.window.mends import accept_short_offers

if TYPE_CHECKING:
    from visualizer.tutorials.guide import Guide
    from visualizer.window.app import App

MINIMUM_SIZE = (860, 540)
# Window managers on Linux fit a window to the free part of the screen themselves.
_SURROUNDINGS = {"win32": (16, 104), "darwin": (0, 140)}


class NoWindowError(InputError):
    """There is no display, or no OpenGL 3.3."""


def lacks_display() -> bool:
    """Whether tests and scripts must draw without a window."""
    return sys.platform == "linux" and not os.environ.get("DISPLAY")


def open_window(guide: Guide, hooks: Hooks, headless: bool = False) -> App:
    window = _create_window(guide.workspace.preferences.window_size, headless)
    if (corner := guide.workspace.preferences.window_at) and not pyglet.options.headless:
        screens = (Box(s.x, s.y, s.width, s.height) for s in window.display.get_screens())
        # Its screen may have been unplugged.
        if any(screen.contains(Vec(*corner) + Vec(100, 10)) for screen in screens):
            window.set_location(*corner)
    # Imported late, because PyOpenGL picks its platform on import.
    with importing():
        from visualizer.window.app import App

    return App(window, guide, hooks)


def fitted(size: tuple[int, int], screen_width: float, screen_height: float) -> tuple[int, int]:
    """All in logical pixels. The size is of the inside, without the frame or the task bar."""
    across, down = _SURROUNDINGS.get(sys.platform, (0, 0))
    return min(size[0], int(screen_width) - across), min(size[1], int(screen_height) - down)


def _create_window(size: tuple[int, int], headless: bool) -> Any:
    pyglet.options.headless = headless or pyglet.options.headless
    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    pyglet.options.dpi_scaling = "scaled"
    # PyOpenGL would otherwise ask for errors after every call.
    os.environ.setdefault("PYOPENGL_ERROR_CHECKING", "0")
    if sys.platform == "linux":
        # On Wayland PyOpenGL would choose EGL, while pyglet draws through X.
        os.environ["PYOPENGL_PLATFORM"] = "egl" if pyglet.options.headless else "glx"
    try:
        screen = pyglet.display.get_display().get_default_screen()
    except Exception as error:  # Each platform has its own exceptions, and missing libraries more.
        raise NoWindowError(f"there is no display to open a window on ({error})") from None
    try:
        (width, height), scale = size, 1
        if not pyglet.options.headless:
            scale = screen.get_scale() if sys.platform != "darwin" else 1
            width, height = fitted(size, screen.width / scale, screen.height / scale)
        colours = {"red_size": 8, "green_size": 8, "blue_size": 8, "double_buffer": True}
        version = {"major_version": 3, "minor_version": 3, "forward_compatible": True}
        config = pyglet.gl.Config(**version, **colours)
        window = pyglet.window.Window(
            width, height, "Collision Visualizer", resizable=True, config=config, file_drops=True
        )
    except Exception as error:
        why = str(error) or type(error).__name__
        raise NoWindowError(
            f"the window needs OpenGL 3.3, which is not available ({why})"
        ) from None
    window.set_minimum_size(*(round(side * scale) for side in MINIMUM_SIZE))
    if sys.platform == "win32":
        # Windows would cascade it, and so push a window that only just fits under the task bar.
        left, top = (screen.width - window.width) // 2, (screen.height - window.height) // 2
        window.set_location(screen.x + left, screen.y + top)
    accept_short_offers(window)
    return window
