"""Frame time, start-up and idling, beside a bare pyglet and imgui window."""

from functools import partial
from pathlib import Path

from benchmarks.measure import best_times, compare, python, report, save_terrain
from visualizer.core.samples import default_sample

bare_window = partial(python, "-m", "benchmarks.bare_window")
our_window = partial(python, "-m", "benchmarks.our_window")


def frame_time(file: Path | None, *how: str) -> float:
    """The better of two medians over 240 frames; of the bare window when there is no file."""
    window = partial(our_window, file) if file else bare_window
    return min(float(window("240", *how).output) for _ in range(2))


def run(scratch: Path) -> None:
    sample = default_sample()
    compare("frame with a probe animating / bare frame", frame_time(sample), frame_time(None), 2)
    large, small = (save_terrain(scratch / f"{side}.png", side) for side in (8192, 256))
    compare("frame on 8192x8192 / on 256x256", frame_time(large), frame_time(small), 1.2)
    ours, bare = best_times(partial(our_window, sample, "1"), partial(bare_window, "1"))
    compare("start to first frame / bare window's", ours, bare, 1.5)
    report("idle window, percent of a core", 100 * float(our_window(sample, "idle").output), 5)
