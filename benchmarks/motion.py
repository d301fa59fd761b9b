"""A ball's and a walker's ticks on masks of two sizes, and the aiming preview."""

from functools import partial
from pathlib import Path

from benchmarks.measure import best_times, compare, terrain
from visualizer import Mask, bounce, walk
from visualizer.core.geometry import Vec
from visualizer.core.samples import default_sample
from visualizer.workspace.files import open_file
from visualizer.workspace.workspace import Workspace


def fly(mask: Mask) -> None:
    list(bounce(mask, (100, 60), (0.3, 9), ball=4, ticks=200, gravity=0.1))


def stroll(mask: Mask) -> None:
    list(walk(mask, (20, 130), speed=0.5, ticks=400))


def run(scratch: Path) -> None:
    masks = Mask(terrain(8192)), Mask(terrain(512))
    for name, work in (("ball", fly), ("walker", stroll)):
        large, small = best_times(*(partial(work, mask) for mask in masks))
        compare(f"{name} on 8192x8192 / on 512x512", large, small, 1.2)

    workspace = Workspace()
    open_file(workspace, default_sample())
    workspace.set_mode("ball")
    workspace.jobs.threaded = True

    def aim() -> None:
        workspace.mode.change(start=Vec(200, 60), velocity=Vec(1, 2))
        workspace.drawing()

    compare("new aim and its picture / one frame at 60 a second", best_times(aim)[0], 1 / 60, 1)
    print(f"  ({len(workspace.mode.run.items)} ticks of the path are ready in that frame)")
