"""A walker that follows the outline, handing each normal to the next probe."""

import itertools
import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from visualizer.core import limits
from visualizer.core.geometry import ZERO, Box, Vec, turn_between
from visualizer.core.text import number, pair, tidy
from visualizer.terrain.audit.comparing import reference_for
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.outline import Edge, edge_at, nearest_outline_point, trace
from visualizer.terrain.normals.methods import CUSTOM
from visualizer.terrain.normals.probing import Probe, SearchSettings, probe_from, run_probe

_LOST = "The walker lost the surface."
_SPARE_PX = 2
"""It feels for the ground this much further than it steps."""
_HALVINGS = 3
_STUCK_TICKS = 24
_WRONG_FROM_DEG = 20
# Averaged over this many edges, a staircase is as long as the slope that it stands for.
_SMOOTHING = 4


@dataclass(frozen=True)
class WalkTick:
    """A walker after one tick."""

    tick: int
    at: Vec
    probe: Probe | None = field(repr=False)
    stopped: str | None = None
    """Why this is the last tick."""
    laps: int = 0
    lookups: tuple[tuple[Vec, bool], ...] = field(default=(), repr=False)
    """Where a steering walker felt for the ground, and whether each place was solid."""

    @property
    def normal_deg(self) -> float | None:
        return self.probe.normal_deg if self.probe else None

    @property
    def status(self) -> str:
        return self.probe.status if self.probe else "no-surface"

    @property
    def explanation(self) -> str:
        return self.stopped or (self.probe.explanation if self.probe else "")

    def to_dict(self) -> dict[str, Any]:
        """What `walk --json` prints."""
        return {
            "tick": self.tick,
            "x": tidy(self.at.x),
            "y": tidy(self.at.y),
            "normal_deg": self.probe.to_dict()["normal_deg"] if self.probe else None,
            "status": self.status,
            "tests": self.probe.tests if self.probe else 0,
            "stopped": self.stopped is not None,
            "explanation": self.explanation,
        }

    def __str__(self) -> str:
        if self.stopped or self.normal_deg is None or self.probe is None:
            return f"tick {self.tick}: {pair(self.at)}, stopped. {self.explanation}"
        facts = f"normal {number(self.normal_deg, 1)} deg, {self.probe.tests} tests, {self.status}"
        return f"tick {self.tick}: {pair(self.at)}, {facts}"


AT_THE_FRAME = "The outline ends here, at the edge of the image."


def steer(mask: Mask, start: Vec, speed: float, settings: SearchSettings) -> Iterator[WalkTick]:
    """`start` is on the outline."""
    probe, reach = probe_from(mask, start, settings, None), math.ceil(abs(speed)) + _SPARE_PX
    trail, turned, laps = deque([start], maxlen=_STUCK_TICKS), 0.0, 0
    for tick in itertools.count(1):
        if (normal := probe.normal) is None:
            yield WalkTick(tick, probe.point, probe, f"{_LOST} {probe.explanation}")
            return
        stepped = probe.point - normal.perpendicular() * speed
        if not mask.bounds.contains(stepped):
            yield WalkTick(tick, probe.point, None, AT_THE_FRAME)
            return
        at, lookups = _put_back(mask, stepped, normal, reach)
        if at is None:
            sought = "air" if lookups[0][1] else "ground"
            why = f"After its step, it felt {reach} px along its normal and found no {sought}."
            stopped = f"{_LOST} {why} {_blame(mask, probe)}"
            yield WalkTick(tick, stepped, None, stopped, laps, lookups)
            return
        before, probe = normal, run_probe(mask, at, settings, probe.normal_deg)
        if probe.normal is None:
            yield WalkTick(tick, at, probe, f"{_LOST} {probe.explanation}", laps, lookups)
            return
        turned += turn_between(before.degrees, probe.normal.degrees)
        if abs(turned) > 360 * laps + 270 and (at - start).length <= abs(speed) + 1:
            laps += 1
        trail.append(at)
        if _is_stuck(trail, abs(speed)) and not laps:
            why = f"The walker is stuck: each step is undone by the next. {_blame(mask, probe)}"
            yield WalkTick(tick, at, None, why, laps, lookups)
            return
        yield WalkTick(tick, at, probe, None, laps, lookups)


def _put_back(
    mask: Mask, start: Vec, normal: Vec, reach: int
) -> tuple[Vec | None, tuple[tuple[Vec, bool], ...]]:
    """Out of solid or down from the air, a pixel at a time, to just on the free side."""
    lookups: list[tuple[Vec, bool]] = []

    def is_solid(at: Vec) -> bool:
        lookups.append((at, mask.is_solid(*at.pixel)))
        return lookups[-1][1]

    began_solid = is_solid(start)
    way = normal if began_solid else -normal
    for distance in range(1, reach + 1):
        near, far = start + way * (distance - 1), start + way * distance
        if is_solid(far) != began_solid:
            for _ in range(_HALVINGS):
                middle = near.towards(far, 0.5)
                near, far = (middle, far) if is_solid(middle) == began_solid else (near, middle)
            return far if began_solid else near, tuple(lookups)
    return None, tuple(lookups)


def _is_stuck(trail: deque[Vec], speed: float) -> bool:
    return len(trail) == trail.maxlen and max(Box.enclosing(trail).size) < 2 * speed


def _blame(mask: Mask, probe: Probe) -> str:
    if probe.status == "doubtful":
        return f"Its last normal was doubtful. {probe.explanation}"
    reference_deg = reference_for(mask, probe)
    if reference_deg is not None and probe.normal_deg is not None:
        off = abs(turn_between(reference_deg, probe.normal_deg))
        if off > _WRONG_FROM_DEG:
            cure = "." if probe.settings.method == CUSTOM else ": a smaller radius follows corners."
            return f"Its last normal was {number(off, 0)}° from the reference{cure}"
    return "Its normal agreed with the reference, so the surface turns sharply: try a lower speed."


def follow(
    mask: Mask, start: Vec, speed: float, settings: SearchSettings, steers: bool = False
) -> Iterator[WalkTick]:
    """Tick after tick, until the surface is lost. A positive speed goes right on a floor."""
    nearest = nearest_outline_point(mask, start)
    if nearest is None:
        return iter([WalkTick(1, start, None, "The mask has no outline to walk on.")])
    return (steer if steers else _on_rails)(mask, nearest, speed, settings)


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
            yield WalkTick(tick, path.at, probe, f"{_LOST} {probe.explanation}")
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
    at, settings = limits.vector("the start", start), SearchSettings(**probe_options)
    return itertools.islice(follow(mask, at, speed, settings, steer), ticks)
