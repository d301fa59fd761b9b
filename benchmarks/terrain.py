"""A stroke of the brush in the real window, beside a frame with no stroke."""

import statistics
import time
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyglet
from PIL import Image

from benchmarks.measure import compare, terrain
from benchmarks.our_window import settle
from visualizer.core.geometry import Box, Vec
from visualizer.tutorials.guide import Guide
from visualizer.window.hooks import Hooks
from visualizer.window.launch import lacks_display, open_window
from visualizer.workspace import sprites
from visualizer.workspace.files import open_file
from visualizer.workspace.modes.mode import Pointer
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.workspace import Workspace

if TYPE_CHECKING:  # Importing it would open a display before `open_window` has chosen one.
    from visualizer.window.app import App

_ROUNDS = 60


def _frame_times(path: Path, view: Box) -> tuple[float, float]:
    """With the brush still, and with it digging."""
    workspace = Workspace(Preferences(welcomed=True))
    open_file(workspace, path)
    app = open_window(Guide(workspace), Hooks(path.parent), lacks_display())
    app.window.set_vsync(False)
    workspace.canvas.frame(view)
    workspace.probe.place(Vec(100, 140), snap=True)
    workspace.probe.playhead.finish()
    workspace.terrain.choose("dig")
    settle(app, workspace)
    times: tuple[list[float], list[float]] = [], []
    scale = view.width / 512
    for turn in range(_ROUNDS):
        for digs, taken in enumerate(times):
            start = time.perf_counter()
            if digs:
                camera, at = (
                    workspace.canvas.camera(workspace.mode),
                    Vec(10 + 8 * turn, 180) * scale,
                )
                workspace.terrain.press(Pointer(at, camera))
                workspace.terrain.drag(Pointer(at + Vec(10, 40) * scale, camera))
                workspace.terrain.release()
            _show_a_frame(app)
            taken.append(time.perf_counter() - start)
    app.close()
    return statistics.median(times[0]), statistics.median(times[1])


def _show_a_frame(app: "App") -> None:
    app.frame(1 / 60)
    app.window.flip()
    pyglet.gl.glFinish()


def _drag_times(path: Path, sprite: Path) -> tuple[float, float]:
    """With the sprite still, and with it dragged along the ground."""
    workspace = Workspace(Preferences(welcomed=True))
    open_file(workspace, path)
    app = open_window(Guide(workspace), Hooks(path.parent), lacks_display())
    app.window.set_vsync(False)
    workspace.canvas.frame(Box(0, 0, 512, 256))
    sprites.use(workspace, sprite)
    settle(app, workspace)
    times: tuple[list[float], list[float]] = [], []
    for turn in range(_ROUNDS):
        for drags, taken in enumerate(times):
            start = time.perf_counter()
            if drags:
                workspace.probe.slide(Vec(40 + 6 * turn, 140), snap=False)
            _show_a_frame(app)
            taken.append(time.perf_counter() - start)
    app.close()
    return statistics.median(times[0]), statistics.median(times[1])


def run(scratch: Path) -> None:
    results = []
    for width in (4096, 512):
        pixels = np.zeros((width // 2, width, 4), np.uint8)
        pixels[terrain(width)[: width // 2]] = 120, 90, 60, 255
        Image.fromarray(pixels).save(scratch / f"{width}.png", compress_level=1)
        results.append(_frame_times(scratch / f"{width}.png", Box(0, 0, 512, 256)))
    (still, large), (_, small) = results
    compare("a stroke and its frame on 4096x2048 / a plain frame", large, still, 2)
    still, far = _frame_times(scratch / "4096.png", Box(0, 0, 4096, 2048))
    compare("the same, zoomed out to see it all", far, still, 2)
    compare("the first / on 512x256", large, small, 1.2)
    Image.new("RGBA", (64, 64), "red").save(sprite := scratch / "sprite.png")
    (still, large), (_, small) = (_drag_times(scratch / f"{w}.png", sprite) for w in (4096, 512))
    compare("dragging a 64x64 sprite on 4096x2048 / a plain frame", large, still, 2)
    compare("that / on 512x256", large, small, 1.2)
