"""A sprite that bounces as the ball does, for a game that has already made its move."""

from math import atan2, ceil, cos, degrees, floor, hypot, radians, sin

from visualizer.terrain.export.logic.bouncing import (
    MOST_CONTACTS,
    MOST_ESTIMATES,
    RESTITUTION,
    reflect,
)
from visualizer.terrain.export.logic.chord import surface_normal
from visualizer.terrain.export.logic.contact import ROUNDING, SKIN, Ball
from visualizer.terrain.export.logic.ring import IsSolid
from visualizer.terrain.export.logic.shape import (
    SHAPE_HEIGHT,
    SHAPE_WIDTH,
    Point,
    Stop,
    shape_overlaps,
    shape_room,
    sweep_shape,
)


def climb_shape(is_solid: IsSolid, body: Ball, nx: float, ny: float) -> Ball | None:
    """Lifts a grazing sprite over the stair of a slope that it met."""
    speed = hypot(body.dx, body.dy)
    for height in (0.25, 0.5, 0.75, 1.0, 1.25, 1.5):
        risen = sweep_shape(is_solid, Ball(body.x, body.y, nx, ny), height)
        if height > speed or risen.contact is not None:
            break
        lifted = Ball(risen.x, risen.y, body.dx, body.dy)
        if sweep_shape(is_solid, lifted, 6 / speed).contact is None:
            return lifted
    return None


def rebound_shape(is_solid: IsSolid, body: Ball, contact: Point, stop: Stop) -> Ball:
    """Reflects by the estimated normal, or by the pixel's face if that would lead into solid."""
    point_x, point_y = contact.x + stop.nx * SKIN, contact.y + stop.ny * SKIN
    estimate = surface_normal(is_solid, point_x, point_y, degrees(atan2(-stop.ny, stop.nx)))
    if estimate is not None:
        nx, ny = cos(radians(estimate)), -sin(radians(estimate))
        leaving = reflect(body, nx, ny)
        agreement = nx * stop.nx + ny * stop.ny
        if agreement > SKIN and abs(agreement - 1) > 1e-12:
            if leaving.dx * stop.nx + leaving.dy * stop.ny > 1e-9:
                return leaving
            lifted = climb_shape(is_solid, leaving, nx, ny)
            if lifted is not None:
                return lifted
    return reflect(body, stop.nx, stop.ny)


def fly_shape(is_solid: IsSolid, body: Ball, stop: Stop) -> Ball:
    """The rest of a move from its first stop, bouncing off all that it meets."""
    remaining = 1.0
    before = Stop(0, 0, 0, 0, 0, None)
    for count in range(1, MOST_CONTACTS + 1):
        body = Ball(stop.x, stop.y, body.dx, body.dy)
        if stop.contact is None:
            break
        speed = hypot(body.dx, body.dy)
        is_opposite = stop.nx * before.nx + stop.ny * before.ny < 0
        if is_opposite and stop.share < 1e-9:
            # In a slot of its own width it would rattle without moving, so it slides.
            body = Ball(body.x, body.y, body.dx * abs(stop.ny), body.dy * abs(stop.nx))
        elif count <= MOST_ESTIMATES:
            body = rebound_shape(is_solid, body, stop.contact, stop)
        else:
            body = reflect(body, stop.nx, stop.ny)
        climbed = hypot(body.x - stop.x, body.y - stop.y)
        remaining = max(0.0, remaining - stop.share - climbed / speed)
        before = stop
        stop = sweep_shape(is_solid, body, remaining)
    return body


def is_same_pixel(one: float, other: float) -> bool:
    return floor(one) == floor(other) and ceil(one) == ceil(other)


def bounce_shape(
    is_solid: IsSolid, x: float, y: float, dx: float, dy: float
) -> tuple[float, float, float, float] | None:
    """As bounce, for the sprite. x and y are the centre of its image."""
    left, top = x - SHAPE_WIDTH / 2, y - SHAPE_HEIGHT / 2
    start = shape_room(is_solid, Ball(left - dx, top - dy, dx, dy))
    if start is None:
        return x - dx, y - dy, -dx * RESTITUTION, -dy * RESTITUTION
    stop = sweep_shape(is_solid, start, 1.0)
    if stop.contact is None and hypot(stop.x - left, stop.y - top) < ROUNDING:
        # Rounding can leave the game's own position a hair inside, where ours is clear.
        is_tested = is_same_pixel(left, stop.x) and is_same_pixel(top, stop.y)
        if is_tested or not shape_overlaps(is_solid, left, top):
            return None
    body = fly_shape(is_solid, start, stop)
    return body.x + SHAPE_WIDTH / 2, body.y + SHAPE_HEIGHT / 2, body.dx, body.dy
