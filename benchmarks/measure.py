"""Timing, and reporting each result as a ratio against its goal."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from visualizer.terrain.masks.picture import Bits


def report(name: str, value: float, goal: float | None, detail: str = "") -> None:
    verdict = "" if goal is None else f"{'ok' if value <= goal else 'MISSED':6} (at most {goal:g})"
    print(f"{name:62} {value:7.2f}  {verdict:22} {detail}", flush=True)


def compare(name: str, ours: float, theirs: float, goal: float | None) -> None:
    report(name, ours / theirs, goal, f"{ours * 1000:.4g} ms / {theirs * 1000:.4g} ms")


def best_times(*works: Callable[[], object], rounds: int = 5) -> list[float]:
    """The least time of each. They take turns, so that a busy spell falls on all alike."""
    best = [float("inf")] * len(works)
    for _ in range(rounds):
        for index, work in enumerate(works):
            start = time.perf_counter()
            work()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


class Finished(NamedTuple):
    output: str
    peak_bytes: int


def python(*arguments: str | Path) -> Finished:
    """Run a fresh interpreter to its end."""
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return Finished(output, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))


def terrain(side: int) -> Bits:
    """Bands of rolling ground, with the same amount of outline in any area."""
    across = np.arange(side)
    surface = (30 * np.sin(across / 41) + 12 * np.sin(across / 17 + 1)).astype(np.int16)
    return (across.astype(np.int16)[:, None] + surface) % 256 > 150


def save_terrain(path: Path, side: int, mode: str = "RGBA") -> Path:
    indexed = Image.fromarray(terrain(side).view(np.uint8)).convert("P")
    palettes: dict[str, Sequence[int]] = {
        "RGBA": (0, 0, 0, 0, 120, 90, 60, 255),
        "RGB": (255, 0, 255, 255, 120, 90, 60, 255),
    }
    indexed.putpalette(palettes.get(mode, (255, 255, 255, 255, 0, 0, 0, 255)), "RGBA")
    indexed.convert(mode).save(path, compress_level=1)
    return path
