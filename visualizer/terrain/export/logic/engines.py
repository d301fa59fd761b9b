"""A function for each engine's angles. An export holds the one that was asked for."""

from math import degrees, radians

from visualizer.terrain.export.logic.chord import surface_normal
from visualizer.terrain.export.logic.ring import IsSolid, wrapped


def pygame_normal(
    is_solid: IsSolid, x: float, y: float, previous: float | None = None
) -> float | None:
    """In clockwise degrees, as Vector2.as_polar gives them: a floor is -90."""
    if previous is not None:
        previous = -previous
    normal = surface_normal(is_solid, x, y, previous)
    if normal is None:
        return None
    return 180 - wrapped(normal + 180)


def godot_normal(
    is_solid: IsSolid, x: float, y: float, previous: float | None = None
) -> float | None:
    """In clockwise radians, as in Godot and Love2D: a floor is -pi / 2."""
    if previous is not None:
        previous = -degrees(previous)
    normal = surface_normal(is_solid, x, y, previous)
    if normal is None:
        return None
    return radians(180 - wrapped(normal + 180))


def pyglet_normal(
    is_solid: IsSolid, x: float, y: float, previous: float | None = None
) -> float | None:
    """In radians, as Vec2.heading gives them: a floor is pi / 2. Rows still count down."""
    if previous is not None:
        previous = degrees(previous)
    normal = surface_normal(is_solid, x, y, previous)
    if normal is None:
        return None
    return radians(180 - wrapped(180 - normal))


def unity_normal(
    is_solid: IsSolid, x: float, y: float, previous: float | None = None
) -> float | None:
    """Unity's degrees turn the same way, so a floor is 90. Rows still count down."""
    return surface_normal(is_solid, x, y, previous)
