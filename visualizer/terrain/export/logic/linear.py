"""A detector that turns a step at a time."""

from math import floor

from visualizer.terrain.export.logic.ring import IsSolid, is_ring_solid

STEP = 4.0


def find_surface(
    is_solid: IsSolid, x: float, y: float, start: float, outwards: int
) -> float | None:
    """Turns out of solid, or down to it. Returns the free angle next to the surface."""
    began_solid = is_ring_solid(is_solid, x, y, start)
    way = outwards if began_solid else -outwards
    most_turns = floor(180 / STEP + 1e-7)
    for turn in range(1, most_turns + 1):
        if is_ring_solid(is_solid, x, y, start + way * turn * STEP) != began_solid:
            return start + way * (turn if began_solid else turn - 1) * STEP
    return None
