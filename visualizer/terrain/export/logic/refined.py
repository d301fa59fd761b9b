"""The normal from a fit to the pixels between two detectors."""

from functools import cache
from math import atan2, cos, degrees, floor, hypot, radians, sin
from typing import NamedTuple

from visualizer.terrain.export.logic.ring import NUDGE, RADIUS, IsSolid, guess_normal, wrapped


class Edge(NamedTuple):
    """A solid pixel, and the middle of its free side."""

    column: int
    row: int
    x: float
    y: float


class Sample(NamedTuple):
    """A point of the surface, measured from the probe."""

    along: float
    up: float
    squared: float


def descend(is_solid: IsSolid, x: float, y: float, start: float, outwards: int) -> Edge | None:
    """Walks the ring's pixels to the surface, never diagonally."""
    i = floor(x + RADIUS * cos(radians(start)) + NUDGE)
    j = floor(y - RADIUS * sin(radians(start)) + NUDGE)
    began_solid = bool(is_solid(i, j))
    way = outwards if began_solid else -outwards
    most_steps = floor(4 * RADIUS) + 2
    for _step in range(most_steps):
        dx, dy = i + 0.5 - x, j + 0.5 - y
        di = 1 if dy * way > 0 else -1
        dj = -1 if dx * way > 0 else 1
        if abs(hypot(dx + di, dy) - RADIUS) <= abs(hypot(dx, dy + dj) - RADIUS) + NUDGE:
            dj = 0
        else:
            di = 0
        if bool(is_solid(i + di, j + dj)) != began_solid:
            edge_x, edge_y = i + 0.5 + 0.5 * di, j + 0.5 + 0.5 * dj
            if began_solid:
                return Edge(i, j, edge_x, edge_y)
            return Edge(i + di, j + dj, edge_x, edge_y)
        i += di
        j += dj
    return None


def follow(
    is_solid: IsSolid, x: float, y: float, edge: Edge, ux: int, uy: int, way: int, slope: float
) -> list[Sample]:
    """Where the surface is in a few columns. (ux, uy) is the axis that points out of it."""
    samples: list[Sample] = []
    i, j = edge.column, edge.row
    columns = max(1, min(floor(RADIUS / 2), 8))
    for _column in range(columns):
        rise = 0
        for _attempt in range(3):
            if is_solid(i + ux, j + uy):
                rise = 1
            elif is_solid(i, j):
                rise = 0
                break
            else:
                rise = -1
            i += ux * rise
            j += uy * rise
        if rise != 0:
            break
        dx, dy = i + 0.5 - x, j + 0.5 - y
        along, up = dy * ux - dx * uy, dx * ux + dy * uy + 0.5
        samples.append(Sample(along, up, along * along + up * up))
        expected = 0.0
        for sample in samples:
            expected += sample.up + slope * (along + way - sample.along)
        rise = floor(expected / len(samples) - up + 0.5 + NUDGE)
        i += ux * rise - uy * way
        j += uy * rise + ux * way
    return samples


def circle_slope(samples: list[Sample]) -> float | None:
    """The slope, at the probe, of the circle that fits best."""
    mean_along, mean_squared = 0.0, 0.0
    for sample in samples:
        mean_along += sample.along / len(samples)
        mean_squared += sample.squared / len(samples)
    aa, ab, bb = 0.0, 0.0, 0.0
    a_up, b_up = 0.0, 0.0
    for sample in samples:
        a, b = sample.along - mean_along, sample.squared - mean_squared
        aa += a * a
        ab += a * b
        bb += b * b
        a_up += a * sample.up
        b_up += b * sample.up
    determinant = aa * bb - ab * ab
    if determinant < 1e-6:
        return None
    return (a_up * bb - b_up * ab) / determinant


def fitted_slope(samples: list[Sample]) -> float | None:
    """The middle slope of the lines through these pixels, or else that of the best circle."""
    low, high = -1e9, 1e9
    for one in samples:
        for other in samples:
            run, rise = other.along - one.along, other.up - one.up
            if run > 0.5:
                low = max(low, (rise - 1) / run)
                high = min(high, (rise + 1) / run)
    if high - low <= 1e-9:
        return circle_slope(samples)
    if low == -1e9:
        return None
    return (low + high) / 2


def surface_normal(
    is_solid: IsSolid, x: float, y: float, previous_deg: float | None = None
) -> float | None:
    """The normal in degrees at a point on the surface, or nothing where there is no surface."""
    is_solid = cache(is_solid)
    aim = guess_normal(is_solid, x, y) if previous_deg is None else wrapped(previous_deg)
    # Starting 24 degrees up in the air keeps a detector on the near side of a thin wall.
    left = descend(is_solid, x, y, aim - 66, 1)
    right = descend(is_solid, x, y, aim + 66, -1)
    if left is None or right is None:
        return None
    cx, cy = left.x - right.x, left.y - right.y
    if cx == 0 and cy == 0:
        return None
    ux, uy = 0, 0
    if abs(cx) >= abs(cy):
        uy = -1 if cx > 0 else 1
    else:
        ux = 1 if cy > 0 else -1
    slope = (cx * ux + cy * uy) / (cy * ux - cx * uy)
    samples = follow(is_solid, x, y, left, ux, uy, -1, slope)
    others = follow(is_solid, x, y, right, ux, uy, 1, slope)
    if len(samples) > 0 and len(others) > 0:
        for sample in others:
            samples.append(sample)
        fitted = fitted_slope(samples)
        if fitted is not None and abs(degrees(atan2(fitted, 1) - atan2(slope, 1))) <= 30:
            slope = fitted
    return wrapped(degrees(atan2(slope * ux - uy, ux + slope * uy)))
