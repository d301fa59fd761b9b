"""Step 2, the solid phase: a resolver moves each body past the solids."""

from visualizer.scenes.model.tick_state import TickState
from visualizer.scenes.resolvers.mover import Mover
from visualizer.scenes.resolvers.registry import Resolver
from visualizer.scenes.resolvers.shortcut import can_take_shortcuts, take_shortcut


def solid_phase(tick: TickState, resolver: Resolver) -> None:
    at_destination = tick.rules.obstacles_at_destination
    grid = tick.obstacle_grid(tick.destinations if at_destination else tick.starts)
    is_quick = resolver.has_shortcut and can_take_shortcuts(tick)
    for index in tick.movers:
        if not (is_quick and take_shortcut(tick, index, grid)):
            tick.destinations[index] = resolver.resolve(Mover(tick, index, grid))
        if tick.groups[index] == "moving-static":
            grid.moved(index)
