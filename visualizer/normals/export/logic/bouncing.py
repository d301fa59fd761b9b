"""The swept ball of `motion`, for a game that has already made its move."""

from math import atan2, cos, degrees, hypot, radians, sin

from visualizer.normals.export.logic.chord import surface_normal
from visualizer.normals.export.logic.contact import (
    ROUNDING,
    SKIN,
    Ball,
    Contact,
    Touch,
    find_room,
    first_touch,
    has_room,
    nearest,
)
from visualizer.normals.export.logic.ring import IsSolid

# An estimate further than this from the contact's own direction is not trusted.
MOST_DISAGREEMENT = 50
# After this many bounces in one move, the estimates may be what keeps the ball in a corner.
MOST_ESTIMATES = 4
MOST_CONTACTS = 24


def reflect(ball: Ball, nx: float, ny: float) -> Ball:
    into = min(ball.dx * nx + ball.dy * ny, 0.0)
    return Ball(ball.x, ball.y, ball.dx - 2 * into * nx, ball.dy - 2 * into * ny)


def climb(is_solid: IsSolid, ball: Ball, radius: float, nx: float, ny: float) -> Ball | None:
    """A slope of pixels is a staircase. Lifts a grazing ball over the stair that it met."""
    speed = hypot(ball.dx, ball.dy)
    for height in (0.25, 0.5, 0.75, 1.0, 1.25, 1.5):
        rising = Ball(ball.x, ball.y, nx, ny)
        if height > speed or first_touch(is_solid, rising, radius, height) is not None:
            break
        lifted = Ball(ball.x + nx * height, ball.y + ny * height, ball.dx, ball.dy)
        if first_touch(is_solid, lifted, radius, (radius + 6) / speed) is None:
            return lifted
    return None


def rebound(is_solid: IsSolid, ball: Ball, radius: float, contact: Touch) -> Ball:
    """Reflects by the estimated normal, or falls back on the contact's own direction."""
    point_x = ball.x - contact.nx * (radius - SKIN)
    point_y = ball.y - contact.ny * (radius - SKIN)
    contact_deg = degrees(atan2(-contact.ny, contact.nx))
    estimate = surface_normal(is_solid, point_x, point_y, contact_deg)
    if estimate is not None:
        nx, ny = cos(radians(estimate)), -sin(radians(estimate))
        leaving = reflect(ball, nx, ny)
        agrees = nx * contact.nx + ny * contact.ny >= cos(radians(MOST_DISAGREEMENT))
        if agrees and leaving.dx * contact.nx + leaving.dy * contact.ny >= 0:
            return leaving
        lifted = climb(is_solid, leaving, radius, nx, ny)
        if lifted is not None:
            return lifted
    return reflect(ball, contact.nx, contact.ny)


def unjam(ball: Ball, one: Touch, other: Touch) -> Ball:
    """Between two contacts with no room at all, reflecting in turn gets nowhere."""
    out_x, out_y = one.nx + other.nx, one.ny + other.ny
    if hypot(out_x, out_y) < SKIN:
        way = -1 if ball.dy * one.nx < ball.dx * one.ny else 1
        out_x = -one.ny * way
        out_y = one.nx * way
    scale = hypot(ball.dx, ball.dy) / hypot(out_x, out_y)
    return Ball(ball.x, ball.y, out_x * scale, out_y * scale)


def fly(is_solid: IsSolid, ball: Ball, radius: float) -> Ball:
    """One move from a place with room, bouncing off all that it meets."""
    remaining, speed = 1.0, hypot(ball.dx, ball.dy)
    before = Touch(0, 0, 0)
    for count in range(1, MOST_CONTACTS + 1):
        touch = first_touch(is_solid, ball, radius, remaining)
        share = remaining if touch is None else touch.share
        x, y = ball.x + ball.dx * share, ball.y + ball.dy * share
        ball = Ball(x, y, ball.dx, ball.dy)
        if touch is None:
            break
        if count <= MOST_ESTIMATES:
            ball = rebound(is_solid, ball, radius, touch)
        elif count == MOST_CONTACTS and remaining > 0.99:
            ball = unjam(ball, before, touch)
        else:
            ball = reflect(ball, touch.nx, touch.ny)
        # Climbing a stair uses up the move too.
        remaining = max(0.0, remaining - share - hypot(ball.x - x, ball.y - y) / speed)
        before = touch
    return ball


def push_out(is_solid: IsSolid, ball: Ball, radius: float, contact: Contact) -> Ball:
    """For a ball that was inside before its move, as when terrain lands on it."""
    free = find_room(is_solid, ball, radius, contact)
    if free is None:
        return Ball(ball.x - ball.dx, ball.y - ball.dy, -ball.dx, -ball.dy)
    wall = nearest(is_solid, free.x, free.y, radius + 2)
    if wall is None or free.dx * wall.nx + free.dy * wall.ny >= 0:
        return free
    return rebound(is_solid, free, wall.distance, Touch(0, wall.nx, wall.ny))


def has_jumped(is_solid: IsSolid, ball: Ball, radius: float) -> bool:
    """Whether a move is long enough to clear a thin wall, and has met one on its way."""
    is_long = hypot(ball.dx, ball.dy) > 2 * radius
    is_open = is_long and has_room(is_solid, ball.x, ball.y, radius - ROUNDING)
    return is_open and first_touch(is_solid, ball, radius, 1.0) is not None


def bounce(
    is_solid: IsSolid, x: float, y: float, radius: float, dx: float, dy: float
) -> tuple[float, float, float, float] | None:
    """Call after a move of (dx, dy). The new x, y, dx, dy, or nothing if the ball is clear."""
    ball = Ball(x - dx, y - dy, dx, dy)
    if nearest(is_solid, x, y, radius) is None and not has_jumped(is_solid, ball, radius):
        return None
    # Making the move again finds the true contact, on the side that the ball came from.
    if has_room(is_solid, ball.x, ball.y, radius - ROUNDING):
        ball = fly(is_solid, ball, radius)
    else:
        ball = Ball(x, y, dx, dy)
    contact = nearest(is_solid, ball.x, ball.y, radius)
    if contact is not None:
        ball = push_out(is_solid, ball, radius, contact)
    return ball.x, ball.y, ball.dx, ball.dy
