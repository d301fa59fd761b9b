"""Our window, measured from inside: `our_window FILE FRAMES [HOW]`, or `our_window FILE idle`."""

import statistics
import sys
import time
from pathlib import Path

import pyglet
from imgui_bundle import imgui

from visualizer.core.geometry import Vec
from visualizer.tutorials.guide import Guide
from visualizer.window.hooks import Hooks
from visualizer.window.launch import lacks_display, open_window
from visualizer.workspace.files import open_file
from visualizer.workspace.workspace import Workspace

_IDLE_SECONDS = 4


def settle(app, workspace: Workspace) -> None:
    """An image's curves are worked out as it opens, which would slow the plain frames too."""
    for _ in range(3):
        app.frame(0)
        while workspace.jobs.is_running("curves"):
            time.sleep(0.02)
            app.frame(0)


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
    if workspace.mode is workspace.probe:
        workspace.probe.place(workspace.mode.bounds().centre, snap=True)
    settle(app, workspace)
    times = []
    for frame in range(int(task)):
        if not workspace.mode.playhead.playing:
            workspace.mode.playhead.toggle_play()
        if how == "pan":
            workspace.canvas.pan(workspace.mode, Vec(-7, 0))
        start = time.perf_counter()
        if how == "probe":
            workspace.probe.slide(workspace.mode.bounds().centre + Vec(3 * frame, 0), snap=True)
        if how == "radius":
            imgui.get_io().add_mouse_button_event(0, True)
            workspace.change_search(radius=4 + frame % 28)
        app.frame(1 / 60)
        app.window.flip()
        pyglet.gl.glFinish()
        times.append(time.perf_counter() - start)
    print(statistics.median(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
