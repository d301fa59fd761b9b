"""What every method starts from."""

from collections.abc import Callable
from math import atan2, cos, degrees, floor, hypot, radians, sin

IsSolid = Callable[[int, int], object]

RADIUS = 8.0
# Keeps a rounding error from choosing the pixel on an exact edge.
NUDGE = 1e-9


def wrapped(angle: float) -> float:
    return angle % 360


def is_ring_solid(is_solid: IsSolid, x: float, y: float, angle: float) -> bool:
    column = floor(x + RADIUS * cos(radians(angle)) + NUDGE)
    row = floor(y - RADIUS * sin(radians(angle)) + NUDGE)
    return bool(is_solid(column, row))


def guess_normal(is_solid: IsSolid, x: float, y: float) -> float:
    """The mean free direction of eight samples."""
    right, up, first_free = 0.0, 0.0, -1
    for angle in (90, 45, 135, 0, 180, 225, 315, 270):
        if not is_ring_solid(is_solid, x, y, angle):
            right += cos(radians(angle))
            up += sin(radians(angle))
            if first_free < 0:
                first_free = angle
    if hypot(right, up) < 1e-7:
        return 90 if first_free < 0 else first_free
    mean = degrees(atan2(up, right))
    return wrapped(round(mean * 1e9) / 1e9)
