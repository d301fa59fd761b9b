"""What one obstacle demands of a moving box, and the limits that such demands add up to."""

from typing import Literal

from msgspec import Struct

from visualizer.core.geometry import Box, Vec
from visualizer.normals.probing import Probe
from visualizer.scenes.rules import Rules
from visualizer.scenes.sides import OPPOSITE, OUTWARD, SIDES, TIE, Escapes, Side, edge, escapes
from visualizer.scenes.tiles import Slope, Tile, slope_of
from visualizer.scenes.world import Hit, Obstacle

Kind = Literal[
    "light",
    "hit",
    "slope",
    "slope-as-block",
    "above-slope",
    "deferred",
    "one-way",
    "aborted",
    "pixels",
    "steep",
]


class Verdict(Struct, frozen=True):
    """The result of testing a box against one obstacle."""

    kind: Kind
    limits: dict[Side, float] = {}
    """The furthest that edges of the box may go."""
    flags: tuple[Side, ...] = ()
    escapes: Escapes | None = None
    slope: Slope | None = None
    probe: Probe | None = None
    """What found the normal of a mask."""


class Limit(Struct, frozen=True):
    at: float
    obstacle: Obstacle
    is_light: bool


class Constraints:
    """The tightest limit on each side so far, and every side that was really hit."""

    def __init__(self) -> None:
        self.limits: dict[Side, Limit] = {}
        self.flags: set[Side] = set()
        self.normal: Vec | None = None

    def add(self, verdict: Verdict, obstacle: Obstacle) -> None:
        for side, at in verdict.limits.items():
            old = self.limits.get(side)
            tighter_by = (old.at - at) * sum(OUTWARD[side]) if old else 1
            # Of two equal limits, the real hit is the one worth showing.
            if tighter_by > 0 or (tighter_by == 0 and old and old.is_light and verdict.flags):
                self.limits[side] = Limit(at, obstacle, verdict.kind == "light")
        self.flags.update(verdict.flags)
        if verdict.kind == "slope" and verdict.slope:
            self.normal = verdict.slope.normal
        elif verdict.probe and {"top", "bottom"}.intersection(verdict.flags):
            self.normal = verdict.probe.normal

    def room(self, low: Side, high: Side) -> float:
        if low in self.limits and high in self.limits:
            return self.limits[high].at - self.limits[low].at
        return float("inf")

    def hit(self, among: tuple[Side, ...] = SIDES) -> Hit | None:
        sides = tuple(side for side in among if side in self.flags)
        return Hit(sides, normal=self.normal) if sides else None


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
        if rules.repair:
            return Verdict("deferred", slope=slope)
        # The engine does not check that the box overlaps the part, so this can pull it in.
        ways_out = escapes(box, slope.part)
        side = ways_out.shortest()
        limit = {side: edge(slope.part, OPPOSITE[side])}
        return Verdict("slope-as-block", limit, (side,), ways_out, slope)
    pushed = corner + slope.normal * (depth + rules.slope_push)
    across: Side = "right" if slope.is_right else "left"
    down: Side = "bottom" if slope.is_bottom else "top"
    flags = (across, down) if rules.slope_side_hits else (down,)
    return Verdict("slope", {across: pushed.x, down: pushed.y}, flags, slope=slope)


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


def depth_inside(box: Box, obstacle: Obstacle) -> float:
    """The shortest move that would free a box from a solid; not positive when it is free."""
    if obstacle.tile is None or obstacle.tile.slope is None:
        return min(escapes(box, obstacle.box))
    slope = slope_of(obstacle.tile, obstacle.box)
    behind_surface = slope.depth(slope.corner_of(box))
    if behind_surface <= 0:
        return behind_surface
    return min(behind_surface, *escapes(box, Box.enclosing(slope.region)))
