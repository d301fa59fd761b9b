"""How fast a hunt goes, and how soon it finds each of the gallery's bugs."""

import os
import runpy
import statistics
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.measure import best_times, compare, python, report
from visualizer.core.samples import samples_folder, starter_move
from visualizer.hunts.function.course import course
from visualizer.hunts.function.hunting import FunctionHunt, HuntOptions, hunt_function
from visualizer.usercode.agents.python.function import GivenSolid
from visualizer.usercode.moving import load_move


def timed(path: Path, options: HuntOptions) -> tuple[FunctionHunt, float, float]:
    """Also the seconds to its first serious fault, and to its end."""
    start, sightings = time.perf_counter(), []

    def note(so_far: FunctionHunt) -> None:
        if any(is_serious for _, is_serious in so_far.spots):
            sightings.append(time.perf_counter() - start)

    result = hunt_function(replace(course(), move=load_move(str(path))), options, show=note)
    return result, min(sightings, default=float("inf")), time.perf_counter() - start


def processor_time(path: Path) -> float:
    """Of the whole command, with all its processes."""
    before = sum(os.times()[2:4])
    python("-m", "visualizer", "hunt", "--move", path)
    return sum(os.times()[2:4]) - before


def bare_time(path: Path) -> float:
    move, start = runpy.run_path(str(path))["move"], time.process_time()
    tiles = [GivenSolid((32.0 * column, 96.0, 32.0, 32.0)) for column in range(4)]
    for _ in range(50_000):
        move((40.0, 60.0, 24.0, 30.0), (3.0, 8.0), tiles)
    return time.process_time() - start


def run(scratch: Path) -> None:
    sound = samples_folder() / "moves" / "sound_axis_by_axis.py"
    rounds = [(processor_time(sound), bare_time(sound)) for _ in range(3)]
    ours, bare = map(min, zip(*rounds, strict=True))
    compare("a default hunt's processor time / 50,000 bare calls", ours, bare, 50)
    starters = map(starter_move, (".py", ".lua", ".js"))
    in_python, *others = best_times(*(partial(timed, s, HuntOptions()) for s in starters), rounds=3)
    for name, seconds in zip(("Lua", "JavaScript"), others, strict=True):
        compare(f"a default hunt in {name} / in Python", seconds, in_python, 1.5)
    bugs = sorted((samples_folder() / "moves").glob("bug_*.py"))
    firsts = [timed(path, HuntOptions(moves=9000))[1] for path in bugs]
    slowest = f"the slowest of {len(firsts)}: {max(firsts):.2f}"
    report("seconds to the first find, median", statistics.median(firsts), None, slowest)
