"""What one rectangle, slope or painted terrain demands of a moving box."""

import math
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.platformer.pipeline.steps import Demand
from visualizer.platformer.scenes.ground import Terrain
from visualizer.platformer.scenes.rules import Rules
from visualizer.referee.solids import (
    OPPOSITE,
    OUTWARD,
    SIDES,
    TIE,
    Side,
    Slope,
    Tile,
    edge,
    escapes,
    slope_of,
)
from visualizer.terrain.normals.probing import Probe

_ACROSS: tuple[Side, Side] = ("left", "right")
_UPRIGHT: tuple[Side, Side] = ("top", "bottom")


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


class WayOut(NamedTuple):
    box: Box
    """The box that was tested."""
    side: Side
    distance: float
    pixel: Box
    """The one that the box would then touch."""
    probe: Probe

    def demand(self, is_taken: bool = True) -> Demand:
        at = edge(self.box, self.side) - self.distance * sum(OUTWARD[self.side])
        if is_taken:
            return Demand("pixels", {self.side: at}, (self.side,), probe=self.probe)
        return Demand("steep", probe=self.probe)


class PixelTest(NamedTuple):
    """What a painted terrain demands of a moving box.

    The pixels say how far the box must back off. The circle probe says whether it has met a slope,
    which lifts it, or a wall, which stops it.
    """

    terrain: Terrain
    start: Box
    box: Box
    wish: Vec
    rules: Rules

    def run(self, phase: str) -> tuple[WayOut, Demand] | None:
        if not self.terrain.overlaps(self.box):
            return None
        if self.rules.first_axis == "vertical" and phase == "vertical":
            return self._vertically()
        is_last_pass = phase in ("vertical", "horizontal") and phase != self.rules.first_axis
        own_sides = _ACROSS if phase == "horizontal" else _UPRIGHT
        way = self._way_out(self.box, own_sides if is_last_pass else SIDES)
        if phase in ("horizontal", "push-out") and not (way and way.distance <= self.wish.length):
            # In an inside corner no one side frees the box, so the wall is taken on its own.
            way = self._way_out(self.box._replace(top=self.start.top), _ACROSS) or way
        return way and (way, way.demand())

    def _vertically(self) -> tuple[WayOut, Demand] | None:
        terrain, (across, down) = self.terrain, map(abs, self.wish)
        slant = math.tan(math.radians(terrain.steepest))
        whole = self._way_out(self.box, _UPRIGHT)
        climb = down + max(self.rules.light_touch, across * slant + 1)
        if whole and whole.distance <= climb and terrain.is_gentle(whole.probe):
            return whole, whole.demand()
        # A wall is in the way, but there may be a floor or a ceiling as well.
        upright = self._way_out(self.box._replace(left=self.start.left), _UPRIGHT)
        if upright is None:
            return whole and (whole, whole.demand(is_taken=False))
        slide = across + down / slant + 1
        can_slide = any(terrain.escape(self.box, side, slide) <= slide for side in _ACROSS)
        return upright, upright.demand(terrain.is_gentle(upright.probe) or not can_slide)

    def _way_out(self, box: Box, sides: tuple[Side, ...]) -> WayOut | None:
        """Back the way that it came if that is enough, or else the shortest."""
        terrain, reach = self.terrain, max(box.size) + self.wish.length
        distances = {side: terrain.escape(box, side, reach) for side in sides}
        came = [s for s in sides if distances[s] <= self.wish.dot(OUTWARD[s]) + 1e-6]
        side = min(came or sides, key=distances.__getitem__)
        if not 0 < (distance := distances[side]) < math.inf:
            return None
        nearly_out = box.moved(OUTWARD[side] * -max(0, distance - 0.001))
        pixel = terrain.deepest_pixel(nearly_out, side)
        return pixel and WayOut(box, side, distance, pixel, terrain.probe_face(pixel, side))
