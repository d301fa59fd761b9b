"""A tour of points, for platforms and moving tilemaps."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from visualizer.core.geometry import ZERO, Vec


@dataclass(frozen=True)
class Tour:
    points: tuple[Vec, ...]
    """Visited in order from wherever the traveller starts, and then back to that start."""
    speed: float = 1.0
    leg_ticks: tuple[float, ...] = ()
    """How long each leg takes, in place of a steady speed."""
    once: bool = False
    """Whether it stops at the last point."""

    def from_tick(self, start: Vec, tick: int) -> "Tour":
        """The rest of the same tour, for a traveller that starts where this one then is."""
        stops, spans, remaining = self._progress(start, tick)
        if not spans:
            return self
        leg = 0
        while leg < len(spans) - 1 and remaining >= spans[leg]:
            leg, remaining = leg + 1, remaining - spans[leg]
        points, ticks = stops[leg + 1 :], [max(spans[leg] - remaining, 0), *spans[leg + 1 :]]
        if not self.once:
            points, ticks = points + stops[1 : leg + 1], [*ticks, *spans[:leg], remaining]
        return replace(self, points=points, leg_ticks=tuple(ticks) if self.leg_ticks else ())

    def _progress(self, start: Vec, tick: int) -> tuple[tuple[Vec, ...], Sequence[float], float]:
        """Its stops, the span of each leg, and how much of the lap lies behind."""
        stops = (start, *self.points) if self.once else (start, *self.points, start)
        spans = self.leg_ticks or [(end - begin).length for begin, end in itertools.pairwise(stops)]
        done = tick if self.leg_ticks else self.speed * tick
        if not self.once:
            done = done % lap if (lap := sum(spans)) else 0
        return stops, spans, done

    def displacement(self, start: Vec, tick: int) -> Vec:
        stops, spans, remaining = self._progress(start, tick)
        for (begin, end), span in zip(itertools.pairwise(stops), spans, strict=True):
            if remaining < span:
                return begin.towards(end, remaining / span) - start
            remaining -= span
        return stops[-1] - start if self.once else ZERO
