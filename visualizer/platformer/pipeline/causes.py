"""Why our pipeline let a fault happen, from what its passes did to the body."""

from collections.abc import Sequence

from visualizer.core.geometry import ZERO, Box
from visualizer.core.text import Phrase, phrase
from visualizer.platformer.pipeline.state import Meeting, TickState
from visualizer.platformer.pipeline.steps import Constraints, Phase
from visualizer.platformer.scenes.scene import Scene
from visualizer.referee.clearance import TOUCHING_PX
from visualizer.referee.faults import CRUSH, Cause, Fault
from visualizer.referee.solids import OPPOSITE, OUTWARD, WAY_OUT, Side, Solid, escapes

PUSHED = Cause(
    "pairs", phrase("a push from another body came after the solids, which are not checked again")
)


def describe_gap(constraints: Constraints, low: Side, size: float, scene: Scene) -> Phrase:
    near, far = constraints[low], constraints[OPPOSITE[low]]
    return phrase(
        "{room} px between {near} and {far}, for a body {size} "
        + ("wide" if low == "left" else "high")
        + "; the tolerance is {tolerance}",
        room=far.at - near.at,
        near=scene.name_of(near.solid),
        far=scene.name_of(far.solid),
        size=size,
        tolerance=scene.rules.crush_tolerance,
    )


def blame_crush(
    tick: TickState, index: int, phase: Phase, constraints: Constraints, low: Side
) -> None:
    size = tick.starts[index].width if low == "left" else tick.starts[index].height
    where = "the crush check" if phase == "crush" else f"the {phase} pass"
    gap = describe_gap(constraints, low, size, tick.scene)
    _note_crush(tick, index, phrase("is crushed in {where}", where=where), Cause(phase, gap))


def blame_no_room(tick: TickState, index: int, solids: Sequence[Solid], reach: float) -> None:
    names = " and ".join(tick.scene.name_of(solid) for solid in solids[:3])
    why = phrase("there is no clear place within {reach} px", reach=reach)
    _note_crush(tick, index, phrase("is crushed by {names}", names=names), Cause("repair", why))


def _note_crush(tick: TickState, index: int, what: Phrase, cause: Cause) -> None:
    tick.crushes.setdefault(index, CRUSH.fault(what).blamed(tick.scene.bodies[index].name, cause))


def explain(tick: TickState, index: int, fault: Fault) -> Cause:
    match fault.kind:
        case "crush":
            return tick.crushes[index].cause
        case "inside" | "tunnel" if is_from_a_push(tick, index, fault):
            return PUSHED
        case "inside":
            return Cause("solids", _why_inside(tick, index, fault))
        case "tunnel":
            return Cause("solids", _why_through(tick, index, fault))
        case "jitter":
            why = phrase("the push from one tick puts it where the next pushes it back")
            return Cause("solids", why)
        case "teleport" if fault.side:
            return _why_stopped(tick, index, OPPOSITE[fault.side])
        case _:
            return _why_stopped(tick, index, fault.side)


def is_from_a_push(tick: TickState, index: int, fault: Fault) -> bool:
    before, solid = tick.before_pairs.get(index), fault.solid
    if before is None or solid is None or fault.kind not in ("inside", "tunnel"):
        return False
    if fault.kind == "inside":
        return solid.depth(before) < fault.size - TOUCHING_PX
    own = before.origin - tick.starts[index].origin
    return (tick.destinations[index].origin - before.origin).length > own.length


def _tests_of(tick: TickState, index: int, solid: Solid) -> list[Meeting]:
    own = solid.owner, solid.cell
    return [m for m in tick.meetings[index] if (m.solid.owner, m.solid.cell) == own]


