"""Step 2, the solid phase: a resolver moves each body past the solids."""

from visualizer.scenes.faults.causes import blame_phantom_hit
from visualizer.scenes.model.tick_state import TickState
from visualizer.scenes.resolvers.mover import Mover
from visualizer.scenes.resolvers.registry import Resolver


def solid_phase(tick: TickState, resolver: Resolver) -> None:
    at_destination = tick.rules.obstacles_at_destination
    grid = tick.obstacle_grid(tick.destinations if at_destination else tick.starts)
    for index in tick.movers:
        mover = Mover(tick, index, grid, resolver.slope_test)
        tick.destinations[index] = resolver.resolve(mover)
        for phase, side, obstacle in mover.stops:
            blame_phantom_hit(tick, index, mover.box, phase, side, obstacle, grid)
        if tick.groups[index] == "moving-static":
            grid.moved(index)
