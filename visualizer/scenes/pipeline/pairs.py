"""Step 5, the inter-object phase: movers that overlap are told, and pushed apart."""

from visualizer.core.geometry import ZERO
from visualizer.scenes.model.grid import Grid
from visualizer.scenes.model.scene import GROUPS
from visualizer.scenes.model.sides import OPPOSITE, OUTWARD, escapes
from visualizer.scenes.model.steps import Paired
from visualizer.scenes.model.tick_state import TickState
from visualizer.scenes.model.world import Contact
from visualizer.scenes.resolvers.registry import Resolver


def inter_object_phase(tick: TickState, resolver: Resolver) -> None:
    """Gives the result of testing every pair in list order."""
    members = [index for index in tick.movers if GROUPS[tick.groups[index]].meets_pairs]
    grid = Grid(tick.destinations, members)
    for index in members:
        other = index
        # A push takes effect at once, so look again after each pair.
        while later := [i for i in grid.touching(tick.destinations[index]) if i > other]:
            other = later[0]
            _push_apart(tick, index, other)
            grid.moved(other)
    tick.mark_if_idle("pairs")
    if tick.before_pairs:
        resolver.after_pushes(tick)


def _push_apart(tick: TickState, index: int, other: int) -> None:
    boxes, epsilon = tick.destinations, tick.rules.epsilon
    ways_out = escapes(boxes[index], boxes[other])
    side = ways_out.shortest()
    tick.reports[index].contacts.append(Contact(other, side))
    tick.reports[other].contacts.append(Contact(index, OPPOSITE[side]))

    overlap, push, other_push = OUTWARD[side] * ways_out.of(side), ZERO, ZERO
    match tick.scene.bodies[index].response, tick.scene.bodies[other].response:
        case "continue", "continue":
            push, other_push = overlap * -(0.5 + epsilon), overlap * (0.5 + epsilon)
        case "continue", "force-move":
            push = overlap * -(1 + epsilon)
        case "force-move", "continue":
            other_push = overlap * (1 + epsilon)
    for body, by in ((index, push), (other, other_push)):
        if any(by):
            tick.before_pairs.setdefault(body, boxes[body])
    boxes[index], boxes[other] = boxes[index].moved(push), boxes[other].moved(other_push)
    depth, box, other_box = ways_out.of(side), boxes[index], boxes[other]
    tick.record(Paired("pairs", index, box, other, side, depth, push, other_push, other_box))
