"""Why our pipeline let a fault happen, from what its passes did to the body."""

from collections.abc import Sequence

from visualizer.core.geometry import ZERO, Box
from visualizer.core.text import number, pair
from visualizer.scenes.model.clearance import TOUCHING_PX, depth_inside
from visualizer.scenes.model.constraints import Constraints
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.sides import OPPOSITE, OUTWARD, WAY_OUT, Side, escapes
from visualizer.scenes.model.steps import Phase
from visualizer.scenes.model.tick_state import Cause, Meeting, TickState
from visualizer.scenes.model.world import Obstacle
from visualizer.scenes.referee.move import Finding

PUSHED = Cause(
    "pairs", "a push from another body came after the solids, which are not checked again"
)


def describe_gap(constraints: Constraints, low: Side, size: float, scene: Scene) -> str:
    near, far = constraints[low], constraints[OPPOSITE[low]]
    between = f"between {near.obstacle.name(scene)} and {far.obstacle.name(scene)}"
    return (
        f"{number(far.at - near.at)} px {between}, for a body {number(size)} "
        f"{'wide' if low == 'left' else 'high'}; the tolerance is "
        f"{number(scene.rules.crush_tolerance)}"
    )


def blame_crush(
    tick: TickState, index: int, phase: Phase, constraints: Constraints, low: Side
) -> None:
    size = tick.starts[index].width if low == "left" else tick.starts[index].height
    where = "the crush check" if phase == "crush" else f"the {phase} pass"
    gap = describe_gap(constraints, low, size, tick.scene)
    tick.crushes.setdefault(index, Cause(phase, f"is crushed in {where}: {gap}"))


def blame_no_room(tick: TickState, index: int, solids: Sequence[Obstacle], reach: float) -> None:
    names = " and ".join(solid.name(tick.scene) for solid in solids[:3])
    words = f"is crushed by {names}: there is no clear place within {number(reach)} px"
    tick.crushes.setdefault(index, Cause("repair", words))


def explain(tick: TickState, index: int, finding: Finding) -> Cause:
    match finding.kind:
        case "crush":
            return tick.crushes[index]
        case "inside" | "tunnel" if is_from_a_push(tick, index, finding):
            return PUSHED
        case "inside":
            return Cause("solids", _why_inside(tick, index, finding))
        case "tunnel":
            return Cause("solids", _why_through(tick, index, finding))
        case "jitter":
            return Cause("solids", "the push from one tick puts it where the next pushes it back")
        case "teleport" if finding.side:
            return _why_stopped(tick, index, OPPOSITE[finding.side])
        case _:
            return _why_stopped(tick, index, finding.side)


def is_from_a_push(tick: TickState, index: int, finding: Finding) -> bool:
    before, solid = tick.before_pairs.get(index), finding.obstacle
    if before is None or solid is None or finding.kind not in ("inside", "tunnel"):
        return False
    if finding.kind == "inside":
        return depth_inside(before, solid) < finding.size - TOUCHING_PX
    own = before.origin - tick.starts[index].origin
    return (tick.destinations[index].origin - before.origin).length > own.length


def _tests_of(tick: TickState, index: int, solid: Obstacle) -> list[Meeting]:
    own = solid.owner, solid.cell
    return [m for m in tick.meetings[index] if (m.obstacle.owner, m.obstacle.cell) == own]


