"""The real command, which ends once it has shown one frame."""

import os
import sys
from tempfile import TemporaryDirectory

import pyglet

from visualizer.cli import main


def show_one_frame(_: object) -> None:
    for window in pyglet.app.windows:
        window.dispatch_event("on_refresh", 1 / 60)
        window.dispatch_events()
        window.flip()
    pyglet.gl.glFinish()


if __name__ == "__main__":
    pyglet.options.headless = sys.platform == "linux" and not os.environ.get("DISPLAY")
    pyglet.app.run = show_one_frame
    with TemporaryDirectory() as os.environ["XDG_CONFIG_HOME"]:
        main(sys.argv[1:])
