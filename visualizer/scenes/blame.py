"""Noticing what a player would call a bug, and saying in plain words what caused it."""

from collections.abc import Sequence

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import number, pair
from visualizer.scenes.clearance import can_get, forbidden_by
from visualizer.scenes.constraints import depth_inside
from visualizer.scenes.frame import Frame
from visualizer.scenes.grid import Grid
from visualizer.scenes.scene import Scene
from visualizer.scenes.sides import OPPOSITE, OUTWARD, Side
from visualizer.scenes.steps import Limits, Phase
from visualizer.scenes.world import Fault, Obstacle

FAULT_KINDS = {
    "crush": "A body is crushed",
    "snag": "A body is stopped by a face that no one can see",
    "tunnel": "A body passes through a solid",
    "inside": "A body ends a tick inside a solid",
    "jitter": "A body shakes to and fro",
    "floating": "A body stands on nothing",
}
INSIDE_FROM_PX = 0.5
_SUPPORT_PX = 1.5
_VISIBLE_SHAKE_PX = 0.1
# A reversal adds two and a calm tick takes one, so shaking with a period of three counts too.
_JITTER_FROM = 7


def describe_gap(limits: Limits, low: Side, size: float, scene: Scene) -> str:
    near, far = limits[low], limits[OPPOSITE[low]]
    between = f"between {near.obstacle.name(scene)} and {far.obstacle.name(scene)}"
    return (
        f"{number(far.at - near.at)} px {between}, for a body {number(size)} "
        f"{'wide' if low == 'left' else 'high'}; the tolerance is "
        f"{number(scene.rules.crush_tolerance)}"
    )


def _blame(
    frame: Frame, index: int, kind: str, phase: str, words: str, obstacle: Obstacle | None = None
) -> None:
    faults = frame.reports[index].faults
    if all(fault.kind != kind for fault in faults):
        faults.append(Fault(kind, phase, f"{frame.scene.bodies[index].name} {words}.", obstacle))


def blame_crush(frame: Frame, index: int, phase: Phase, limits: Limits, low: Side) -> None:
    size = frame.starts[index].width if low == "left" else frame.starts[index].height
    where = "the crush check" if phase == "crush" else f"the {phase} pass"
    _blame(
        frame,
        index,
        "crush",
        phase,
        f"is crushed in {where}: {describe_gap(limits, low, size, frame.scene)}",
    )


def blame_no_room(frame: Frame, index: int, solids: Sequence[Obstacle], reach: float) -> None:
    names = " and ".join(solid.name(frame.scene) for solid in solids[:3])
    _blame(
        frame,
        index,
        "crush",
        "repair",
        f"is crushed by {names}: there is no clear place within {number(reach)} px",
    )


def blame_phantom_hit(
    frame: Frame, index: int, box: Box, phase: Phase, side: Side, obstacle: Obstacle, grid: Grid
) -> None:
    """A hit is a phantom when nothing is next to that side once the box has been resolved."""
    outward, start = OUTWARD[side], frame.starts[index]
    if outward.y and frame.rules.first_pass_one_axis:
        box = box.union(box._replace(left=start.left))
    feeler = box.moved(outward * (_SUPPORT_PX + frame.movement_of(obstacle.owner).length))
    if depth_inside(feeler, obstacle) > 0:
        return
    cells = (cell for cell in frame.cells_in(feeler) if cell.tile and cell.tile.solid)
    if any(
        depth_inside(feeler, solid) > 0 for solid in (*cells, *frame.solids_in(feeler, grid, index))
    ):
        return
    name, face = obstacle.name(frame.scene), OPPOSITE[side]
    if side == "bottom" and obstacle.tile and obstacle.tile.slope:
        words = (
            f"stands on nothing: in the {phase} pass {name} stopped it at y = "
            f"{number(box.bottom)}, where that slope has no surface"
        )
        _blame(frame, index, "floating", phase, words, obstacle)
    else:
        lost = number(abs((start.origin + frame.movements[index] - box.origin).dot(outward)))
        words = (
            f"snags on the {face} face of {name}, which is not in its way: in the {phase} pass "
            f"that was the shortest way out, and it lost {lost} px of its step"
        )
        _blame(frame, index, "snag", phase, words, obstacle)


