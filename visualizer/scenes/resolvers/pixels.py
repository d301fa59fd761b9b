"""What a painted terrain demands of a moving box.

The pixels say how far the box must back off. The circle probe says whether it has met a slope,
which lifts it, or a wall, which stops it.
"""

import math
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.normals.probing import Probe
from visualizer.scenes.model.constraints import Demand
from visualizer.scenes.model.rules import Rules
from visualizer.scenes.model.terrain import Terrain
from visualizer.solids.sides import OUTWARD, SIDES, Side, edge

_ACROSS: tuple[Side, Side] = ("left", "right")
_UPRIGHT: tuple[Side, Side] = ("top", "bottom")


class WayOut(NamedTuple):
    box: Box
    """The box that was tested."""
    side: Side
    distance: float
    pixel: Box
    """The one that the box would then touch."""
    probe: Probe

    def verdict(self, is_taken: bool = True) -> Demand:
        at = edge(self.box, self.side) - self.distance * sum(OUTWARD[self.side])
        if is_taken:
            return Demand("pixels", {self.side: at}, (self.side,), probe=self.probe)
        return Demand("steep", probe=self.probe)


class PixelTest(NamedTuple):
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
        return way and (way, way.verdict())

    def _vertically(self) -> tuple[WayOut, Demand] | None:
        terrain, (across, down) = self.terrain, map(abs, self.wish)
        slant = math.tan(math.radians(terrain.steepest))
        whole = self._way_out(self.box, _UPRIGHT)
        climb = down + max(self.rules.light_touch, across * slant + 1)
        if whole and whole.distance <= climb and terrain.is_gentle(whole.probe):
            return whole, whole.verdict()
        # A wall is in the way, but there may be a floor or a ceiling as well.
        upright = self._way_out(self.box._replace(left=self.start.left), _UPRIGHT)
        if upright is None:
            return whole and (whole, whole.verdict(is_taken=False))
        slide = across + down / slant + 1
        can_slide = any(terrain.escape(self.box, side, slide) <= slide for side in _ACROSS)
        return upright, upright.verdict(terrain.is_gentle(upright.probe) or not can_slide)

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
