"""The estimators over many points at once. They give the same answers as single probes."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec
from visualizer.core.progress import Progress, unwatched
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.picture import Bits, Floats
from visualizer.terrain.normals import detectors
from visualizer.terrain.normals.methods import METHODS
from visualizer.terrain.normals.probing import SearchSettings

# Small enough that a chunk's arrays stay in the processor's cache.
_CHUNK = 16_384
_CHUNK_ONE_BY_ONE = 64
_MOST_BREAKS = 8

Points = NDArray[np.complex128]
"""x + iy, so that turning a detector is one multiplication."""


class Estimates(NamedTuple):
    normal_deg: Floats
    """NaN where there is no answer."""
    tests: NDArray[np.int32]
    crossed: Bits


def estimate_all(
    mask: Mask,
    points: Points,
    previous_deg: Floats,
    settings: SearchSettings,
    progress: Progress = unwatched,
) -> Estimates:
    batched = _BATCHED.get(settings.method)
    size = _CHUNK if batched else _CHUNK_ONE_BY_ONE
    parts = []
    for start in range(0, max(len(points), 1), size):
        progress(start / max(len(points), 1))
        chunk = slice(start, start + size)
        parts.append((batched or _one_by_one)(mask, points[chunk], previous_deg[chunk], settings))
    return Estimates(*map(np.concatenate, zip(*parts, strict=True)))


def _circle(
    offsets: Callable[[float], Iterable[float]],
    halves: bool,
    mask: Mask,
    points: Points,
    previous_deg: Floats,
    settings: SearchSettings,
) -> Estimates:
    """All the left detectors, then all the right ones, in one array."""
    count = len(points)
    centres = np.tile(points + complex(detectors.NUDGE, detectors.NUDGE), 2)
    start_deg = np.concatenate([previous_deg - 90, previous_deg + 90])
    arms = _arms(previous_deg - 90, settings.radius)
    arms = np.concatenate([arms, -arms])
    began_solid = mask.solid_at(centres + arms)
    turning = np.where(began_solid == (np.arange(2 * count) < count), 1.0, -1.0)

    near, far, tests = _bracket(mask, centres, arms, turning, began_solid, offsets(settings.step))
    while halves and (wide := np.flatnonzero(far - near > settings.tolerance)).size:
        middle = (near[wide] + far[wide]) / 2
        tried = centres[wide] + _arms(start_deg[wide] + turning[wide] * middle, settings.radius)
        is_across = mask.solid_at(tried) != began_solid[wide]
        near[wide] = np.where(is_across, near[wide], middle)
        far[wide] = np.where(is_across, middle, far[wide])
        tests[wide] += 1

    stops = start_deg + turning * np.where(began_solid, far, near)
    left, right = stops[:count], stops[count:]
    span = right - left
    crossed = (span <= 0) | (span >= 360)
    normal_deg = _wrapped((left + right) / 2 + 180 * crossed)
    normal_deg[np.minimum(np.abs(span), np.abs(span - 360)) < detectors.ROUNDING] = np.nan
    return Estimates(normal_deg, tests[:count] + tests[count:], crossed)


def _bracket(
    mask: Mask,
    centres: Points,
    arms: Points,
    turning: Floats,
    began_solid: Bits,
    offsets: Iterable[float],
) -> tuple[Floats, Floats, NDArray[np.int32]]:
    """Turns every detector together, dropping each as it crosses the surface."""
    tried = [0.0, *offsets]
    turns = np.full(len(arms), len(tried), np.int32)
    active, turned_by, rotation = np.arange(len(arms)), math.nan, arms
    for turn, (before, offset) in enumerate(pairwise(tried), 1):
        if not abs(offset - before - turned_by) < 1e-12:
            turned_by = offset - before
            radians = math.radians(turned_by)
            rotation = turning.take(active) * (-1j * math.sin(radians)) + math.cos(radians)
        arms = arms * rotation
        is_across = mask.solid_at(centres + arms) != began_solid
        if is_across.any():
            turns[active.compress(is_across)] = turn
            kept = np.flatnonzero(~is_across)
            if not kept.size:
                break
            active, centres, arms = active.take(kept), centres.take(kept), arms.take(kept)
            rotation, began_solid = rotation.take(kept), began_solid.take(kept)
    near, far = np.array([0, *tried[:-1], np.nan]), np.array([*tried, np.nan])
    return near.take(turns), far.take(turns), np.minimum(turns + 1, len(tried))


def _arms(degrees: Floats, radius: float) -> Points:
    radians = np.radians(degrees)
    arms = np.empty(len(degrees), np.complex128)
    arms.real, arms.imag = radius * np.cos(radians), -radius * np.sin(radians)
    return arms


def _wrapped(degrees: Floats) -> Floats:
    wrapped: Floats = degrees - 360 * np.floor(degrees / 360)
    return wrapped


def _sum(mask: Mask, points: Points, weights: dict[complex, complex]) -> Estimates:
    centres = np.floor(points.real) + 0.5 + 1j * (np.floor(points.imag) + 0.5)
    total = np.zeros(len(points), np.complex128)
    for offset, weight in weights.items():
        total -= mask.solid_at(centres + offset) * weight
    normal_deg = np.where(total == 0, np.nan, _wrapped(-np.angle(total, deg=True)))
    tests = np.full(len(points), len(weights), np.int32)
    return Estimates(normal_deg, tests, np.zeros(len(points), np.bool_))


def _disc(mask: Mask, points: Points, previous_deg: Floats, settings: SearchSettings) -> Estimates:
    reach = range(-math.floor(settings.radius), math.floor(settings.radius) + 1)
    if len(reach) ** 2 > 16 * len(points):
        return _one_by_one(mask, points, previous_deg, settings)
    inside = [complex(x, y) for x in reach for y in reach if x * x + y * y <= settings.radius**2]
    return _sum(mask, points, dict(zip(inside, inside, strict=True)))


def _sobel(mask: Mask, points: Points, previous_deg: Floats, settings: SearchSettings) -> Estimates:
    block = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    weights = {complex(x, y): complex(x * (2 - abs(y)), y * (2 - abs(x))) for x, y in block}
    return _sum(mask, points, weights)


def _one_by_one(
    mask: Mask, points: Points, previous_deg: Floats, settings: SearchSettings
) -> Estimates:
    estimate, count, breaks = METHODS[settings.method].estimate, len(points), 0
    found = Estimates(np.full(count, np.nan), np.zeros(count, np.int32), np.zeros(count, np.bool_))
    for index, point in enumerate(points.tolist()):
        search = settings.search(mask, Vec(point.real, point.imag), float(previous_deg[index]))
        result = estimate(search)
        breaks = breaks + 1 if result.trouble == "broken" else 0
        if breaks == _MOST_BREAKS:
            raise InputError(f"{result.message} It did so {breaks} times in a row.")
        found.normal_deg[index] = np.nan if result.normal_deg is None else result.normal_deg
        found.tests[index], found.crossed[index] = search.tests, result.trouble == "crossed"
    return found


_BATCHED: dict[str, Callable[[Mask, Points, Floats, SearchSettings], Estimates]] = {
    "linear": partial(_circle, detectors.fixed_offsets, False),
    "growing": partial(_circle, detectors.doubling_offsets, False),
    "bisect": partial(_circle, lambda step: [detectors.SWEEP_DEG], True),
    "gallop": partial(_circle, detectors.doubling_offsets, True),
    "disc": _disc,
    "sobel": _sobel,
}
