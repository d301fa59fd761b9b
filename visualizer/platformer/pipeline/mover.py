"""Testing one mover against the solids around it, and being carried by one that moves."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.platformer.pipeline import demands
from visualizer.platformer.pipeline.state import Meeting, TickSolids, TickState
from visualizer.platformer.pipeline.steps import ConstraintSet, Demand, Tested
from visualizer.referee.clearance import TOUCHING_PX
from visualizer.referee.solids import Owner, Solid, slope_of
from visualizer.referee.spatial_hash import SpatialHash

Review = Callable[[Solid, Box, Demand], Demand]
"""A resolver's chance to overrule the test of a box against a tile."""
_FOOTING_PX = 0.5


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
        self, constraints: ConstraintSet, hint: Vec, rectangles_see: Box | None = None
    ) -> None:
        """Add the constraints from every obstacle in the way."""
        for solid, box in self.obstacles(rectangles_see or self.box):
            self.test(solid, box, constraints, hint)
        self.test_masks(constraints)

    def test_masks(self, constraints: ConstraintSet) -> None:
        for index, terrain in enumerate(self.tick.scene.terrains):
            test = demands.PixelTest(terrain, self.start, self.box, self.wish, self.rules)
            if found := test.run(constraints.phase):
                way, demand = found
                self._add(demand, self.tick.pixel_solid(index, way.pixel), way.box, constraints)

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

    def test(self, solid: Solid, box: Box, constraints: ConstraintSet, hint: Vec) -> None:
        demand = self._demand_of(solid, box, hint)
        if self.review:
            demand = self.review(solid, box, demand)
        self._add(demand, solid, box, constraints)

    def _add(self, demand: Demand, solid: Solid, box: Box, constraints: ConstraintSet) -> None:
        constraints.add(demand, solid)
        self.tick.meetings[self.index].append(Meeting(phase := constraints.phase, solid, demand))
        if demand.flags:
            self._note_ground(solid, demand)
        if self.tick.steps is not None:
            so_far, again = dict(constraints.tightest), constraints.is_second_round
            self.tick.record(Tested(phase, self.index, self.box, box, solid, demand, so_far, again))

    def _demand_of(self, solid: Solid, box: Box, hint: Vec) -> Demand:
        rules, tile = self.rules, solid.tile
        if tile and tile.one_way:
            relative = hint - self.tick.movement_of(solid.owner)
            if not demands.one_way_blocks(tile, solid.box, self.start, relative, rules):
                return Demand("one-way")
        if tile and tile.slope:
            return demands.against_slope(box, slope_of(tile, solid.box), rules)
        faces = solid.box.grown(rules.epsilon) if rules.grow_obstacles else solid.box
        demand = demands.against_rectangle(box, hint, faces, rules)
        # An object is asked only about a real hit, so it cannot call off a light touch.
        is_asked = tile is None and demand.kind == "hit"
        if is_asked and self.tick.scene.bodies[solid.owner.index].response == "abort-move":
            return Demand("aborted", escapes=demand.escapes)
        return demand

    def _note_ground(self, solid: Solid, demand: Demand) -> None:
        tick = self.tick
        if self.rules.carry == "next-tick":
            can_bear_it = solid.tile is None and tick.groups[self.index] == "moving-static"
            if "bottom" in demand.flags:
                tick.rides[solid.owner, self.index] = None
            elif "top" in demand.flags and can_bear_it:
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


def carry_of(mover: Mover) -> Vec:
    """A body that jumps is not held down by a floor that sinks."""
    tick, start = mover.tick, mover.start
    if not tick.fastest:
        return ZERO
    feet = Box(start.left, start.bottom - _FOOTING_PX, start.width, 2 * _FOOTING_PX)
    offers = []
    for solid in mover.solids.firm_near(feet.grown(tick.fastest)):
        stood = start.moved(solid.movement)
        is_floor = solid.one_way in (None, "top", "slope")
        is_under = solid.depth(stood.moved(Vec(0, _FOOTING_PX))) > TOUCHING_PX
        if is_floor and is_under and solid.depth(stood) <= TOUCHING_PX:
            offers.append(solid.movement)
    # The floor that ends highest bears the body, and one at rest before one that slides.
    carry = min(offers, key=lambda offer: (offer.y, abs(offer.x)), default=ZERO)
    return Vec(carry.x, min(carry.y, 0)) if mover.wish.y < 0 else carry


def carries_from_last_tick(tick: TickState, wanted: list[Vec]) -> dict[int, Vec]:
    """Platforms offer their step to last tick's riders, who pass it on up the stack."""
    riders = defaultdict(list)
    for ground, rider in tick.world.rides:
        riders[ground].append(rider)
    platforms = (index for index, group in enumerate(tick.groups) if group == "static")
    sources = [(Owner("object", index), wanted[index]) for index in platforms]
    moving = zip(tick.scene.maps.moving, tick.map_moves, strict=True)
    sources += [(Owner("tilemap", layer), step) for layer, step in moving if any(step)]

    offers: defaultdict[int, dict[Owner, Vec]] = defaultdict(dict)
    for source, step in sources:
        grounds = [source]
        while grounds:
            ground = grounds.pop()
            for rider in riders.get(ground, ()):
                # Only the first offer from each ground counts.
                if ground not in offers[rider]:
                    offers[rider][ground] = step
                    grounds.append(Owner("object", rider))
    return {rider: min(made.values(), key=lambda step: step.y) for rider, made in offers.items()}