def blame_outcomes(frame: Frame) -> None:
    """What can be seen only once every phase is done."""
    grid = frame.obstacle_grid(frame.destinations)
    for index in frame.movers:
        start, box = frame.starts[index], frame.destinations[index]
        _blame_inside(frame, index, box, grid)
        moved = box.origin - start.origin
        if moved.length > min(box.size) / 2:
            _blame_tunnel(frame, index, start, box, grid)
        _blame_jitter(frame, index, moved)


def _blame_inside(frame: Frame, index: int, box: Box, grid: Grid) -> None:
    depths = [(depth_inside(box, solid), solid) for solid in frame.solids_in(box, grid, index)]
    depth, solid = max(depths, key=lambda found: found[0], default=(0, None))
    if solid and depth > INSIDE_FROM_PX and not frame.reports[index].crushed:
        cause = _why_inside(frame, index, solid, depth)
        words = f"ends the tick {number(depth)} px inside {solid.name(frame.scene)}: {cause}"
        _blame(
            frame,
            index,
            "inside",
            "pairs" if index in frame.before_pairs else "solids",
            words,
            solid,
        )


def _why_inside(frame: Frame, index: int, solid: Obstacle, depth: float) -> str:
    rules, report = frame.rules, frame.reports[index]
    if index in frame.before_pairs:
        return "a push from another body came after the solids, which are not checked again"
    if depth_inside(frame.starts[index], solid) >= depth:
        return "it began the tick there, and no pass freed it"
    if rules.resolver != "limits":
        return "each solid pushes it out in turn, and a later push undid an earlier one"
    if report.was_hit("top") and report.was_hit("bottom") and not rules.pressure:
        return (
            "a floor and a ceiling leave too little room, the floor wins, and the crush check "
            "did not see a gap small enough to crush"
        )
    if solid.tile and solid.tile.slope:
        return "a slope frees only part of the depth in each round"
    if depth <= max(rules.light_touch, rules.crush_tolerance):
        return "the limits let it in, as a light touch or within the crush tolerance"
    return "the push out of another solid put it there, and no later pass moved it out"


def _blame_tunnel(frame: Frame, index: int, start: Box, box: Box, grid: Grid) -> None:
    regions = [
        forbidden_by(solid, ZERO) for solid in frame.solids_in(start.union(box), grid, index)
    ]
    crossed = [r for r in regions if r.entry(start.centre, box.centre) is not None]
    is_between = not any(region.holds(end.centre) for region in crossed for end in (start, box))
    if crossed and is_between and not can_get(start.centre, box.centre, regions):
        solid, step = crossed[0].obstacle, pair(frame.movements[index])
        words = (
            f"passes through {solid.name(frame.scene)}: only the destination is tested, and after "
            f"a step of {step} it is beyond the solid, or nearer to its far side"
        )
        _blame(frame, index, "tunnel", "solids", words, solid)


def _blame_jitter(frame: Frame, index: int, moved: Vec) -> None:
    state = frame.states[index]
    is_visible = moved.length > _VISIBLE_SHAKE_PX
    if not is_visible and not state.shaking:
        return
    # A body that turns round of its own accord is not being shaken.
    is_steady = state.wished.dot(frame.movements[index]) > 0
    has_reversed = (
        is_visible
        and is_steady
        and moved.dot(state.moved) < -0.5 * moved.length * state.moved.length
    )
    shaking = (
        min(state.shaking + 2, 2 * _JITTER_FROM) if has_reversed else max(state.shaking - 1, 0)
    )
    frame.states[index] = replace(
        state,
        shaking=shaking,
        moved=moved if is_visible else state.moved,
        wished=frame.movements[index],
    )
    if shaking >= _JITTER_FROM:
        size = number(frame.states[index].moved.length)
        words = (
            f"jitters by {size} px: it asks for {pair(frame.movements[index])} each tick, but the "
            "push from one tick puts it where the next pushes it back"
        )
        _blame(frame, index, "jitter", "solids", words)
