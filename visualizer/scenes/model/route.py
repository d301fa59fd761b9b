"""A tour of points, for platforms and moving tilemaps."""

import itertools
from dataclasses import dataclass

from visualizer.core.geometry import ZERO, Vec


@dataclass(frozen=True)
class Route:
    points: tuple[Vec, ...]
    """Visited in order from wherever the traveller starts, and then back to that start."""
    speed: float = 1.0
    leg_ticks: tuple[float, ...] = ()
    """How long each leg takes, in place of a steady speed."""
    once: bool = False
    """Whether it stops at the last point."""

    def displacement(self, start: Vec, tick: int) -> Vec:
        stops = (start, *self.points) if self.once else (start, *self.points, start)
        legs = list(itertools.pairwise(stops))
        spans = self.leg_ticks or [(end - begin).length for begin, end in legs]
        remaining = tick if self.leg_ticks else self.speed * tick
        if not self.once:
            remaining = remaining % lap if (lap := sum(spans)) else 0
        for (begin, end), span in zip(legs, spans, strict=True):
            if remaining < span:
                return begin.towards(end, remaining / span) - start
            remaining -= span
        return stops[-1] - start if self.once else ZERO
