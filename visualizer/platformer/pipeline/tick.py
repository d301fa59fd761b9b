"""One tick: a function of the scene, the world before it and the keys held."""

import bisect
import math
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from visualizer.core import limits
from visualizer.core.geometry import ZERO, Vec
from visualizer.core.text import phrase
from visualizer.platformer.pipeline.behaviours import BEHAVIOURS
from visualizer.platformer.pipeline.demands import one_way_blocks
from visualizer.platformer.pipeline.mover import Mover, carries_from_last_tick
from visualizer.platformer.pipeline.resolvers import Explain, Resolver, resolver_of
from visualizer.platformer.pipeline.result import Tick
from visualizer.platformer.pipeline.shortcut import can_take_shortcuts, take_shortcut
from visualizer.platformer.pipeline.state import MoveAnswers, OverloadError, TickSolids, TickState
from visualizer.platformer.pipeline.steps import Felt, Milestone, Paired, Touched, Wished
from visualizer.platformer.scenes.rules import Rules, RuleValue
from visualizer.platformer.scenes.scene import GROUPS, Scene, with_rules
from visualizer.platformer.scenes.world import Contact, World, first_world
from visualizer.referee.faults import FLOATING, INSIDE, TELEPORT, TUNNEL, Cause, Fault
from visualizer.referee.judge import UNSEEN, after_a_plain_move, judge
from visualizer.referee.move import Move, Watch
from visualizer.referee.roots import after_an_entry
from visualizer.referee.solids import OPPOSITE, OUTWARD, Solid, escapes
from visualizer.referee.spatial_hash import SpatialHash, neighbours_of
from visualizer.usercode.moving import inset_kept_by
from visualizer.usercode.protocol import Failure

_MARGIN_PX = 8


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
            wanted[index] = tick.states[index].velocity
            if tick.number <= len(body.wishes):
                wanted[index] = body.wishes[tick.number - 1]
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
        near = tick.cells_in(reach)
        if cells := tuple((cell, felt) for cell in near if (felt := _felt(tick, index, cell))):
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
    depth = ways_out.of(side)
    tick.record(Paired("pairs", index, boxes[index], other, depth, push, other_push, boxes[other]))


def move_to_destinations(tick: TickState) -> World:
    """Step 6: every body moves, and its behaviour takes in what happened."""
    if tick.failure:
        tick.record(Milestone("commit"))
        return World(tick.number, tick.world.states, failure=tick.failure)
    for index, box in enumerate(tick.destinations):
        if box is not tick.starts[index]:
            tick.states[index] = replace(tick.states[index], box=box)
    for index, body in enumerate(tick.scene.bodies):
        if body.behaviour != "constant" and not tick.states[index].gone:
            tick.states[index] = BEHAVIOURS[body.behaviour].react(tick, index, tick.reports[index])
    tick.record(Milestone("commit"))
    return World(tick.number, tuple(tick.states), tuple(tick.rides), tick.watches)


def touching_pairs(tick: TickState, members: list[int]) -> Iterator[tuple[int, int]]:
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
    grid, looked_at = SpatialHash(tick.destinations, members), 0
    for index in members[bisect.bisect_left(members, last[0]) :]:
        other = last[1] if index == last[0] else index
        while later := [i for i in grid.touching(tick.destinations[index]) if i > other]:
            other, looked_at = later[0], looked_at + len(later)
            if looked_at > limits.PILE:
                most = f"{limits.PILE:,}"
                raise OverloadError(f"a pile of bodies has over {most} overlaps to look at")
            yield index, other
            grid.moved(other)


def _has_strayed(tick: TickState, index: int) -> bool:
    now = tick.destinations[index]
    before = tick.before_pairs.get(index, now)
    return max(abs(now[0] - before[0]), abs(now[1] - before[1])) >= _MARGIN_PX


def referee_phase(tick: TickState, explain: Explain | None) -> None:
    """Putting a tick's moves before the referee."""
    around, watches = _solids_all_tick(tick), tick.world.watches
    for index in tick.movers:
        start, end, wish = tick.starts[index], tick.destinations[index], tick.wishes[index]
        watch, around.body = watches.get(index, UNSEEN), index
        is_plain = index in tick.undisturbed and index not in tick.before_pairs
        if is_plain and tick.obstacles:
            is_plain = not around.objects_near(start.union(end).grown(1))
        if is_plain and (after := after_a_plain_move(start, end, wish, watch)):
            tick.watches[index] = after
            continue
        found, tick.watches[index] = _judged(tick, index, watch, around)
        for fault in found:
            _report_fault(tick, index, fault, watch.entry, explain)


def _judged(
    tick: TickState, index: int, watch: Watch, around: TickSolids
) -> tuple[list[Fault], Watch]:
    start, end, function = tick.starts[index], tick.destinations[index], tick.scene.move
    report, unpushed = tick.reports[index], tick.before_pairs.get(index)
    pushed = end.origin - unpushed.origin if unpushed else ZERO
    move = Move(start, end, tick.wishes[index], pushed, None if function else report.crushed)
    found, after = judge(move, watch, around)
    if function and any(fault.kind in (INSIDE.name, FLOATING.name) for fault in found):
        # The user's function may keep a hitbox that is smaller than the body.
        return judge(replace(move, inset=inset_kept_by(function, start.size)), watch, around)
    return found, after


def _report_fault(
    tick: TickState, index: int, fault: Fault, entry: Cause | None, explain: Explain | None
) -> None:
    if fault.kind == "crush" and tick.reports[index].crushed:
        fault = replace(fault, what=tick.crushes[index].what)
    # A body that stays in a solid, or comes out beyond it, is there because it went in.
    if entry and fault.kind in (INSIDE.name, TUNNEL.name):
        cause = entry
    else:
        cause = explain(tick, index, fault) if explain else Cause()
    if entry and fault.kind == TELEPORT.name and cause.line != entry.line:
        cause = after_an_entry(cause, entry)
    if fault.kind == INSIDE.name and tick.scene.move:
        noted = entry or replace(cause, step=None, tick=tick.number)
        tick.watches[index] = replace(tick.watches[index], entry=noted)
    tick.reports[index].faults.append(fault.blamed(tick.scene.bodies[index].name, cause))


def _solids_all_tick(tick: TickState) -> TickSolids:
    swept, moves = list(tick.destinations), list(tick.map_moves)
    for index in tick.obstacles:
        if tick.starts[index] is not swept[index]:
            moves.append(swept[index].origin - tick.starts[index].origin)
            swept[index] = swept[index].union(tick.starts[index])
    fastest = max((abs(part) for move in moves for part in move), default=0.0)
    return TickSolids(tick, tick.obstacle_grid(swept), fastest=fastest)


def run_scene(
    scene: Scene,
    ticks: int,
    *,
    rules: str | None = None,
    overrides: Mapping[str, RuleValue] | None = None,
) -> Iterator[Tick]:
    """Run a scene from its start, with the input that it scripts."""
    limits.TICKS.check("ticks", ticks)
    return ticks_from(with_rules(scene, rules, overrides), first_world(scene), ticks)


def ticks_from(scene: Scene, world: World, count: int) -> Iterator[Tick]:
    for _ in range(count):
        tick = run_tick(scene, world, scene.keys_in(world.tick + 1))
        world = tick.after
        yield tick
