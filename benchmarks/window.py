"""Frame time, start-up and idling, beside a bare pyglet and imgui window."""

import compileall
from collections.abc import Callable
from functools import partial
from pathlib import Path

import visualizer
from benchmarks.measure import Finished, best_times, compare, python, report, save_terrain
from visualizer.core.samples import default_sample

_FRAMES = "180"

bare_window = partial(python, "-m", "benchmarks.bare_window")
our_window = partial(python, "-m", "benchmarks.our_window")


def frame_times(*windows: Callable[[], Finished]) -> list[float]:
    """The least of four medians. They take turns, so that a busy spell falls on all alike."""
    rounds = [[float(window().output) for window in windows] for _ in range(4)]
    return [min(times) for times in zip(*rounds, strict=True)]


def playing(file: Path, *how: str) -> Callable[[], Finished]:
    return partial(our_window, file, _FRAMES, *how)


def run(scratch: Path) -> None:
    # An installed package has its bytecode, as the bare window's libraries do.
    compileall.compile_dir(Path(visualizer.__file__).parent, quiet=1)
    sample = default_sample()
    ours, bare = frame_times(playing(sample), partial(bare_window, _FRAMES))
    compare("frame with a probe animating / bare frame", ours, bare, 2)
    terrains = (save_terrain(scratch / f"{side}.png", side) for side in (8192, 256))
    large, small = frame_times(*map(playing, terrains))
    compare("frame on 8192x8192 / on 256x256", large, small, 1.2)
    level = save_terrain(scratch / "level.png", 4096)
    plain, probe, radius = frame_times(*(playing(level, how) for how in ("", "probe", "radius")))
    compare("dragging a probe on 4096x4096 / a plain frame", probe, plain, 2)
    compare("dragging Radius there / a plain frame", radius, plain, 2)

    start = partial(python, "-m", "benchmarks.first_frame")
    ours, bare = best_times(start, partial(bare_window, "1"), rounds=9)
    compare("start to first frame / bare window's", ours, bare, 1.3)
    report("idle window, percent of a core", 100 * float(our_window(sample, "idle").output), 2)
