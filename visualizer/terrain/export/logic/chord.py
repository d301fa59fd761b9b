"""The normal from two detectors, of either kind."""

from visualizer.terrain.export.logic.linear import find_surface
from visualizer.terrain.export.logic.ring import IsSolid, guess_normal, wrapped


def surface_normal(
    is_solid: IsSolid, x: float, y: float, previous_deg: float | None = None
) -> float | None:
    """The normal in degrees at a point on the surface, or nothing where there is no surface."""
    aim = guess_normal(is_solid, x, y) if previous_deg is None else wrapped(previous_deg)
    left = find_surface(is_solid, x, y, aim - 90, 1)
    right = find_surface(is_solid, x, y, aim + 90, -1)
    if left is None or right is None:
        return None
    apart = right - left
    if abs(wrapped(apart + 180) - 180) < 1e-7:
        return None
    # A chord is square to the bisector of its ends. Crossed detectors reverse it.
    is_crossed = apart <= 0 or apart >= 360
    return wrapped((left + right) / 2 + (180 if is_crossed else 0))
