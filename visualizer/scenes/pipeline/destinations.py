"""Step 1: where would each body like to be?"""

import math
from collections import defaultdict

from visualizer.core.geometry import ZERO, Vec
from visualizer.scenes.model.behaviours import BEHAVIOURS
from visualizer.scenes.model.rules import Rules
from visualizer.scenes.model.steps import Wished
from visualizer.scenes.model.tick_state import TickState
from visualizer.scenes.model.world import Owner


def calculate_destinations(tick: TickState) -> None:
    wanted = [ZERO] * len(tick.states)
    for index, body in enumerate(tick.scene.bodies):
        if not tick.states[index].gone:
            tick.states[index] = BEHAVIOURS[body.behaviour].wish(tick, index)
            wanted[index] = tick.states[index].velocity
    carries = _carries(tick, wanted) if tick.world.rides else {}
    cap = tick.rules.speed_cap
    for index, wish in enumerate(wanted):
        if wish[0] or wish[1] or index in carries:
            carried = carries.get(index, ZERO)
            movement = wish if carried is ZERO else wish + carried
            if abs(movement[0]) + abs(movement[1]) > cap:
                movement = _capped(movement, tick.rules)
            tick.movements[index] = movement
            box = tick.destinations[index] = tick.starts[index].moved(movement)
            if tick.steps is not None:
                tick.record(Wished("destinations", index, box, wish, carried, movement))
    tick.mark_if_idle("destinations")


def _capped(step: Vec, rules: Rules) -> Vec:
    # The 2010 engine looks at the length only when a signed part is large.
    is_checked = rules.cap_every_direction or max(step) > rules.speed_cap * math.sqrt(0.5)
    if is_checked and step.length > rules.speed_cap:
        return step * (rules.speed_cap / step.length)
    return step


def _carries(tick: TickState, wanted: list[Vec]) -> dict[int, Vec]:
    """Platforms offer their step to last tick's riders, who pass it on up the stack."""
    riders = defaultdict(list)
    for ground, rider in tick.world.rides:
        riders[ground].append(rider)
    sources = [
        (Owner("object", i), wanted[i]) for i, group in enumerate(tick.groups) if group == "static"
    ]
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
