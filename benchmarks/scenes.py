"""How the cost of scenes grows with bodies, cells and ticks."""

import math
import random
import shutil
import subprocess
import tracemalloc
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.measure import best_times, compare, report
from benchmarks.window import frame_times, playing
from visualizer import Scene, load_scene, run_scene
from visualizer.core.geometry import Box, Vec
from visualizer.core.samples import samples_folder
from visualizer.platformer.runs.simulated import History
from visualizer.platformer.scene_writer import scene_text
from visualizer.platformer.scenes.scene import Body
from visualizer.platformer.scenes.tiles import Tilemap
from visualizer.referee.solids import SOLID

PLAYGROUND = samples_folder() / "scenes" / "playground.toml"


def crowd(count: int) -> Scene:
    chance, side = random.Random(1), 70 * math.sqrt(count)
    groups = ("moving", "moving", "moving-static", "static", "touchable")

    def body(index: int) -> Body:
        box = Box(chance.uniform(0, side), chance.uniform(0, side), 24, 24)
        return Body(
            str(index), box, groups[index % 5], Vec(chance.uniform(-3, 3), chance.uniform(-3, 3))
        )

    return Scene(tuple(map(body, range(count))))


def on_tiles(count: int, behaviour: str = "patrol") -> Scene:
    """Bodies that walk the floors of a tower, five cells apart, and meet walls and each other."""
    chance, width = random.Random(3), 5 * 40 + 2
    storey = ["#" + "." * (width - 2) + "#"] * 3 + ["#" * width]
    bodies = tuple(
        Body(
            str(index),
            Box(40 + index % 40 * 160 + chance.uniform(0, 90), index // 40 * 128 + 60, 24, 24),
            velocity=Vec(chance.uniform(-3, 3), 0),
            behaviour=behaviour,
        )
        for index in range(count)
    )
    return Scene(bodies, (Tilemap(tuple(storey * math.ceil(count / 40)), {"#": SOLID}),))


def run_ticks(scene: Scene, ticks: int) -> None:
    for _ in run_scene(scene, ticks):
        pass


def beside_lua(scene: Scene, scratch: Path) -> None:
    (ours,) = best_times(partial(run_ticks, scene, 60), rounds=3)
    (scratch / "rows.txt").write_text("\n".join(scene.tilemaps[0].rows))
    starts = (f"{body.box.left} {body.box.top} {body.velocity.x}" for body in scene.bodies)
    (scratch / "bodies.txt").write_text("\n".join(starts))
    for program in filter(shutil.which, ("lua5.4", "luajit")):
        command = [program, Path(__file__).with_name("mover.lua")]
        theirs = min(float(subprocess.check_output(command, cwd=scratch)) for _ in range(3))
        compare(
            f"tick of 1,000 bodies on tiles / a plain mover on {program}", ours / 60, theirs, None
        )


def run(scratch: Path) -> None:
    many, few = best_times(*(partial(run_ticks, crowd(count), 10) for count in (1000, 100)))
    compare("tick with 1,000 bodies / with 100", many, few, 13)

    beside_lua(on_tiles(1000), scratch)
    far = [Tilemap(("##",), {"#": SOLID}, offset=Vec(-9000 - 99 * n, 0)) for n in range(100)]
    alone = on_tiles(200)
    scenes = replace(alone, tilemaps=(*alone.tilemaps, *far)), alone
    times = best_times(*(partial(run_ticks, scene, 30) for scene in scenes))
    compare("tick with 100 far tilemaps / with none", times[0], times[1], 1.5)

    level = load_scene(PLAYGROUND)
    rows = tuple(row * 10 for row in level.tilemaps[0].rows) * 10
    large = replace(level, tilemaps=(replace(level.tilemaps[0], rows=rows),))
    times = best_times(partial(run_ticks, large, 200), partial(run_ticks, level, 200))
    compare("tick on a map 100 times larger / on the playground", times[0], times[1], 1.2)
    (scratch / "large.toml").write_text(scene_text(large), encoding="utf-8")
    usual, on_large = frame_times(playing(PLAYGROUND), playing(scratch / "large.toml"))
    compare("frame on that map / on the playground", on_large, usual, 1.2)
    compare("frame of the playground / one tick at 60 a second", usual, 1 / 60, 1)

    hopping = replace(level, keys=bytes(2 | (4 if tick % 21 > 4 else 0) for tick in range(600)))
    times = best_times(
        *(
            partial(run_ticks, replace(hopping, rule_set=name), 600)
            for name in ("repaired", "supertux-2010")
        )
    )
    compare("the playground under repaired / under supertux-2010", times[0], times[1], None)

    chance = random.Random(2)
    keys = b"".join(bytes([chance.randrange(8)]) * 20 for _ in range(5000))
    tracemalloc.start()
    history = History(replace(level, keys=keys))
    history.world_after(100_000)
    report("history of 100,000 ticks, MB", tracemalloc.get_traced_memory()[0] / 1e6, 50)
    tracemalloc.stop()
    visits = [chance.randrange(1, 100_000) | 63 for _ in range(10)]
    jumps, straight = best_times(
        lambda: [history.tick(n + 1) for n in visits], partial(run_ticks, history.scene, 1000)
    )
    compare("the dearest jump in it / 100 ticks", jumps / 10, straight / 10, 1)
