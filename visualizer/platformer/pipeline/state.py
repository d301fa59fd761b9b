"""The scratch state of one tick while its phases work on it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from visualizer.core import limits
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.platformer.pipeline.steps import Demand, Milestone, Phase, TickStep
from visualizer.platformer.scenes.scene import GROUPS, Scene
from visualizer.platformer.scenes.world import BodyReport, World
from visualizer.referee.faults import Fault
from visualizer.referee.move import Watch
from visualizer.referee.solids import SOLID, Owner, Solid
from visualizer.referee.spatial_hash import SpatialHash
from visualizer.usercode.moving import Answer
from visualizer.usercode.protocol import CallMove


class OverloadError(Exception):
    """A tick would take so long that the run is ended instead."""


class Meeting(NamedTuple):
    """One test of a body against an obstacle."""

    phase: Phase
    solid: Solid
    demand: Demand


MoveAnswers = dict[tuple[int, int], Answer]
"""What the user's function first said, by tick and body. A replay keeps to it."""


class TickState:
    def __init__(self, scene: Scene, world: World, keys: int, steps: list[TickStep] | None) -> None:
        self.scene, self.rules, self.world = scene, scene.rules, world
        self.number, self.keys = world.tick + 1, keys
        self.steps = steps
        """None when nothing is being recorded."""
        self.states = list(world.states)
        self.starts = [state.box for state in world.states]
        self.wishes = [ZERO] * len(self.starts)
        self.destinations = list(self.starts)
        self.reports: defaultdict[int, BodyReport] = defaultdict(BodyReport)
        self.before_pairs: dict[int, Box] = {}
        """Of the bodies that another pushed."""
        self.rides: dict[tuple[Owner, int], None] = {}
        """An ordered set."""

        self.failure = world.failure
        self.watches: dict[int, Watch] = {}
        # For saying why, should the referee find a fault.
        self.meetings: defaultdict[int, list[Meeting]] = defaultdict(list)
        self.carries: dict[int, Vec] = {}
        self.calls: dict[int, CallMove] = {}
        self.watched: dict[int, Answer] = {}
        self.crushes: dict[int, Fault] = {}
        self.answers: MoveAnswers = {}
        self.is_unsteady = False
        """Whether the user's function has given two answers to one move."""
        self.groups = [
            "disabled" if state.gone or state.crushed else body.group
            for body, state in zip(scene.bodies, world.states, strict=True)
        ]
        self.movers = [i for i, group in enumerate(self.groups) if GROUPS[group].meets_solids]
        self.obstacles = [i for i, group in enumerate(self.groups) if GROUPS[group].is_obstacle]
        # Tilemaps move before anything is tested against them.
        self.offsets, self.map_movements = list(scene.maps.offsets), [ZERO] * len(scene.tilemaps)
        for layer in scene.maps.moving:
            offset = self.offsets[layer] = scene.tilemaps[layer].offset_at(self.number)
            self.map_movements[layer] = offset - scene.tilemaps[layer].offset_at(world.tick)
        self.map_moves = [self.map_movements[layer] for layer in scene.maps.moving]
        self.undisturbed: set[int] = set()
        """The bodies that met nothing but plain tiles, with a plain outcome."""

    def record(self, step: TickStep) -> None:
        if self.steps is not None:
            self.steps.append(step)

    def mark_if_idle(self, phase: Phase) -> None:
        """A phase that found nothing to do still has its place on the timeline."""
        if self.steps and self.steps[-1].phase != phase:
            self.steps.append(Milestone(phase))

    def movement_of(self, owner: Owner) -> Vec:
        if owner.kind == "mask":
            return ZERO
        return (self.wishes if owner.kind == "object" else self.map_movements)[owner.index]

    def displacement_of(self, owner: Owner) -> Vec:
        """As it now stands: a solid that is also a mover may have been stopped or pushed."""
        if owner.kind != "object":
            return self.movement_of(owner)
        return self.destinations[owner.index].origin - self.starts[owner.index].origin

    @cached_property
    def fastest(self) -> float:
        """How far any solid can move along an axis, once the destinations are known."""
        steps = [*self.map_moves, *(self.wishes[index] for index in self.obstacles)]
        most = max((abs(part) for step in steps for part in step), default=0.0)
        has_riders = any(self.groups[index] != "static" for index in self.obstacles)
        return 2 * most if has_riders else most

    def obstacle_grid(self, boxes: list[Box]) -> SpatialHash:
        return SpatialHash(boxes, self.obstacles)

    def cells_in(self, box: Box, all_tick: bool = False) -> Iterator[Solid]:
        """Every tile that a box enters, solid or not; or that it enters at any time in the tick."""
        for layer in self.scene.maps.near(box):
            tilemap, offset = self.scene.tilemaps[layer], self.offsets[layer]
            movement, owner = self.map_movements[layer], Owner("tilemap", layer)
            area = box.union(box.moved(movement)) if all_tick and any(movement) else box
            columns, rows = tilemap.span(area, offset)
            if len(columns) * len(rows) > limits.CELLS_UNDER_A_BODY:
                most = f"{limits.CELLS_UNDER_A_BODY:,}"
                raise OverloadError(f"a body's move covers more cells than the limit of {most}")
            for column, row, tile in tilemap.tiles_at(columns, rows):
                cell = tilemap.cell_box(column, row, offset)
                yield Solid(cell, owner, tile, (column, row), movement, tile.solid)

    def has_solid_in(self, box: Box) -> bool:
        """Of tiles and masks."""
        scene = self.scene
        for layer in scene.maps.near(box):
            tilemap = scene.tilemaps[layer]
            columns, rows = tilemap.span(box, self.offsets[layer])
            for row in rows if columns else ():
                if tilemap.rows[row][columns.start : columns.stop].strip(tilemap.passable):
                    return True
        return any(terrain.overlaps(box) for terrain in scene.terrains)

    def pixels_in(self, box: Box) -> Iterator[Solid]:
        for index, terrain in enumerate(self.scene.terrains):
            yield from (self.pixel_solid(index, run) for run in terrain.runs_in(box))

    def pixel_solid(self, index: int, pixels: Box) -> Solid:
        column, row = map(round, pixels.origin - self.scene.terrains[index].offset)
        return Solid(pixels, Owner("mask", index), SOLID, (column, row))


class TickSolids:
    """A tick's solids, as one body meets them."""

    def __init__(
        self, tick: TickState, grid: SpatialHash, body: int = -1, fastest: float = 0
    ) -> None:
        self._tick, self._grid, self.body, self.fastest = tick, grid, body, fastest

    def near(self, box: Box) -> list[Solid]:
        tick = self._tick
        found = [cell for cell in tick.cells_in(box, all_tick=True) if cell.is_firm]
        found += tick.pixels_in(box)
        for other in self.objects_near(box):
            end = tick.destinations[other]
            is_firm = tick.scene.bodies[other].response != "abort-move"
            movement = end.origin - tick.starts[other].origin
            found.append(Solid(end, Owner("object", other), movement=movement, is_firm=is_firm))
        return found

    def firm_near(self, box: Box) -> list[Solid]:
        """Without the objects that let a body pass."""
        return [solid for solid in self.near(box) if solid.is_firm]

    def objects_near(self, box: Box) -> list[int]:
        return [other for other in self._grid.touching(box) if other != self.body]

    def name_of(self, solid: Solid) -> str:
        return self._tick.scene.name_of(solid)
