"""The first phase: where would each body like to be?"""

import math
from collections import defaultdict

from visualizer.core.geometry import ZERO, Vec
from visualizer.scenes.behaviours import BEHAVIOURS
from visualizer.scenes.frame import Frame
from visualizer.scenes.rules import Rules
from visualizer.scenes.steps import Wished


def find_destinations(frame: Frame) -> None:
    wanted = [ZERO] * len(frame.states)
    for index, body in enumerate(frame.scene.bodies):
        if not frame.states[index].gone:
            frame.states[index] = BEHAVIOURS[body.behaviour].wish(frame, index)
            wanted[index] = frame.states[index].velocity
    carries = _carries(frame, wanted) if frame.world.rides else {}
    for index, wish in enumerate(wanted):
        if any(wish) or index in carries:
            carried = carries.get(index, ZERO)
            movement = frame.movements[index] = _capped(wish + carried, frame.rules)
            box = frame.destinations[index] = frame.starts[index].moved(movement)
            frame.record(Wished("destinations", index, box, wish, carried, movement))


def _capped(step: Vec, rules: Rules) -> Vec:
    # The 2010 engine looks at the length only when a signed part is large.
    is_checked = rules.cap_every_direction or max(step) > rules.speed_cap * math.sqrt(0.5)
    if is_checked and step.length > rules.speed_cap:
        return step * (rules.speed_cap / step.length)
    return step


def _carries(frame: Frame, wanted: list[Vec]) -> dict[int, Vec]:
    """Platforms offer their step to last tick's riders, who pass it on up the stack."""
    riders = defaultdict(list)
    for ground, rider in frame.world.rides:
        riders[ground].append(rider)
    sources = [(i, wanted[i]) for i, group in enumerate(frame.groups) if group == "static"]
    sources += [(-1 - layer, step) for layer, step in enumerate(frame.map_movements) if any(step)]

    offers: defaultdict[int, dict[int, Vec]] = defaultdict(dict)
    for source, step in sources:
        grounds = [source]
        while grounds:
            ground = grounds.pop()
            for rider in riders.get(ground, ()):
                # Only the first offer from each ground counts.
                if ground not in offers[rider]:
                    offers[rider][ground] = step
                    grounds.append(rider)
    return {rider: min(made.values(), key=lambda step: step.y) for rider, made in offers.items()}
