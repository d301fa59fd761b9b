"""One thing to try: a body, its step, and the few solids near it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from msgspec import Struct

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.scenes.authoring.edits import new_character
from visualizer.scenes.model.clearance import depth_inside
from visualizer.scenes.model.grid import Grid
from visualizer.scenes.model.scene import Body, Keys, Scene
from visualizer.scenes.model.tick_state import TickState
from visualizer.scenes.model.tiles import EMPTY, SOLID, Tile, Tilemap
from visualizer.scenes.model.world import Fault, Obstacle, Owner, first_world
from visualizer.scenes.pipeline.destinations import calculate_destinations
from visualizer.scenes.pipeline.result import Tick
from visualizer.scenes.pipeline.running import ticks_from

BODY = "hero"
WALK_TICKS = 60
_WALK_SPEED = 2.5
_WALK = bytes([Keys.RIGHT]) * 22 + bytes([Keys.LEFT]) * (WALK_TICKS - 22)


class Piece(Struct, frozen=True):
    obstacle: Obstacle
    velocity: Vec = ZERO
    name: str = ""
    """Of an object."""

    @property
    def is_one_way(self) -> bool:
        return bool(self.obstacle.tile and self.obstacle.tile.one_way)


class Trial(Struct, frozen=True):
    box: Box
    step: Vec
    pieces: tuple[Piece, ...]
    ticks: int = 1
    is_walk: bool = False
    """Right and then left, with no solids, which shows bias."""


class Stage:
    """Makes trials' scenes, with the level's own cells and under its rules."""

    def __init__(self, level: Scene) -> None:
        self.level = level
        self._solids: tuple[tuple[Piece, ...], Scene] | None = None
        self._first = TickState(level, first_world(level), 0, None)
        calculate_destinations(self._first)
        self._first.offsets = list(level.maps.offsets)
        fixed = [i for i, body in enumerate(level.bodies) if body.group == "static"]
        self._grid = Grid(self._first.starts, fixed)

    def pieces_in(self, area: Box) -> tuple[Piece, ...]:
        tick, bodies = self._first, self.level.bodies
        cells = [cell for cell in tick.cells_in(area) if cell.tile and cell.tile.solid]
        pieces = [Piece(cell, tick.movement_of(cell.owner)) for cell in cells]
        pieces += map(Piece, tick.pixels_in(area))
        for index in self._grid.touching(area):
            if bodies[index].response != "abort-move":
                obstacle = Obstacle(bodies[index].box, Owner("object", index))
                pieces.append(Piece(obstacle, tick.movements[index], bodies[index].name))
        return tuple(pieces)

    def scene_of(self, trial: Trial) -> Scene:
        if self._solids is None or self._solids[0] is not trial.pieces:
            self._solids = trial.pieces, self._scenery(trial.pieces)
        scenery, body = self._solids[1], Body(BODY, trial.box, velocity=trial.step)
        if trial.is_walk:
            walker = Body(BODY, trial.box, behaviour="player", speed=_WALK_SPEED)
            return replace(scenery, bodies=(walker,), gravity=0, keys=_WALK, ticks=WALK_TICKS)
        return scenery.with_bodies((body, *scenery.bodies))

    def faults_of(self, trial: Trial) -> Iterator[tuple[Tick, Fault]]:
        scene = self.scene_of(trial)
        for tick in ticks_from(scene, first_world(scene), trial.ticks):
            yield from ((tick, fault) for fault in tick.report(0).faults)

    def _scenery(self, pieces: tuple[Piece, ...]) -> Scene:
        by_owner = defaultdict(list)
        for piece in pieces:
            by_owner[piece.obstacle.owner].append(piece)
        level, kept = self.level, sorted(by_owner.items(), key=lambda item: item[0].index)
        return Scene(
            bodies=tuple(_object_of(own[0]) for owner, own in kept if owner.kind == "object"),
            tilemaps=tuple(_tilemap_of(own) for owner, own in kept if owner.kind == "tilemap"),
            terrains=tuple(
                level.terrains[owner.index] for owner, _ in kept if owner.kind == "mask"
            ),
            rule_set=level.rule_set,
            overrides=level.overrides,
            move=level.move,
        )


def _object_of(piece: Piece) -> Body:
    name = f"solid {BODY}" if piece.name == BODY else piece.name
    return Body(name, piece.obstacle.box, "static", piece.velocity)


def _tilemap_of(pieces: list[Piece]) -> Tilemap:
    tiles = {piece.obstacle.cell: piece.obstacle.tile or SOLID for piece in pieces}
    legend: dict[str, Tile] = {}
    for tile in dict.fromkeys(tiles.values()):
        legend[new_character(tile, legend)] = tile
    characters = {tile: character for character, tile in legend.items()}
    columns, rows = (range(min(part), max(part) + 1) for part in zip(*tiles, strict=True))
    lines = tuple(
        "".join(characters[tiles[x, y]] if (x, y) in tiles else EMPTY for x in columns)
        for y in rows
    )
    corner = Box.covering(piece.obstacle.box for piece in pieces).origin
    return Tilemap(lines, legend, pieces[0].obstacle.box.size, corner, pieces[0].velocity)


def is_legal(box: Box, pieces: Iterable[Piece]) -> bool:
    """Clear of every solid, not just to within a rounding error. Touching is allowed."""
    left, top, right, bottom = box[0], box[1], box[0] + box[2], box[1] + box[3]
    for piece in pieces:
        (x, y, width, height), tile = piece.obstacle.box, piece.obstacle.tile
        if left < x + width and x < right and top < y + height and y < bottom:
            if not tile or not (tile.one_way or tile.slope):
                return False
            if not tile.one_way and depth_inside(box, piece.obstacle) > 0:
                return False
    return True
