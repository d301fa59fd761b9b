"""Our window, measured from inside: `our_window FILE FRAMES [pan]`, or `our_window FILE idle`."""

import statistics
import sys
import time
from pathlib import Path

import pyglet

import visualizer.cli.window  # noqa: F401 (the real command pays for this import too)
from visualizer.core.geometry import Vec
from visualizer.tutorials.guide import Guide
from visualizer.window.hooks import Hooks
from visualizer.window.launch import lacks_display, open_window
from visualizer.workspace.files import open_file
from visualizer.workspace.workspace import Workspace

_IDLE_SECONDS = 4


def main(file: str, task: str, how: str = "") -> None:
    workspace = Workspace()
    open_file(workspace, file)
    app = open_window(Guide(workspace), Hooks(Path()), lacks_display())
    app.window.set_vsync(False)
    if task == "idle":
        clock: list[float] = []
        pyglet.clock.schedule_once(lambda _: clock.append(time.process_time()), 2)
        pyglet.clock.schedule_once(lambda _: pyglet.app.exit(), 2 + _IDLE_SECONDS)
        app.run()
        print((time.process_time() - clock[0]) / _IDLE_SECONDS)
        return
    if task != "1" and workspace.mode is workspace.probe:
        workspace.probe.place(workspace.mode.bounds().centre, snap=True)
    times = []
    for _ in range(int(task)):
        if task != "1" and not workspace.mode.playhead.playing:
            workspace.mode.playhead.toggle_play()
        if how == "pan":
            workspace.canvas.pan(workspace.mode, Vec(-7, 0))
        start = time.perf_counter()
        app.frame(1 / 60)
        app.window.flip()
        pyglet.gl.glFinish()
        times.append(time.perf_counter() - start)
    print(statistics.median(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
