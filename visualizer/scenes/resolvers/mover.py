"""Testing one mover against the solids around it."""

import math
from collections.abc import Callable, Iterator

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.scenes.model.constraints import ConstraintSet, Demand
from visualizer.scenes.model.steps import Phase, Tested
from visualizer.scenes.model.tick_state import Meeting, TickSolids, TickState
from visualizer.scenes.resolvers.pixels import PixelTest
from visualizer.scenes.resolvers.verdicts import against_rectangle, against_slope, one_way_blocks
from visualizer.solids.grid import SpatialHash
from visualizer.solids.shapes import slope_of
from visualizer.solids.solid import Owner, Solid

Review = Callable[[Solid, Box, Demand], Demand]
"""A resolver's chance to overrule the test of a box against a tile."""


class Mover:
    """One body in the solid phase."""

    def __init__(self, tick: TickState, index: int, grid: SpatialHash) -> None:
        self.tick, self.rules, self.index = tick, tick.rules, index
        self.start, self.wish = tick.starts[index], tick.wishes[index]
        self.box = tick.destinations[index]
        self.ground_movement = ZERO
        self.pressure = {"vertical": 0.0, "horizontal": 0.0}
        self.grid = grid
        self.review: Review | None = None

    @property
    def solids(self) -> TickSolids:
        return TickSolids(self.tick, self.grid, self.index)

    def gather(
        self,
        constraints: ConstraintSet,
        phase: Phase,
        hint: Vec,
        rectangles_see: Box | None = None,
        is_second_round: bool = False,
    ) -> None:
        """Add the constraints from every obstacle in the way."""
        for solid, box in self.obstacles(rectangles_see or self.box):
            self.test(solid, box, constraints, phase, hint, is_second_round)
        self.test_masks(constraints, phase, is_second_round)

    def test_masks(
        self, constraints: ConstraintSet, phase: Phase, is_second_round: bool = False
    ) -> None:
        for index, terrain in enumerate(self.tick.scene.terrains):
            test = PixelTest(terrain, self.start, self.box, self.wish, self.rules)
            if found := test.run(phase):
                way, verdict = found
                solid = self.tick.pixel_solid(index, way.pixel)
                self._add(verdict, solid, way.box, constraints, phase, is_second_round)

    def obstacles(self, box: Box) -> Iterator[tuple[Solid, Box]]:
        """Tiles, then objects, each with the box to test. Slopes always see the whole move."""
        tick = self.tick
        is_whole = box is self.box
        for cell in tick.cells_in(box if is_whole else box.union(self.box)):
            if cell.tile and cell.tile.solid:
                seen = self.box if cell.tile.slope else box
                if is_whole or cell.box.overlap(seen):
                    yield cell, seen
        reach = box.grown(self.rules.epsilon) if self.rules.grow_obstacles else box
        others = [index for index in self.grid.touching(reach) if index != self.index]
        if self.rules.sort_by_entry and len(others) > 1:
            others.sort(key=lambda index: self._entry_time(self.grid.boxes[index]))
        yield from ((Solid(self.grid.boxes[i], Owner("object", i)), box) for i in others)

    def test(
        self,
        solid: Solid,
        box: Box,
        constraints: ConstraintSet,
        phase: Phase,
        hint: Vec,
        is_second_round: bool = False,
    ) -> None:
        verdict = self._verdict(solid, box, hint)
        if self.review:
            verdict = self.review(solid, box, verdict)
        self._add(verdict, solid, box, constraints, phase, is_second_round)

    def _add(
        self,
        verdict: Demand,
        solid: Solid,
        box: Box,
        constraints: ConstraintSet,
        phase: Phase,
        is_second_round: bool,
    ) -> None:
        constraints.add(verdict, solid)
        self.tick.meetings[self.index].append(Meeting(phase, solid, verdict))
        if verdict.flags:
            self._note_ground(solid, verdict)
        if self.tick.steps is not None:
            so_far = dict(constraints.tightest)
            step = Tested(phase, self.index, self.box, box, solid, verdict, so_far, is_second_round)
            self.tick.record(step)

    def _verdict(self, solid: Solid, box: Box, hint: Vec) -> Demand:
        rules, tile = self.rules, solid.tile
        if tile and tile.one_way:
            relative = hint - self.tick.movement_of(solid.owner)
            if not one_way_blocks(tile, solid.box, self.start, relative, rules):
                return Demand("one-way")
        if tile and tile.slope:
            return against_slope(box, slope_of(tile, solid.box), rules)
        faces = solid.box.grown(rules.epsilon) if rules.grow_obstacles else solid.box
        verdict = against_rectangle(box, hint, faces, rules)
        # An object is asked only about a real hit, so it cannot call off a light touch.
        is_asked = tile is None and verdict.kind == "hit"
        if is_asked and self.tick.scene.bodies[solid.owner.index].response == "abort-move":
            return Demand("aborted", escapes=verdict.escapes)
        return verdict

    def _note_ground(self, solid: Solid, verdict: Demand) -> None:
        tick = self.tick
        if self.rules.carry == "next-tick":
            if "bottom" in verdict.flags:
                tick.rides[solid.owner, self.index] = None
            elif (
                "top" in verdict.flags
                and solid.tile is None
                and tick.groups[self.index] == "moving-static"
            ):
                tick.rides[Owner("object", self.index), solid.owner.index] = None
        elif self.rules.carry == "same-tick" and any(movement := tick.movement_of(solid.owner)):
            if solid.tile is None:
                self.ground_movement = movement
            else:
                # A rising tilemap has already pushed the box up.
                so_far = self.ground_movement if self.rules.carry_per_tile else ZERO
                self.ground_movement = so_far + Vec(movement.x, max(movement.y, 0))

    def _entry_time(self, solid: Box) -> float:
        """The share of the move at which the box first reaches an obstacle."""
        start, times = self.start, [0.0]
        for step, ahead, behind in (
            (self.wish.x, solid.left - start.right, solid.right - start.left),
            (self.wish.y, solid.top - start.bottom, solid.bottom - start.top),
        ):
            if step:
                times.append((ahead if step > 0 else behind) / step)
            elif ahead > 0 or behind < 0:
                times.append(math.inf)
        return max(times)
