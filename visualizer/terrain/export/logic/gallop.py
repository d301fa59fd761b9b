"""A detector that doubles its step."""

from visualizer.terrain.export.logic.ring import IsSolid, is_ring_solid

STEP = 4.0
TOLERANCE = 1.0


def find_surface(
    is_solid: IsSolid, x: float, y: float, start: float, outwards: int
) -> float | None:
    """Doubles its step until past the surface, then halves. Returns the free angle."""
    began_solid = is_ring_solid(is_solid, x, y, start)
    way = outwards if began_solid else -outwards
    near, far = 0.0, STEP
    while is_ring_solid(is_solid, x, y, start + way * far) == began_solid:
        if far == 180:
            return None
        near = far
        far = min(2 * far + STEP, 180.0)
    while far - near > TOLERANCE:
        middle = (near + far) / 2
        if is_ring_solid(is_solid, x, y, start + way * middle) == began_solid:
            near = middle
        else:
            far = middle
    return start + way * (far if began_solid else near)
