"""Step 4, the touchable phase: coins and the like are reported, and block nothing."""

from visualizer.scenes.model.grid import Grid
from visualizer.scenes.model.scene import GROUPS
from visualizer.scenes.model.sides import escapes
from visualizer.scenes.model.steps import Touched
from visualizer.scenes.model.tick_state import TickState
from visualizer.scenes.model.world import Contact


def touchable_phase(tick: TickState) -> None:
    boxes = tick.destinations
    touchables = [index for index, group in enumerate(tick.groups) if group == "touchable"]
    grid = Grid(boxes, touchables)
    for index in tick.movers if touchables else ():
        if GROUPS[tick.groups[index]].meets_pairs or tick.rules.only_static_touches:
            for other in grid.touching(boxes[index]):
                # The engine tells both the mover's side, not mirrored.
                side = escapes(boxes[index], boxes[other]).shortest()
                tick.reports[index].contacts.append(Contact(other, side))
                tick.reports[other].contacts.append(Contact(index, side))
                tick.record(Touched("touchables", index, boxes[index], other, side))
    tick.mark_if_idle("touchables")
