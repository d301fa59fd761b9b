"""A walker that follows the outline, handing each normal to the next probe."""

import itertools
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from visualizer.core import limits
from visualizer.core.geometry import ZERO, Vec
from visualizer.masks.mask import Mask
from visualizer.masks.outline import nearest_outline_point
from visualizer.masks.tracing import Edge, edge_at, trace
from visualizer.motion import steering
from visualizer.motion.walk_tick import AT_THE_FRAME, WalkTick
from visualizer.normals.probing import SearchSettings, probe_from

# Averaged over this many edges, a staircase is as long as the slope that it stands for.
_SMOOTHING = 4


def follow(
    mask: Mask, start: Vec, speed: float, settings: SearchSettings, steers: bool = False
) -> Iterator[WalkTick]:
    """Tick after tick, until the surface is lost. A positive speed goes right on a floor."""
    nearest = nearest_outline_point(mask, start)
    if nearest is None:
        return iter([WalkTick(1, start, None, "The mask has no outline to walk on.")])
    return (steering.steer if steers else _on_rails)(mask, nearest, speed, settings)


def _on_rails(
    mask: Mask, nearest: Vec, speed: float, settings: SearchSettings
) -> Iterator[WalkTick]:
    path = _Path(mask, edge_at(mask, nearest), clockwise=speed >= 0)
    previous = probe_from(mask, path.at, settings, None).normal_deg
    for tick in itertools.count(1):
        if not path.advance(abs(speed)):
            yield WalkTick(tick, path.at, None, AT_THE_FRAME)
            return
        probe = probe_from(mask, path.at, settings, previous)
        if probe.normal is None:
            yield WalkTick(
                tick, path.at, probe, f"The walker lost the surface. {probe.explanation}"
            )
            return
        yield WalkTick(tick, path.at, probe, laps=path.laps)
        # An answer that points into the ground would only breed more like it.
        previous = probe.normal_deg if probe.normal.dot(path.outwards) > -0.5 else None


class _Path:
    """A position that moves along the smoothed outline."""

    def __init__(self, mask: Mask, first: Edge, clockwise: bool) -> None:
        self._first = first
        behind = list(itertools.islice(trace(mask, first, not clockwise), _SMOOTHING // 2 + 1))[-1]
        self._edges = trace(mask, behind, clockwise)
        self._window = deque(itertools.islice(self._edges, _SMOOTHING), maxlen=_SMOOTHING)
        self.at = self._goal
        self.laps = 0

    @property
    def _goal(self) -> Vec:
        return sum((edge.middle for edge in self._window), ZERO) * (1 / len(self._window))

    @property
    def outwards(self) -> Vec:
        return sum((Vec(edge.out_x, edge.out_y) for edge in self._window), ZERO).unit()

    def advance(self, distance: float) -> bool:
        """False when the outline ends first."""
        # Round a single pixel the smoothed path has no length, so the edges are counted too.
        for _ in range(int(8 * distance) + 8):
            goal = self._goal
            if (gap := (goal - self.at).length) >= distance:
                self.at = self.at.towards(goal, distance / gap) if gap else goal
                break
            self.at, distance = goal, distance - gap
            if (edge := next(self._edges, None)) is None:
                return False
            self._window.append(edge)
            self.laps += self._window[len(self._window) // 2] == self._first
        return True


def walk(
    mask: Mask,
    start: Sequence[float],
    *,
    speed: float,
    ticks: int,
    steer: bool = False,
    **probe_options: Any,
) -> Iterator[WalkTick]:
    """Follow the outline from its nearest point. The options are those of the command line."""
    limits.TICKS.check("ticks", ticks)
    limits.WALK_SPEED.check("speed", speed)
    ticking = follow(
        mask, limits.vector("the start", start), speed, SearchSettings(**probe_options), steer
    )
    return itertools.islice(ticking, ticks)
