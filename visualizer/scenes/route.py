"""A closed tour of points at a steady speed, for platforms and moving tilemaps."""

import itertools
from dataclasses import dataclass

from visualizer.core.geometry import ZERO, Vec


@dataclass(frozen=True)
class Route:
    points: tuple[Vec, ...]
    """Visited in order from wherever the traveller starts, and then back to that start."""
    speed: float = 1.0

    def displacement(self, start: Vec, tick: int) -> Vec:
        legs = list(itertools.pairwise((start, *self.points, start)))
        lap = sum((end - begin).length for begin, end in legs)
        remaining = self.speed * tick % lap if lap else 0
        for begin, end in legs:
            length = (end - begin).length
            if remaining < length:
                return begin.towards(end, remaining / length) - start
            remaining -= length
        return ZERO
