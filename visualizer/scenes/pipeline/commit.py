"""Step 6: every body moves to its destination, and its behaviour takes in what happened."""

import msgspec

from visualizer.scenes.model.behaviours import BEHAVIOURS
from visualizer.scenes.model.steps import Milestone
from visualizer.scenes.model.tick_state import TickState
from visualizer.scenes.model.world import World


def move_to_destinations(tick: TickState) -> World:
    if tick.failure:
        tick.record(Milestone("commit"))
        return World(tick.number, tick.world.states, failure=tick.failure)
    for index, box in enumerate(tick.destinations):
        if box is not tick.starts[index]:
            tick.states[index] = msgspec.structs.replace(tick.states[index], box=box)
    for index, body in enumerate(tick.scene.bodies):
        if body.behaviour != "constant" and not tick.states[index].gone:
            tick.states[index] = BEHAVIOURS[body.behaviour].react(tick, index, tick.reports[index])
    tick.record(Milestone("commit"))
    return World(tick.number, tuple(tick.states), tuple(tick.rides), tick.watches)