def _why_inside(tick: TickState, index: int, finding: Finding) -> str:
    assert finding.obstacle is not None
    solid, rules, scene = finding.obstacle, tick.rules, tick.scene
    name, end, depth = solid.name(scene), tick.destinations[index], finding.size - TOUCHING_PX
    side = escapes(end, solid.box).shortest()
    opposing = (m for m in tick.meetings[index] if OPPOSITE[side] in m.verdict.constraints)
    other = next((m.obstacle for m in opposing if m.obstacle.box != solid.box), None)
    if other and _leaves_no_room(end, side, finding.size, other, tick):
        squeeze = f"it and {other.name(scene)} leave too little room"
        return f"{squeeze}, {_who_wins(tick, side, finding.size)}"
    if solid.owner.kind == "object" and not rules.obstacles_at_destination:
        stood = Obstacle(tick.starts[solid.owner.index], solid.owner)
        if depth_inside(end, stood) < depth:
            return f"{name} is tested where it stood, and only then makes its own move"
    carried = tick.carries.get(index, ZERO)
    if depth_inside(end.moved(-carried), solid) < depth:
        return f"its ground carries it {pair(carried)} after the vertical constraints are fitted"
    if rules.resolver != "limits":
        return "each solid pushes it out in turn, and a later push undid an earlier one"
    tests = [
        m for m in _tests_of(tick, index, solid) if m.phase != "crush" and m.verdict.constraints
    ]
    if not tests:
        return "the push out of another solid put it there, after that one's last test"
    last = tests[-1]
    if last.verdict.slope:
        return "a slope frees only part of the depth in each round"
    way = next(iter(last.verdict.constraints))
    touch = "a light touch" if last.verdict.kind == "light" else "a hit"
    if (way in ("top", "bottom")) != (last.phase == "vertical"):
        return (
            f"the {last.phase} pass found {touch} whose way out is {WAY_OUT[way]}, but moves "
            "only along its own axis, and no pass comes after it"
        )
    return f"the {last.phase} pass had only two rounds to fit its constraints"


def _leaves_no_room(end: Box, side: Side, depth: float, other: Obstacle, tick: TickState) -> bool:
    freed = end.moved(OUTWARD[side] * -depth)
    if other.owner.kind == "object":
        other = Obstacle(tick.destinations[other.owner.index], other.owner)
    return depth_inside(freed, other) > TOUCHING_PX


def _who_wins(tick: TickState, side: Side, depth: float) -> str:
    rules = tick.rules
    if rules.pressure:
        return f"and only a pressure over {number(rules.crush_pressure)} crushes"
    winner = "it is centred" if side in ("left", "right") else "the floor wins"
    if depth <= rules.crush_tolerance:
        return f"{winner}, and the crush tolerance of {number(rules.crush_tolerance)} allows it"
    return (
        f"{winner}, and the crush check misses it, as it does not find a constraint on both sides"
    )


def _why_through(tick: TickState, index: int, finding: Finding) -> str:
    assert finding.obstacle is not None
    tests, step = _tests_of(tick, index, finding.obstacle), pair(tick.movements[index])
    movement = tick.movement_of(finding.obstacle.owner)
    moving = f", with the solid's own {pair(movement)}," if any(movement) else ""
    if tests and all(test.verdict.kind == "one-way" for test in tests):
        return (
            f"it began more than {number(tick.rules.one_way_slack)} px past the face, or leaving it"
        )
    outcome = (
        "the shortest way out is not the way that it came" if tests else "it is beyond the solid"
    )
    return f"only the destination is tested, and after a step of {step}{moving} {outcome}"


def _why_stopped(tick: TickState, index: int, side: Side | None) -> Cause:
    own = "horizontal" if side in ("left", "right") else "vertical"
    stops = [
        meeting
        for meeting in tick.meetings[index]
        if side in meeting.verdict.constraints and meeting.phase in (own, "push-out")
    ]
    if side is None or not stops:
        return Cause("repair" if tick.rules.repair else "solids", "")
    way = sum(OUTWARD[side])
    phase, obstacle, verdict = min(stops, key=lambda m: m.verdict.constraints[side] * way)
    how = {
        "light": "a light touch nudged it out of",
        "slope": "it was pushed along the normal of",
        "slope-as-block": "its corner was off the slope, so it met the whole cell of",
    }.get(verdict.kind, "that was the shortest way out of")
    return Cause(phase, f"in the {phase} pass {how} {obstacle.name(tick.scene)}")
