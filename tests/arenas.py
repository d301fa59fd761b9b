"""Seeded random rooms for the referee to watch."""

import random

from tests.helpers import scene_of
from visualizer.core.geometry import Box
from visualizer.referee.solids import CORNERS, PARTS

SLOPES = {
    chr(ord("a") + i): {"slope": corner, "part": part}
    for i, (corner, part) in enumerate((c, p) for c in CORNERS for p in PARTS)
}
LEGEND = {"#": {"solid": True}, "-": {"one_way": "top"}, **SLOPES}


def keys(chance, ticks):
    held = (["left"], ["right"], ["left", "jump"], ["right", "jump"], ["jump"], [])
    return [{"from": t, "to": t + 13, "keys": chance.choice(held)} for t in range(1, ticks, 14)]


def room(seed, tiles="#", whole=False, speed=12, **fields):
    """A player or a thrown box, in a clear cell among random tiles."""
    chance = random.Random(seed)
    cells = [
        [chance.choice(tiles) if chance.random() < 0.3 else "." for _ in range(8)] for _ in range(6)
    ]
    cells[2][3] = "."
    rows = ["#" * 10, *(f"#{''.join(row)}#" for row in cells), "#" * 10]
    size = chance.choice([16, 24, 32]), chance.choice([16, 30, 32])
    place = [
        start + chance.uniform(0, 32 - side) for start, side in zip((128, 96), size, strict=True)
    ]
    body = {
        "box": [*(map(int, place) if whole else place), *size],
        "behaviour": chance.choice(["player", "falling", "constant", "patrol"]),
        "velocity": [chance.uniform(-speed, speed) for _ in "xy"],
    }
    return scene_of(rows, body, legend=LEGEND, input=keys(chance, 100), **fields)


def with_a_moving_solid(seed, **fields):
    """A body in the way of, or on, a solid of any type, with room to give way."""
    chance = random.Random(seed)
    kind = chance.choice(["object", "rock", "#", "#", "-", "-", chance.choice(list(SLOPES))])
    size = chance.choice([2, 4, 32, 96]), chance.choice([2, 4, 32, 96])
    velocity = [chance.choice([0, 0.1, 1, 4, 10]) * chance.choice([-1, 1]) for _ in "xy"]
    while True:
        box = Box(chance.uniform(-40, 100), chance.uniform(-40, 100), *[chance.choice([8, 24])] * 2)
        if chance.random() < 0.4:
            box = box._replace(left=chance.uniform(-6, size[0] - 2), top=-box.height - 0.002)
        if not box.overlap(Box(0, 0, *size)):
            break
    aim = (Box(0, 0, *size).centre - box.centre).unit() * chance.choice([0, 0.5, 3, 15])
    body = {
        "box": list(box),
        "velocity": list(aim),
        "behaviour": chance.choice(["constant", "falling"]),
    }
    if kind in LEGEND:
        tilemap = {"rows": [kind], "legend": LEGEND, "tile_size": list(size), "velocity": velocity}
        return scene_of([], body, tilemap=[tilemap], **fields)
    group = "static" if kind == "object" else "moving-static"
    solid = {"box": [0, 0, *size], "velocity": velocity, "group": group, "response": "force-move"}
    return scene_of([], body, solid, **fields)
