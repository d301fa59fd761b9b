"""One tick: a function of the scene, the world before it and the keys held."""

import math

import msgspec

from visualizer.core.geometry import ZERO, Vec
from visualizer.core.phrases import phrase
from visualizer.guests.failures import Failure
from visualizer.scenes.judging import referee_phase
from visualizer.scenes.model.behaviours import BEHAVIOURS
from visualizer.scenes.model.rules import Rules
from visualizer.scenes.model.scene import GROUPS, Scene
from visualizer.scenes.model.steps import Felt, Milestone, Paired, Touched, Wished
from visualizer.scenes.model.tick_state import MoveAnswers, OverloadError, TickState
from visualizer.scenes.model.world import Contact, World
from visualizer.scenes.pairs import touching_pairs
from visualizer.scenes.resolvers.mover import Mover
from visualizer.scenes.resolvers.registry import Resolver, resolver_of
from visualizer.scenes.resolvers.riding import carries_from_last_tick
from visualizer.scenes.resolvers.shortcut import can_take_shortcuts, take_shortcut
from visualizer.scenes.resolvers.verdicts import one_way_blocks
from visualizer.scenes.result import Tick
from visualizer.solids.grid import SpatialHash
from visualizer.solids.sides import OPPOSITE, OUTWARD, escapes
from visualizer.solids.solid import Solid


def run_tick(
    scene: Scene,
    before: World,
    keys: int,
    record: bool = False,
    answers: MoveAnswers | None = None,
    explains: bool = True,
) -> Tick:
    """The six steps of "Sketch of the algorithm" on SuperTux's wiki, and then the referee.

    `answers` are those that a run remembers. Without `explains`, a fault gets no cause.
    """
    tick = TickState(scene, before, keys, [Milestone("start")] if record else None)
    tick.answers, resolver = tick.answers if answers is None else answers, resolver_of(scene)
    try:
        if not before.failure:
            calculate_destinations(tick)
            solid_phase(tick, resolver)
            tile_attribute_phase(tick)
            touchable_phase(tick)
            inter_object_phase(tick, resolver)
        if not tick.failure:
            referee_phase(tick, resolver.explain if explains else None)
    except OverloadError as error:
        tick = TickState(scene, before, keys, [Milestone("start")] if record else None)
        tick.failure = Failure("overloaded", phrase("the run is ended, as {why}", why=str(error)))
    after = move_to_destinations(tick)
    return Tick(scene, before, after, dict(tick.reports), tick.steps or [], tick.is_unsteady)


def calculate_destinations(tick: TickState) -> None:
    """Step 1: where would each body like to be?"""
    wanted = [ZERO] * len(tick.states)
    for index, body in enumerate(tick.scene.bodies):
        if not tick.states[index].gone:
            tick.states[index] = BEHAVIOURS[body.behaviour].wish(tick, index)
            is_scripted = tick.number <= len(body.wishes)
            wanted[index] = (
                body.wishes[tick.number - 1] if is_scripted else tick.states[index].velocity
            )
    carries = carries_from_last_tick(tick, wanted) if tick.world.rides else {}
    cap = tick.rules.speed_cap
    for index, wish in enumerate(wanted):
        if wish[0] or wish[1] or index in carries:
            carried = carries.get(index, ZERO)
            step = wish if carried is ZERO else wish + carried
            if abs(step[0]) + abs(step[1]) > cap:
                step = _capped(step, tick.rules)
            tick.wishes[index] = step
            box = tick.destinations[index] = tick.starts[index].moved(step)
            if tick.steps is not None:
                tick.record(Wished("destinations", index, box, wish, carried, step))
    tick.mark_if_idle("destinations")


def _capped(step: Vec, rules: Rules) -> Vec:
    # The 2010 engine looks at the length only when a signed part is large.
    is_checked = rules.cap_every_direction or max(step) > rules.speed_cap * math.sqrt(0.5)
    if is_checked and step.length > rules.speed_cap:
        return step * (rules.speed_cap / step.length)
    return step


def solid_phase(tick: TickState, resolver: Resolver) -> None:
    """Step 2: a resolver moves each body past the solids."""
    at_destination = tick.rules.obstacles_at_destination
    grid = tick.obstacle_grid(tick.destinations if at_destination else tick.starts)
    is_quick = resolver.has_shortcut and can_take_shortcuts(tick)
    for index in tick.movers:
        if not (is_quick and take_shortcut(tick, index, grid)):
            tick.destinations[index] = resolver.resolve(Mover(tick, index, grid))
        if tick.groups[index] == "moving-static":
            grid.moved(index)


def tile_attribute_phase(tick: TickState) -> None:
    """Step 3 comes after the solids, so spikes behind a block that stopped a body do not hurt."""
    for index in tick.movers if tick.scene.maps.has_attributes else ():
        box = tick.destinations[index]
        reach = box._replace(height=box.height + tick.rules.ice_reach)
        cells = tuple(
            (cell, felt) for cell in tick.cells_in(reach) if (felt := _felt(tick, index, cell))
        )
        if cells:
            names = {name for _, felt in cells for name in felt}
            tick.reports[index].attributes = tuple(sorted(names))
            tick.record(Felt("attributes", index, box, cells))
    tick.mark_if_idle("attributes")


def _felt(tick: TickState, index: int, cell: Solid) -> tuple[str, ...]:
    tile, box, rules = cell.tile, tick.destinations[index], tick.rules
    if tile is None or not tile.attributes:
        return ()
    is_conditional = tile.one_way and not rules.one_way_attributes
    if is_conditional and not one_way_blocks(tile, cell.box, box, tick.wishes[index], rules):
        return ()
    if cell.box.top < box.bottom:
        return tile.attributes
    return ("ice",) if "ice" in tile.attributes else ()


def touchable_phase(tick: TickState) -> None:
    """Step 4: coins and the like are reported, and block nothing."""
    boxes = tick.destinations
    touchables = [index for index, group in enumerate(tick.groups) if group == "touchable"]
    grid = SpatialHash(boxes, touchables)
    for index in tick.movers if touchables else ():
        if GROUPS[tick.groups[index]].meets_pairs or tick.rules.only_static_touches:
            for other in grid.touching(boxes[index]):
                outline = tick.scene.bodies[other].outline_in(boxes[other])
                if outline and not outline.meets(boxes[index]):
                    continue
                # The engine tells both the mover's side, not mirrored.
                side = escapes(boxes[index], boxes[other]).shortest()
                tick.reports[index].contacts.append(Contact(other, side))
                tick.reports[other].contacts.append(Contact(index, side))
                tick.record(Touched("touchables", index, boxes[index], other, side))
    tick.mark_if_idle("touchables")


def inter_object_phase(tick: TickState, resolver: Resolver) -> None:
    """Step 5: movers that overlap are told, and pushed apart."""
    members = [index for index in tick.movers if GROUPS[tick.groups[index]].meets_pairs]
    for index, other in touching_pairs(tick, members):
        _push_apart(tick, index, other)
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


def move_to_destinations(tick: TickState) -> World:
    """Step 6: every body moves, and its behaviour takes in what happened."""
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
