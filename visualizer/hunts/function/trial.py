"""One thing to try: a body, its step and the few solids near it. Also cutting it down."""

import dataclasses
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.platformer.pipeline.result import Tick
from visualizer.platformer.pipeline.state import MoveAnswers, TickSolids, TickState
from visualizer.platformer.pipeline.tick import calculate_destinations, run_tick
from visualizer.platformer.scenes.edits import new_character
from visualizer.platformer.scenes.scene import Body, Keys, Scene
from visualizer.platformer.scenes.tiles import EMPTY, Tilemap
from visualizer.platformer.scenes.world import first_world
from visualizer.referee.solids import SOLID, Solid, Tile
from visualizer.referee.spatial_hash import SpatialHash

BODY = "hero"
WALK_TICKS = 60
WALK_SPEED = 2.5
_WALK = bytes([Keys.RIGHT]) * 22 + bytes([Keys.LEFT]) * (WALK_TICKS - 22)
_ROUNDS = 4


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
        solids = tuple(replace(solid, box=solid.box.moved(by)) for solid in self.solids)
        return replace(self, box=self.box.moved(by), solids=solids, shift=self.shift + by)

    @property
    def spot(self) -> Vec:
        return self.box.centre - self.shift


def walks_from(home: Box) -> list[Trial]:
    """On the level and on a diagonal. Up and down may rightly differ, so it only goes down."""
    half, aslant = WALK_TICKS // 2, Vec(WALK_SPEED, WALK_SPEED) * 0.7
    back = Trial(home, Vec(-aslant.x, aslant.y), (), WALK_TICKS, True, (aslant,) * half)
    return [Trial(home, ZERO, (), WALK_TICKS, is_walk=True), back]


class TrialScenes:
    """Makes trials' scenes, with the level's own cells and under its rules."""

    def __init__(self, level: Scene) -> None:
        self.level = level
        self._last: tuple[tuple[Solid, ...], Scene] | None = None
        self._first = TickState(level, first_world(level), 0, None)
        calculate_destinations(self._first)
        self._first.offsets = list(level.maps.offsets)
        fixed = [i for i, body in enumerate(level.bodies) if body.group == "static"]
        legends = ((each.legend, "".join(each.rows)) for each in level.tilemaps)
        tiles = (legend[sign] for legend, signs in legends for sign in legend if sign in signs)
        is_moving = any(any(self._first.wishes[i]) for i in fixed)
        self.has_odd_solids = is_moving or any(tile.slope or tile.one_way for tile in tiles)
        self._near = TickSolids(self._first, SpatialHash(self._first.starts, fixed))

    def solids_in(self, area: Box) -> tuple[Solid, ...]:
        """Each where it starts, with the move that it will make."""
        level, tick = self.level, self._first
        return tuple(
            replace(s, box=level.bodies[s.owner.index].box, movement=tick.wishes[s.owner.index])
            if s.owner.kind == "object"
            else s
            for s in self._near.firm_near(area)
        )

    def scene_of(self, trial: Trial) -> Scene:
        if self._last is None or self._last[0] is not trial.solids:
            self._last = trial.solids, self._scenery(trial.solids)
        scenery, body = self._last[1], Body(BODY, trial.box, velocity=trial.wish, wishes=trial.lead)
        if trial.is_walk and not trial.lead:
            walker = Body(BODY, trial.box, behaviour="player", speed=WALK_SPEED)
            return dataclasses.replace(
                scenery, bodies=(walker,), gravity=0, keys=_WALK, ticks=WALK_TICKS
            )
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
            terrains=tuple(level.terrains[each.index] for each, _ in kept if each.kind == "mask"),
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


def shrink(
    trial: Trial, fails: Callable[[Trial], bool], is_allowed: Callable[[Box], bool]
) -> Trial:
    """`is_allowed` is asked of each new start, as the level had more solids than are left."""
    for _ in range(_ROUNDS):
        trial = next(filter(fails, _shorter_pasts(trial)), trial)
        before = trial = _fewer_solids(trial, fails)
        for simpler in (_rounder_starts, _rounder_steps):
            for axis in (0, 1):
                tried = (t for t in simpler(trial, axis) if t.box == trial.box or is_allowed(t.box))
                trial = next(filter(fails, tried), trial)
        if trial is before:
            break
    return trial


def _shorter_pasts(trial: Trial) -> Iterator[Trial]:
    """The shortest first."""
    for kept in range(0 if trial.known_ticks else len(trial.lead)):
        for lead in itertools.combinations(trial.lead, kept):
            yield replace(trial, lead=lead, ticks=trial.ticks - len(trial.lead) + kept)


def _fewer_solids(trial: Trial, fails: Callable[[Trial], bool]) -> Trial:
    """Many at once at first, and the furthest first."""
    centre = trial.box.centre
    doubted = sorted(trial.solids, key=lambda p: -(p.box.nearest(centre) - centre).length)
    size = len(doubted)
    while size:
        for first in range(0, len(doubted), size):
            dropped = set(doubted[first : first + size])
            fewer = replace(trial, solids=tuple(p for p in trial.solids if p not in dropped))
            if len(fewer.solids) < len(trial.solids) and fails(fewer):
                trial = fewer
        doubted, size = [solid for solid in doubted if solid in trial.solids], size // 2
    return trial


def _rounder(value: float) -> Iterator[float]:
    """The roundest first, and only those rounder than it is."""
    for per_pixel in (1, 2, 4, 10, 100):
        scaled = value * per_pixel
        if abs(scaled - round(scaled)) < 1e-9 and round(scaled) / per_pixel == value:
            return
        wholes = {math.floor(scaled), math.ceil(scaled)}
        nearest_first = sorted(wholes, key=lambda whole: abs(whole - scaled))
        yield from (whole / per_pixel for whole in nearest_first)


def _rounder_starts(trial: Trial, axis: int) -> Iterator[Trial]:
    for to in _rounder(trial.box[axis]):
        yield replace(trial, box=trial.box._replace(**{Box._fields[axis]: to}))


def _rounder_steps(trial: Trial, axis: int) -> Iterator[Trial]:
    now = trial.wish[axis]
    slower = (math.copysign(n, now) + 0.0 for n in range(math.ceil(min(abs(now), 64))))
    for to in (*slower, *(to for to in _rounder(now) if abs(to) <= abs(now))):
        yield replace(trial, wish=trial.wish._replace(**{Vec._fields[axis]: to}))
