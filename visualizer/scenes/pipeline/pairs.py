"""Step 5, the inter-object phase: movers that overlap are told, and pushed apart."""

import bisect
from collections.abc import Iterator

from visualizer.core import limits
from visualizer.core.geometry import ZERO
from visualizer.scenes.model.grid import Grid, neighbours_of
from visualizer.scenes.model.scene import GROUPS
from visualizer.scenes.model.sides import OPPOSITE, OUTWARD, escapes
from visualizer.scenes.model.steps import Paired
from visualizer.scenes.model.tick_state import OverloadError, TickState
from visualizer.scenes.model.world import Contact
from visualizer.scenes.resolvers.registry import Resolver

_MARGIN_PX = 8


def inter_object_phase(tick: TickState, resolver: Resolver) -> None:
    """Gives the result of testing every pair in list order."""
    members = [index for index in tick.movers if GROUPS[tick.groups[index]].meets_pairs]
    for index, other in _touching_pairs(tick, members):
        _push_apart(tick, index, other)
    tick.mark_if_idle("pairs")
    if tick.before_pairs:
        resolver.after_pushes(tick)


def _touching_pairs(tick: TickState, members: list[int]) -> Iterator[tuple[int, int]]:
    """A push takes effect at once, so each pair is found only after the last has been pushed."""
    boxes, neighbours = tick.destinations, neighbours_of(tick.destinations, members, 2 * _MARGIN_PX)
    if neighbours is None:
        yield from _pairs_after(tick, members, (-1, -1))
        return
    for index, others in neighbours.items():
        for other in others:
            if boxes[index].touches(boxes[other]):
                yield index, other
                if _has_strayed(tick, index) or _has_strayed(tick, other):
                    yield from _pairs_after(tick, members, (index, other))
                    return


def _pairs_after(
    tick: TickState, members: list[int], last: tuple[int, int]
) -> Iterator[tuple[int, int]]:
    grid, looked_at = Grid(tick.destinations, members), 0
    for index in members[bisect.bisect_left(members, last[0]) :]:
        other = last[1] if index == last[0] else index
        while later := [i for i in grid.touching(tick.destinations[index]) if i > other]:
            other, looked_at = later[0], looked_at + len(later)
            if looked_at > limits.PILE:
                raise OverloadError(
                    f"a pile of bodies has over {limits.PILE:,} overlaps to look at"
                )
            yield index, other
            grid.moved(other)


def _has_strayed(tick: TickState, index: int) -> bool:
    now = tick.destinations[index]
    before = tick.before_pairs.get(index, now)
    return max(abs(now[0] - before[0]), abs(now[1] - before[1])) >= _MARGIN_PX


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
