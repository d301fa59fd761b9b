"""A walker that knows only its normals, as one in a game does. A bad normal can lose it."""

import itertools
import math
from collections import deque
from collections.abc import Iterator

from visualizer.audit.comparing import reference_for
from visualizer.core.geometry import Box, Vec, turn_between
from visualizer.core.text import number
from visualizer.masks.mask import Mask
from visualizer.motion.walk_tick import AT_THE_FRAME, WalkTick
from visualizer.normals.methods import CUSTOM
from visualizer.normals.probing import Probe, SearchSettings, probe_from, run_probe

_LOST = "The walker lost the surface."
_SPARE_PX = 2
"""It feels for the ground this much further than it steps."""
_HALVINGS = 3
_STUCK_TICKS = 24
_WRONG_FROM_DEG = 20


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
            yield WalkTick(
                tick, stepped, None, f"{_LOST} {why} {_blame(mask, probe)}", laps, lookups
            )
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
