"""`mask` on 8192x8192, beside merely decoding the file. Both are whole processes."""

from functools import partial
from pathlib import Path

from benchmarks.measure import best_times, compare, python, report

SIDE = 8192
_DECODE = "import sys, numpy; from PIL import Image; numpy.asarray(Image.open(sys.argv[1]))"
_SAVE = "import sys; from benchmarks.measure import *; save_terrain(sys.argv[1], 8192, sys.argv[2])"


def run(scratch: Path) -> None:
    for mode in ("RGBA", "RGB", "P", "L", "1"):
        path = scratch / f"{mode}.png"
        # In a process of its own: a child's peak memory starts from its parent's.
        python("-c", _SAVE, path, mode)
        ours = partial(python, "-m", "visualizer", "mask", path)
        times = best_times(ours, partial(python, "-c", _DECODE, path))
        compare(f"mask / numpy.asarray(Image.open), mode {mode}", times[0], times[1], 1.5)
        report(f"mask, peak bytes a pixel, mode {mode}", ours().peak_bytes / SIDE**2, 7)
