"""What one rectangle or slope demands of a moving box."""

from visualizer.core.geometry import Box, Vec
from visualizer.scenes.model.constraints import Demand
from visualizer.scenes.model.rules import Rules
from visualizer.solids.shapes import Slope, Tile, slope_of
from visualizer.solids.sides import OPPOSITE, OUTWARD, SIDES, TIE, Side, edge, escapes


def against_rectangle(box: Box, movement: Vec, solid: Box, rules: Rules) -> Demand:
    """`movement` only hints at which way a light touch should nudge the box."""
    ways_out = escapes(box, solid)
    across: tuple[Side, Side] = ("bottom", "top")
    if abs(movement.y) > abs(movement.x):
        across = ("right", "left")
    for side in across:
        if ways_out.of(side) < rules.light_touch - TIE:
            return Demand("light", {side: edge(solid, OPPOSITE[side])}, (), ways_out)
    side = ways_out.shortest()
    return Demand("hit", {side: edge(solid, OPPOSITE[side])}, (side,), ways_out)


def against_slope(box: Box, slope: Slope, rules: Rules) -> Demand:
    corner = slope.corner_of(box)
    depth = slope.depth(corner)
    if depth < 0:
        return Demand("above-slope", slope=slope)
    if not slope.part.grown(rules.slope_margin).contains(corner):
        # The engine does not check that the box overlaps the part, so this can pull it in.
        ways_out = escapes(box, slope.part)
        side = ways_out.shortest()
        constraint = {side: edge(slope.part, OPPOSITE[side])}
        return Demand("slope-as-block", constraint, (side,), ways_out, slope)
    pushed = corner + slope.normal * (depth + rules.slope_push)
    across: Side = "right" if slope.is_right else "left"
    down: Side = "bottom" if slope.is_bottom else "top"
    flags = (across, down) if rules.slope_side_hits else (down,)
    return Demand("slope", {across: pushed.x, down: pushed.y}, flags, slope=slope)


def one_way_blocks(tile: Tile, cell: Box, box: Box, movement: Vec, rules: Rules) -> bool:
    """Whether a box comes at a one-way tile from its blocking side."""
    if tile.slope:
        slope = slope_of(tile, cell)
        is_near = slope.depth(slope.corner_of(box)) <= rules.one_way_slack
        return is_near and movement.dot(slope.normal) <= TIE
    face: Side = next(side for side in SIDES if side == tile.one_way)
    retreat = movement.dot(OUTWARD[face])
    if rules.one_way_forgiving:
        approaches = retreat <= rules.epsilon
    else:
        approaches = retreat < 0 or (retreat == 0 and face in ("top", "left"))
    return approaches and escapes(box, cell).of(OPPOSITE[face]) <= rules.one_way_slack + TIE