def _why_inside(tick: TickState, index: int, fault: Fault) -> Phrase:
    assert fault.solid is not None
    solid, rules, scene = fault.solid, tick.rules, tick.scene
    name, end, depth = scene.name_of(solid), tick.destinations[index], fault.size - TOUCHING_PX
    side = escapes(end, solid.box).shortest()
    opposing = (m for m in tick.meetings[index] if OPPOSITE[side] in m.demand.constraints)
    other = next((m.solid for m in opposing if m.solid.box != solid.box), None)
    if other and _leaves_no_room(end, side, fault.size, other, tick):
        words = "it and {other} leave too little room, " + _who_wins(tick, side, fault.size)
        return phrase(words, other=scene.name_of(other), **vars(rules))
    if solid.owner.kind == "object" and not rules.obstacles_at_destination:
        stood = Solid(tick.starts[solid.owner.index], solid.owner)
        if stood.depth(end) < depth:
            words = "{name} is tested where it stood, and only then makes its own move"
            return phrase(words, name=name)
    carried = tick.carries.get(index, ZERO)
    if solid.depth(end.moved(-carried)) < depth:
        words = "its ground carries it {by} after the vertical constraints are fitted"
        return phrase(words, by=carried)
    if rules.resolver != "limits":
        return phrase("each solid pushes it out in turn, and a later push undid an earlier one")
    return _why_the_passes_left_it(_tests_of(tick, index, solid))


def _why_the_passes_left_it(meetings: list[Meeting]) -> Phrase:
    tests = [each for each in meetings if each.phase != "crush" and each.demand.constraints]
    if not tests:
        return phrase("the push out of another solid put it there, after that one's last test")
    last = tests[-1]
    if last.demand.slope:
        return phrase("a slope frees only part of the depth in each round")
    way = next(iter(last.demand.constraints))
    touch = "a light touch" if last.demand.kind == "light" else "a hit"
    if (way in ("top", "bottom")) != (last.phase == "vertical"):
        found = f"the {last.phase} pass found {touch} whose way out is {{way}}"
        words = f"{found}, but moves only along its own axis, and no pass comes after it"
        return phrase(words, way=WAY_OUT[way])
    return phrase(f"the {last.phase} pass had only two rounds to fit its constraints")


def _leaves_no_room(end: Box, side: Side, depth: float, other: Solid, tick: TickState) -> bool:
    freed = end.moved(OUTWARD[side] * -depth)
    if other.owner.kind == "object":
        other = Solid(tick.destinations[other.owner.index], other.owner)
    return other.depth(freed) > TOUCHING_PX


def _who_wins(tick: TickState, side: Side, depth: float) -> str:
    """A template, whose facts are the rules."""
    rules = tick.rules
    if rules.resolver != "limits":
        return "and as each pushes it out in turn, the last push wins"
    if rules.pressure:
        return "and only a pressure over {crush_pressure} crushes"
    winner = "it is centred" if side in ("left", "right") else "the floor wins"
    if depth <= rules.crush_tolerance:
        return f"{winner}, and the crush tolerance of {{crush_tolerance}} allows it"
    missed = "the crush check misses it, as it does not find a constraint on both sides"
    return f"{winner}, and {missed}"


def _why_through(tick: TickState, index: int, fault: Fault) -> Phrase:
    assert fault.solid is not None
    tests, step = _tests_of(tick, index, fault.solid), tick.wishes[index]
    movement = tick.movement_of(fault.solid.owner)
    moving = ", with the solid's own {movement}," if any(movement) else ""
    if tests and all(test.demand.kind == "one-way" for test in tests):
        words = "it began more than {slack} px past the face, or leaving it"
        return phrase(words, slack=tick.rules.one_way_slack)
    pushed_on = "the shortest way out is not the way that it came"
    outcome = pushed_on if tests else "it is beyond the solid"
    words = f"only the destination is tested, and after a step of {{step}}{moving} {outcome}"
    return phrase(words, step=step, movement=movement)


def _why_stopped(tick: TickState, index: int, side: Side | None) -> Cause:
    own = "horizontal" if side in ("left", "right") else "vertical"
    stops = [
        meeting
        for meeting in tick.meetings[index]
        if side in meeting.demand.constraints and meeting.phase in (own, "push-out")
    ]
    if side is None or not stops:
        return Cause("repair" if tick.rules.repair else "solids")
    way = sum(OUTWARD[side])
    phase, solid, demand = min(stops, key=lambda m: m.demand.constraints[side] * way)
    how = {
        "light": "a light touch nudged it out of",
        "slope": "it was pushed along the normal of",
        "slope-as-block": "its corner was off the slope, so it met the whole cell of",
    }.get(demand.kind, "that was the shortest way out of")
    why = phrase(f"in the {phase} pass {how} {{solid}}", solid=tick.scene.name_of(solid))
    return Cause(phase, why)
