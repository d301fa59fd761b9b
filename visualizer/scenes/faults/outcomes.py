"""Faults that show only once every phase is done: inside, tunnel and jitter."""

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import number, pair
from visualizer.scenes.faults.causes import add_fault
from visualizer.scenes.model.clearance import can_get, depth_inside, forbidden_by
from visualizer.scenes.model.grid import Grid
from visualizer.scenes.model.tick_state import TickState
from visualizer.scenes.model.world import Obstacle

INSIDE_FROM_PX = 0.5

_VISIBLE_SHAKE_PX = 0.1
# A reversal adds two and a calm tick takes one, so shaking with a period of three counts too.
_JITTER_FROM = 7


def blame_outcomes(tick: TickState) -> None:
    grid = tick.obstacle_grid(tick.destinations)
    for index in tick.movers:
        start, box = tick.starts[index], tick.destinations[index]
        _blame_inside(tick, index, box, grid)
        moved = box.origin - start.origin
        if moved.length > min(box.size) / 2:
            _blame_tunnel(tick, index, start, box, grid)
        _blame_jitter(tick, index, moved)


def _blame_inside(tick: TickState, index: int, box: Box, grid: Grid) -> None:
    depths = [(depth_inside(box, solid), solid) for solid in tick.solids_in(box, grid, index)]
    depth, solid = max(depths, key=lambda found: found[0], default=(0, None))
    if solid and depth > INSIDE_FROM_PX and not tick.reports[index].crushed:
        cause = _why_inside(tick, index, solid, depth)
        words = f"ends the tick {number(depth)} px inside {solid.name(tick.scene)}: {cause}"
        phase = "pairs" if index in tick.before_pairs else "solids"
        add_fault(tick, index, "inside", phase, words, solid)


def _why_inside(tick: TickState, index: int, solid: Obstacle, depth: float) -> str:
    rules, report = tick.rules, tick.reports[index]
    if index in tick.before_pairs:
        return "a push from another body came after the solids, which are not checked again"
    if depth_inside(tick.starts[index], solid) >= depth:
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


def _blame_tunnel(tick: TickState, index: int, start: Box, box: Box, grid: Grid) -> None:
    regions = [forbidden_by(solid, ZERO) for solid in tick.solids_in(start.union(box), grid, index)]
    crossed = [r for r in regions if r.entry(start.centre, box.centre) is not None]
    is_between = not any(region.holds(end.centre) for region in crossed for end in (start, box))
    if crossed and is_between and not can_get(start.centre, box.centre, regions):
        solid, step = crossed[0].obstacle, pair(tick.movements[index])
        words = (
            f"passes through {solid.name(tick.scene)}: only the destination is tested, and after "
            f"a step of {step} it is beyond the solid, or nearer to its far side"
        )
        add_fault(tick, index, "tunnel", "solids", words, solid)


def _blame_jitter(tick: TickState, index: int, moved: Vec) -> None:
    state = tick.states[index]
    is_visible = moved.length > _VISIBLE_SHAKE_PX
    if not is_visible and not state.shaking:
        return
    # A body that turns round of its own accord is not being shaken.
    is_steady = state.wished.dot(tick.movements[index]) > 0
    has_reversed = (
        is_visible
        and is_steady
        and moved.dot(state.moved) < -0.5 * moved.length * state.moved.length
    )
    shaking = (
        min(state.shaking + 2, 2 * _JITTER_FROM) if has_reversed else max(state.shaking - 1, 0)
    )
    moved, wished = moved if is_visible else state.moved, tick.movements[index]
    tick.states[index] = replace(state, shaking=shaking, moved=moved, wished=wished)
    if shaking >= _JITTER_FROM:
        size = number(moved.length)
        words = (
            f"jitters by {size} px: it asks for {pair(tick.movements[index])} each tick, but the "
            "push from one tick puts it where the next pushes it back"
        )
        add_fault(tick, index, "jitter", "solids", words)
