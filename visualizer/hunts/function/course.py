"""The built-in course: each of the places where collision code goes wrong, sized to the body."""

import math
from collections.abc import Collection
from dataclasses import replace

from visualizer.core import limits
from visualizer.core.geometry import Box, Vec
from visualizer.platformer.scenes.level import Level
from visualizer.platformer.scenes.scene import Body, Scene
from visualizer.platformer.scenes.tiles import Tilemap
from visualizer.referee.solids import SOLID, Tile

USUAL_BODY = Vec(24, 30)
EXTRAS = {
    "slopes": "Add slopes to the course",
    "one-way": "Add one-way platforms to the course",
    "moving": "Add moving solids to the course",
}
_ROOM = (
    "######################",
    "#.........#..........#",
    "#.........#..........#",
    "#..#.................#",
    "#...#.........####...#",
    "#.......#............#",
    "#......##............#",
    "#.....###.....##..#..#",
    "######################",
)
_SLOPES = (
    "",
    ".u..........v",
    "..........###",
    "...........a#",
    "..........a##",
    "",
    ".....ab....ab",
    "..cd####b.a##",
    "",
)
_ONE_WAYS = ("", "", "", "..---", "", "......-..--#", ".----", "", "")
_LEGEND = {
    "#": SOLID,
    "-": Tile(True, one_way="top"),
    "a": Tile(True, "bottom-right"),
    "b": Tile(True, "bottom-left"),
    "c": Tile(True, "bottom-right", "lower"),
    "d": Tile(True, "bottom-right", "upper"),
    "u": Tile(True, "top-right"),
    "v": Tile(True, "top-left"),
}
_TILES = {"slopes": _SLOPES, "one-way": _ONE_WAYS}
_BAY_WIDTH = 14


def course(body: Vec = USUAL_BODY, extras: Collection[str] = (), tile: float = 0) -> Scene:
    """Plain rectangles only, unless `extras` ask for more. Each extra has a bay of its own.

    With `tile`, all is made of whole tiles of that size.
    """
    tiles_in_a_cell = math.ceil(max(body) / tile) if tile else 1
    cell = tile * tiles_in_a_cell or float(2 ** math.ceil(math.log2(max(*body, 1))))
    bays = ([] if tile else ["shelves"]) + [name for name in EXTRAS if name in extras]
    rows, solids = [row[:-1] for row in _ROOM], list[Body]()
    for bay in bays:
        left = len(rows[0]) * cell
        inner = (row.ljust(_BAY_WIDTH, ".") for row in _TILES.get(bay, ("",) * len(rows))[1:-1])
        drawn = ["#" * _BAY_WIDTH, *inner, "#" * _BAY_WIDTH]
        rows = [row + more for row, more in zip(rows, drawn, strict=True)]
        for each in {"shelves": _shelves(cell, body), "moving": _movers(cell)}.get(bay, ()):
            solids.append(replace(each, box=_tiled(each.box.moved(Vec(left, 0)), tile)))
    limits.check_cells(len(rows) * len(rows[0]) * tiles_in_a_cell**2)
    side = cell / tiles_in_a_cell
    walled = _enlarged([f"{row}#" for row in rows], tiles_in_a_cell)
    tilemap = Tilemap(walled, _LEGEND, Vec(side, side))
    start = Box(cell + 1, 8 * cell - body.y - 1, *body)
    bodies = (Body("hero", start, behaviour="player"), *solids)
    about = "The course. Press Space to play it, or H to hunt."
    return Scene(bodies, (tilemap,), about=about, level=Level(is_course=True))


def _tiled(box: Box, tile: float) -> Box:
    return Box(*(math.ceil(part / tile) * tile for part in box)) if tile else box


def _enlarged(rows: list[str], times: int) -> tuple[str, ...]:
    """Each cell becomes a square of tiles with the same outline."""
    parts = range(times)
    return tuple(
        "".join(_part_of(sign, x, y, times) for sign in row for x in parts)
        for row in rows
        for y in parts
    )


def _part_of(sign: str, x: int, y: int, times: int) -> str:
    last, along = times - 1, x + times * (sign == "d")
    depths = {"a": x + y - last, "b": y - x, "u": x - y, "v": last - x - y, "-": -y}
    depth = (depths | dict.fromkeys("cd", along // 2 + y - last)).get(sign, 0)
    edge = "cd"[along % 2] if sign in "cd" else sign
    return edge if depth == 0 else "#" if depth > 0 else "."


def _shelves(cell: float, body: Vec) -> list[Body]:
    """Thin solids, gaps of just the body's size, and faces that are nearly in line."""
    thin, floor = max(1, cell / 8), 8 * cell
    boxes = {
        "shelf": Box(0, 3 * cell, 2 * cell, thin),
        "post": Box(cell, floor - 2 * cell, thin, 2 * cell),
        "pillar": Box(4 * cell, 3 * cell, cell, 2 * cell),
        "twin pillar": Box(5 * cell + body.x, 3 * cell, cell, 2 * cell),
        "tunnel roof": Box(8 * cell, floor - body.y - cell, 2 * cell, cell),
        "low step": Box(11.5 * cell, floor - cell / 4, cell, cell / 4),
        "high step": Box(12.5 * cell, floor - cell / 2, cell, cell / 2),
        "high ledge": Box(9 * cell, 3 * cell, cell, cell / 2),
        "low ledge": Box(10 * cell, 3.25 * cell, cell, cell / 2),
        "far wall": Box(12.25 * cell, 3 * cell, cell / 4, cell),
        "near wall": Box(12 * cell, 4 * cell, cell, cell / 2),
    }
    return [Body(name, box, "static") for name, box in boxes.items()]


def _movers(cell: float) -> list[Body]:
    pace = cell / 16
    return [
        Body("lift", Box(cell, 5.5 * cell, 2 * cell, cell / 4), "static", Vec(0, -pace)),
        Body("sinking lift", Box(5 * cell, 3 * cell, 2 * cell, cell / 4), "static", Vec(0, pace)),
        Body("ram", Box(9 * cell, 4 * cell, cell, cell), "static", Vec(pace, 0)),
    ]
