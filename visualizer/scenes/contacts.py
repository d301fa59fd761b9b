"""The phases after the solids: tile attributes, touchables, and pairs of movers."""

from visualizer.core.geometry import ZERO
from visualizer.scenes.constraints import one_way_blocks
from visualizer.scenes.frame import Frame
from visualizer.scenes.grid import Grid
from visualizer.scenes.repair import repair
from visualizer.scenes.scene import GROUPS
from visualizer.scenes.sides import OPPOSITE, OUTWARD, escapes
from visualizer.scenes.steps import Felt, Paired, Touched
from visualizer.scenes.world import Contact, Obstacle


def feel_attributes(frame: Frame) -> None:
    """This comes after the solids, so spikes behind a block that stopped the body do not hurt."""
    for index in frame.movers:
        box = frame.destinations[index]
        reach = box._replace(height=box.height + frame.rules.ice_reach)
        cells = tuple(
            (cell, felt) for cell in frame.cells_in(reach) if (felt := _felt(frame, index, cell))
        )
        if cells:
            names = {name for _, felt in cells for name in felt}
            frame.reports[index].attributes = tuple(sorted(names))
            frame.record(Felt("attributes", index, box, cells))


def _felt(frame: Frame, index: int, cell: Obstacle) -> tuple[str, ...]:
    tile, box, rules = cell.tile, frame.destinations[index], frame.rules
    if tile is None or not tile.attributes:
        return ()
    is_conditional = tile.one_way and not rules.one_way_attributes
    if is_conditional and not one_way_blocks(tile, cell.box, box, frame.movements[index], rules):
        return ()
    if cell.box.top < box.bottom:
        return tile.attributes
    return ("ice",) if "ice" in tile.attributes else ()


def touch_touchables(frame: Frame) -> None:
    boxes = frame.destinations
    grid = Grid(boxes, [i for i, group in enumerate(frame.groups) if group == "touchable"])
    for index in frame.movers:
        if GROUPS[frame.groups[index]].meets_pairs or frame.rules.only_static_touches:
            for other in grid.touching(boxes[index]):
                # The engine tells both the mover's side, not mirrored.
                side = escapes(boxes[index], boxes[other]).shortest()
                frame.reports[index].contacts.append(Contact(other, side))
                frame.reports[other].contacts.append(Contact(index, side))
                frame.record(Touched("touchables", index, boxes[index], other, side))


def push_pairs(frame: Frame) -> None:
    """Gives the result of testing every pair in list order."""
    members = [index for index in frame.movers if GROUPS[frame.groups[index]].meets_pairs]
    grid = Grid(frame.destinations, members)
    for index in members:
        other = index
        # A push takes effect at once, so look again after each pair.
        while later := [i for i in grid.touching(frame.destinations[index]) if i > other]:
            other = later[0]
            _push_apart(frame, index, other)
            grid.moved(other)
    if frame.rules.repair and frame.before_pairs:
        obstacles = frame.obstacle_grid(frame.destinations)
        for index, before in frame.before_pairs.items():
            repair(frame, index, before, obstacles, wish=None)


def _push_apart(frame: Frame, index: int, other: int) -> None:
    boxes, epsilon = frame.destinations, frame.rules.epsilon
    ways_out = escapes(boxes[index], boxes[other])
    side = ways_out.shortest()
    frame.reports[index].contacts.append(Contact(other, side))
    frame.reports[other].contacts.append(Contact(index, OPPOSITE[side]))

    overlap, push, other_push = OUTWARD[side] * ways_out.of(side), ZERO, ZERO
    match frame.scene.bodies[index].response, frame.scene.bodies[other].response:
        case "continue", "continue":
            push, other_push = overlap * -(0.5 + epsilon), overlap * (0.5 + epsilon)
        case "continue", "force-move":
            push = overlap * -(1 + epsilon)
        case "force-move", "continue":
            other_push = overlap * (1 + epsilon)
    for body, by in ((index, push), (other, other_push)):
        if any(by):
            frame.before_pairs.setdefault(body, boxes[body])
    boxes[index], boxes[other] = boxes[index].moved(push), boxes[other].moved(other_push)
    frame.record(
        Paired(
            "pairs",
            index,
            boxes[index],
            other,
            side,
            ways_out.of(side),
            push,
            other_push,
            boxes[other],
        )
    )
