"""Loading and playing large levels, and scrubbing a long trace."""

import itertools
import json
import random
import shutil
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.measure import best_times, compare, report
from benchmarks.window import frame_times, playing
from visualizer import load_scene
from visualizer.core.samples import samples_folder
from visualizer.platformer.traces.reader import read_trace
from visualizer.platformer.traces.run import LoggedRun
from visualizer.workspace.files import open_file, reload_if_saved
from visualizer.workspace.workspace import Workspace

LEVELS = samples_folder() / "levels"


def ids(columns: int, rows: int = 36) -> list[int]:
    """Ground with a bump in every sixteen columns."""
    air, bumps = [0] * columns * (rows - 5), [(0, 3, 1, 1)[c % 16 // 4] for c in range(columns)]
    return [*air, *bumps, *[1] * columns * 4]


def supertux(path: Path, columns: int) -> Path:
    tiles = " ".join(map(str, ids(columns)))
    tilemap = f"(tilemap (solid #t) (width {columns}) (height 36) (tiles {tiles}))"
    path.write_text(f'(supertux-level (version 3) (sector (name "main") {tilemap}))')
    return path


def tiled(path: Path, columns: int) -> Path:
    data = f'<data encoding="csv">{",".join(map(str, ids(columns)))}</data>'
    path.write_text(
        '<map tilewidth="32" tileheight="32"><tileset firstgid="1" source="meadow.tsx"/>'
        f'<layer name="ground" width="{columns}" height="36">{data}</layer></map>'
    )
    return path


def ldtk(path: Path, columns: int) -> Path:
    project = json.loads((LEVELS / "halls.ldtk").read_text())
    level = project["levels"][0]
    grid = next(layer for layer in level["layerInstances"] if layer["__type"] == "IntGrid")
    grid |= {"__cWid": columns, "__cHei": 36, "intGridCsv": [min(n, 1) for n in ids(columns)]}
    level["layerInstances"] = [grid]
    level["pxWid"], level["pxHei"] = columns * grid["__gridSize"], 36 * grid["__gridSize"]
    path.write_text(json.dumps(project))
    return path


def following(path: Path) -> Callable[[], object]:
    """A game adds a second's lines, and the window reads on."""
    workspace, ticks = Workspace(), itertools.count(10**6)
    open_file(workspace, path)

    def grow() -> None:
        with path.open("a") as file:
            for tick in itertools.islice(ticks, 60):
                print(json.dumps({"tick": tick, "boxes": {"a": [5, 40.5, 20, 20]}}), file=file)
        assert reload_if_saved(workspace)

    return grow


def trace(path: Path, lines: int) -> Path:
    with path.open("w") as file:
        file.write('{"version": 1}\n')
        for serial in range(lines):
            box = [serial % 900 / 3, 40.5, 20, 20]
            print(
                json.dumps({"tick": serial // 4, "phase": "move", "boxes": {"a": box}}), file=file
            )
    return path


def platformer_trace(path: Path, ticks: int) -> Path:
    """A hero that runs and jumps along a floor of tiles, logged as the sample game logs."""
    floor = [[x, 200, 32, 32] for x in range(0, 3200, 32)]
    lines: list[dict[str, object]] = [{"version": 1, "scenery": floor}]
    x, y, fall = 0.0, 180.0, 0.0
    for tick in range(ticks):
        run = 2.5 if tick // 1200 % 2 == 0 else -2.5
        fall = -6 if tick % 90 == 0 else fall + 0.25
        wish = {"vectors": {"velocity": [x + 10, y + 10, run, fall]}}
        places = [(x, y), (x + run, y), (x + run, y + fall), (x + run, min(y + fall, 180))]
        for phase, place in zip(("input", "run", "fall", "land"), places, strict=True):
            more = wish if phase == "input" else {}
            lines.append(
                {"tick": tick, "phase": phase, "boxes": {"hero": [*place, 20, 20]}, **more}
            )
        (x, y), fall = places[-1], fall * (y + fall < 180)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def parse_lines(path: Path) -> None:
    with path.open() as file:
        for line in file:
            json.loads(line)


def scrub(opened: LoggedRun) -> None:
    chance = random.Random(1)
    for _ in range(1000):
        opened.tick(chance.randrange(len(opened.ticks)))


def run(scratch: Path) -> None:
    shutil.copytree(LEVELS, scratch, dirs_exist_ok=True)
    for name, write, sample in (
        ("SuperTux", supertux, "ice-cave.stl"),
        ("Tiled", tiled, "meadow.tmx"),
        ("LDtk", ldtk, "halls.ldtk"),
    ):
        large, usual = (write(scratch / f"{n}{Path(sample).suffix}", n) for n in (10420, 1042))
        times = best_times(partial(load_scene, large), partial(load_scene, usual), rounds=15)
        compare(f"loading a {name} level 10 times larger / 1042x36", times[0], times[1], 12)
        small, played, panned = frame_times(
            playing(LEVELS / sample), playing(usual), playing(usual, "pan")
        )
        compare(f"frame playing that 1042x36 level / {sample}", played, small, 1.3)
        compare(f"frame playing and panning it / {sample}", panned, small, 1.3)

    long, short = (trace(scratch / f"{n}.jsonl", n) for n in (1_000_000, 100_000))
    game = platformer_trace(scratch / "game.jsonl", 25_000)
    for name, path in (("a trace with no solids", short), ("a platformer's trace", game)):
        times = best_times(partial(read_trace, path), partial(parse_lines, path))
        compare(f"opening {name} / json.loads on its lines", times[0], times[1], 3)
    times = best_times(partial(read_trace, long), partial(read_trace, short), rounds=2)
    compare("opening a trace of a million lines / of 100,000", times[0], times[1], 12)
    tracemalloc.start()
    opened = read_trace(long)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    report("its peak memory / its size", peak / long.stat().st_size, 0.25, f"{peak / 1e6:.1f} MB")
    times = best_times(partial(scrub, opened), partial(scrub, read_trace(short)))
    compare("1,000 jumps in it / in the shorter one", times[0], times[1], 1.5)
    times = best_times(following(long), following(short))
    compare("reading 60 new lines of it / of the shorter one", times[0], times[1], 1.5)
