"""One thing to try: a body, its step, and the few solids near it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import msgspec
from msgspec import Struct

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.scenes.authoring.edits import new_character
from visualizer.scenes.model.scene import Body, Keys, Scene
from visualizer.scenes.model.tick_state import MoveAnswers, TickSolids, TickState
from visualizer.scenes.model.tiles import EMPTY, Tilemap
from visualizer.scenes.model.world import first_world
from visualizer.scenes.result import Tick
from visualizer.scenes.tick import calculate_destinations, run_tick
from visualizer.solids.grid import SpatialHash
from visualizer.solids.shapes import SOLID, Tile
from visualizer.solids.solid import Solid

BODY = "hero"
WALK_TICKS = 60
WALK_SPEED = 2.5
_WALK = bytes([Keys.RIGHT]) * 22 + bytes([Keys.LEFT]) * (WALK_TICKS - 22)


class Trial(Struct, frozen=True):
    box: Box
    wish: Vec
    solids: tuple[Solid, ...]
    ticks: int = 1
    is_walk: bool = False
    """Right and then left, with no solids, which shows bias."""
    lead: tuple[Vec, ...] = ()
    """The wishes of the first ticks."""
    known_ticks: int = 0
    """Whose faults have been seen already, where it follows on from another trial."""
    shift: Vec = ZERO
    """From its place in the level."""

    def wish_in(self, tick: int) -> Vec:
        return self.lead[tick - 1] if tick <= len(self.lead) else self.wish

    def shifted(self, by: Vec) -> "Trial":
        change = msgspec.structs.replace
        solids = tuple(change(solid, box=solid.box.moved(by)) for solid in self.solids)
        return change(self, box=self.box.moved(by), solids=solids, shift=self.shift + by)

    @property
    def spot(self) -> Vec:
        return self.box.centre - self.shift


class Stage:
    """Makes trials' scenes, with the level's own cells and under its rules."""

    def __init__(self, level: Scene) -> None:
        self.level = level
        self._last: tuple[tuple[Solid, ...], Scene] | None = None
        self._first = TickState(level, first_world(level), 0, None)
        calculate_destinations(self._first)
        self._first.offsets = list(level.maps.offsets)
        fixed = [i for i, body in enumerate(level.bodies) if body.group == "static"]
        tiles = [
            tile
            for t in level.tilemaps
            for sign, tile in t.legend.items()
            if any(sign in row for row in t.rows)
        ]
        self.has_odd_solids = any(tile.slope or tile.one_way for tile in tiles) or any(
            any(self._first.wishes[i]) for i in fixed
        )
        self._near = TickSolids(self._first, SpatialHash(self._first.starts, fixed))

    def solids_in(self, area: Box) -> tuple[Solid, ...]:
        """Each where it starts, with the move that it will make."""
        level, tick = self.level, self._first
        return tuple(
            msgspec.structs.replace(
                s, box=level.bodies[s.owner.index].box, movement=tick.wishes[s.owner.index]
            )
            if s.owner.kind == "object"
            else s
            for s in self._near.firm_near(area)
        )

    def scene_of(self, trial: Trial) -> Scene:
        if self._last is None or self._last[0] is not trial.solids:
            self._last = trial.solids, self._scenery(trial.solids)
        scenery, body = self._last[1], Body(BODY, trial.box, velocity=trial.wish, wishes=trial.lead)
        if trial.is_walk:
            walker = Body(BODY, trial.box, behaviour="player", speed=WALK_SPEED)
            return replace(scenery, bodies=(walker,), gravity=0, keys=_WALK, ticks=WALK_TICKS)
        return scenery.with_bodies((body, *scenery.bodies))

    def ticks_of(
        self, trial: Trial, explains: bool = False, answers: MoveAnswers | None = None
    ) -> Iterator[Tick]:
        scene = self.scene_of(trial)
        world = first_world(scene)
        while world.tick < trial.ticks and not world.failure:
            tick = run_tick(scene, world, scene.keys_in(world.tick + 1), False, answers, explains)
            world = tick.after
            yield tick

    def _object_of(self, solid: Solid) -> Body:
        name = self.level.name_of(solid)
        return Body(f"solid {BODY}" if name == BODY else name, solid.box, "static", solid.movement)

    def _scenery(self, solids: tuple[Solid, ...]) -> Scene:
        by_owner = defaultdict(list)
        for solid in solids:
            by_owner[solid.owner].append(solid)
        level, kept = self.level, sorted(by_owner.items(), key=lambda item: item[0].index)
        return Scene(
            bodies=tuple(self._object_of(own[0]) for owner, own in kept if owner.kind == "object"),
            tilemaps=tuple(_tilemap_of(own) for owner, own in kept if owner.kind == "tilemap"),
            terrains=tuple(
                level.terrains[owner.index] for owner, _ in kept if owner.kind == "mask"
            ),
            rule_set=level.rule_set,
            overrides=level.overrides,
            move=level.move,
        )


def _tilemap_of(solids: list[Solid]) -> Tilemap:
    tiles = {solid.cell: solid.tile or SOLID for solid in solids}
    legend: dict[str, Tile] = {}
    for tile in dict.fromkeys(tiles.values()):
        legend[new_character(tile, legend)] = tile
    characters = {tile: character for character, tile in legend.items()}
    columns, rows = (range(min(part), max(part) + 1) for part in zip(*tiles, strict=True))
    lines = tuple(
        "".join(characters[tiles[x, y]] if (x, y) in tiles else EMPTY for x in columns)
        for y in rows
    )
    corner = Box.covering(solid.box for solid in solids).origin
    return Tilemap(lines, legend, solids[0].box.size, corner, solids[0].movement)


def is_legal(box: Box, solids: Iterable[Solid]) -> bool:
    """Clear of every solid, not just to within a rounding error. Touching is allowed."""
    left, top, right, bottom = box[0], box[1], box[0] + box[2], box[1] + box[3]
    for solid in solids:
        (x, y, width, height), tile = solid.box, solid.tile
        if left < x + width and x < right and top < y + height and y < bottom:
            if not tile or not (tile.one_way or tile.slope):
                return False
            if not tile.one_way and solid.depth(box) > 0:
                return False
    return True
