"""The scratch state of one tick while its phases work on it."""

from collections import defaultdict
from collections.abc import Iterator

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.scenes.model.grid import Grid
from visualizer.scenes.model.scene import GROUPS, Scene
from visualizer.scenes.model.steps import Milestone, Phase, Step
from visualizer.scenes.model.tiles import SOLID
from visualizer.scenes.model.world import Obstacle, Owner, Report, World


class TickState:
    def __init__(self, scene: Scene, world: World, keys: int, steps: list[Step] | None) -> None:
        self.scene, self.rules, self.world = scene, scene.rules, world
        self.number, self.keys = world.tick + 1, keys
        self.steps = steps
        """None when nothing is being recorded."""
        self.states = list(world.states)
        self.starts = [state.box for state in world.states]
        self.movements = [ZERO] * len(self.starts)
        self.destinations = list(self.starts)
        self.reports: defaultdict[int, Report] = defaultdict(Report)
        self.before_pairs: dict[int, Box] = {}
        """Of the bodies that another pushed."""
        self.rides: dict[tuple[Owner, int], None] = {}
        """An ordered set."""

        self.groups = [
            "disabled" if state.gone or state.crushed else body.group
            for body, state in zip(scene.bodies, world.states, strict=True)
        ]
        self.movers = [i for i, group in enumerate(self.groups) if GROUPS[group].meets_solids]
        # Tilemaps move before anything is tested against them.
        self.offsets = [tilemap.offset_at(self.number) for tilemap in scene.tilemaps]
        self.map_movements = [
            offset - tilemap.offset_at(world.tick)
            for tilemap, offset in zip(scene.tilemaps, self.offsets, strict=True)
        ]

    def record(self, step: Step) -> None:
        if self.steps is not None:
            self.steps.append(step)

    def mark_if_idle(self, phase: Phase) -> None:
        """A phase that found nothing to do still has its place on the timeline."""
        if self.steps and self.steps[-1].phase != phase:
            self.steps.append(Milestone(phase))

    def movement_of(self, owner: Owner) -> Vec:
        if owner.kind == "mask":
            return ZERO
        return (self.movements if owner.kind == "object" else self.map_movements)[owner.index]

    def obstacle_grid(self, boxes: list[Box]) -> Grid:
        return Grid(boxes, [i for i, group in enumerate(self.groups) if GROUPS[group].is_obstacle])

    def cells_in(self, box: Box) -> Iterator[Obstacle]:
        """Every tile that a box enters, solid or not."""
        for layer, tilemap in enumerate(self.scene.tilemaps):
            offset, owner = self.offsets[layer], Owner("tilemap", layer)
            for column, row, tile in tilemap.tiles_in(box, offset):
                yield Obstacle(tilemap.cell_box(column, row, offset), owner, tile, (column, row))

    def pixels_in(self, box: Box) -> Iterator[Obstacle]:
        for index, terrain in enumerate(self.scene.terrains):
            yield from (self.pixel_obstacle(index, run) for run in terrain.runs_in(box))

    def pixel_obstacle(self, index: int, pixels: Box) -> Obstacle:
        column, row = map(round, pixels.origin - self.scene.terrains[index].offset)
        return Obstacle(pixels, Owner("mask", index), SOLID, (column, row))

    def solids_in(self, box: Box, grid: Grid, but: int) -> Iterator[Obstacle]:
        """What a body may never be inside: not one-way tiles, nor objects that let it pass."""
        for cell in self.cells_in(box):
            if cell.tile and cell.tile.solid and not cell.tile.one_way:
                yield cell
        yield from self.pixels_in(box)
        for other in grid.touching(box):
            if other != but and self.scene.bodies[other].response != "abort-move":
                yield Obstacle(self.destinations[other], Owner("object", other))
