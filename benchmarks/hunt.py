"""How fast a hunt goes, and how soon it finds each of the gallery's bugs."""

import statistics
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.measure import report
from visualizer.core.samples import sample_moves, samples_folder
from visualizer.guests.moving import load_move
from visualizer.hunts.course import course
from visualizer.hunts.hunting import Hunt, HuntOptions, hunt


def timed(path: Path, options: HuntOptions) -> tuple[Hunt, float, float]:
    """Also the seconds to its first serious fault, and to its end."""
    start, sightings = time.perf_counter(), []

    def note(so_far: Hunt) -> None:
        if any(is_serious for _, is_serious in so_far.spots):
            sightings.append(time.perf_counter() - start)

    result = hunt(replace(course(), move=load_move(str(path))), options, report=note)
    return result, min(sightings, default=float("inf")), time.perf_counter() - start


def run(scratch: Path) -> None:
    result, _, seconds = timed(samples_folder() / "moves" / "sound_axis_by_axis.py", HuntOptions())
    report("a default hunt, seconds", seconds, 12, f"{result.moves / seconds:,.0f} moves a second")
    bugs = (path for path in sample_moves() if path.name.startswith("bug_"))
    firsts = [timed(path, HuntOptions(moves=9000))[1] for path in bugs]
    slowest = f"the slowest of {len(firsts)}: {max(firsts):.2f}"
    report("seconds to the first find, median", statistics.median(firsts), None, slowest)
