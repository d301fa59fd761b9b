"""What one rectangle or slope demands of a moving box."""

from visualizer.core.geometry import Box, Vec
from visualizer.scenes.model.constraints import Verdict
from visualizer.scenes.model.rules import Rules
from visualizer.scenes.model.sides import OPPOSITE, TIE, Side, edge, escapes
from visualizer.scenes.model.tiles import Slope


def against_rectangle(box: Box, movement: Vec, obstacle: Box, rules: Rules) -> Verdict:
    """`movement` only hints at which way a light touch should nudge the box."""
    ways_out = escapes(box, obstacle)
    across: tuple[Side, Side] = ("bottom", "top")
    if abs(movement.y) > abs(movement.x):
        across = ("right", "left")
    for side in across:
        if ways_out.of(side) < rules.light_touch - TIE:
            return Verdict("light", {side: edge(obstacle, OPPOSITE[side])}, (), ways_out)
    side = ways_out.shortest()
    return Verdict("hit", {side: edge(obstacle, OPPOSITE[side])}, (side,), ways_out)


def against_slope(box: Box, slope: Slope, rules: Rules) -> Verdict:
    corner = slope.corner_of(box)
    depth = slope.depth(corner)
    if depth < 0:
        return Verdict("above-slope", slope=slope)
    if not slope.part.grown(rules.slope_margin).contains(corner):
        # The engine does not check that the box overlaps the part, so this can pull it in.
        ways_out = escapes(box, slope.part)
        side = ways_out.shortest()
        constraint = {side: edge(slope.part, OPPOSITE[side])}
        return Verdict("slope-as-block", constraint, (side,), ways_out, slope)
    pushed = corner + slope.normal * (depth + rules.slope_push)
    across: Side = "right" if slope.is_right else "left"
    down: Side = "bottom" if slope.is_bottom else "top"
    flags = (across, down) if rules.slope_side_hits else (down,)
    return Verdict("slope", {across: pushed.x, down: pushed.y}, flags, slope=slope)
