"""The swept ball of `motion`, for a game that has already made its move."""

from math import atan2, cos, degrees, hypot, radians, sin

from visualizer.terrain.export.logic.chord import surface_normal
from visualizer.terrain.export.logic.contact import (
    ROUNDING,
    SKIN,
    Ball,
    Contact,
    Touch,
    find_room,
    first_touch,
    is_in_the_open,
    nearest,
)
from visualizer.terrain.export.logic.ring import IsSolid

# The share of its speed into a surface that a bounce gives back.
RESTITUTION = 1.0
# The speed lost along a surface, for each unit of the push from it.
FRICTION = 0.0
# An estimate further than this from the contact's own direction is not trusted.
MOST_DISAGREEMENT = 50
# After this many bounces in one move, the estimates may be what keeps the ball in a corner.
MOST_ESTIMATES = 4
MOST_CONTACTS = 24


def reflect(ball: Ball, nx: float, ny: float) -> Ball:
    into = -(ball.dx * nx + ball.dy * ny)
    if into <= 0:
        return ball
    along_x, along_y = ball.dx + nx * into, ball.dy + ny * into
    sliding, away = hypot(along_x, along_y), into * RESTITUTION
    kept = max(0.0, 1 - FRICTION * (into + away) / sliding) if sliding > 0 else 0.0
    return Ball(ball.x, ball.y, along_x * kept + nx * away, along_y * kept + ny * away)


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
        if agrees and leaving.dx * contact.nx + leaving.dy * contact.ny >= -1e-12:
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
    remaining = 1.0
    before = Touch(0, 0, 0)
    for count in range(1, MOST_CONTACTS + 1):
        touch = first_touch(is_solid, ball, radius, remaining)
        share = remaining if touch is None else touch.share
        x, y = ball.x + ball.dx * share, ball.y + ball.dy * share
        ball = Ball(x, y, ball.dx, ball.dy)
        if touch is None:
            break
        speed = hypot(ball.dx, ball.dy)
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
        back_x, back_y = -ball.dx * RESTITUTION, -ball.dy * RESTITUTION
        return Ball(ball.x - ball.dx, ball.y - ball.dy, back_x, back_y)
    wall = nearest(is_solid, free.x, free.y, radius + 2)
    if wall is None or free.dx * wall.nx + free.dy * wall.ny >= 0:
        return free
    return rebound(is_solid, free, wall.distance, Touch(0, wall.nx, wall.ny))


def replay(is_solid: IsSolid, ball: Ball, radius: float) -> Ball:
    """Making the move again finds the true contact, on the side that the ball came from."""
    overlap = nearest(is_solid, ball.x, ball.y, radius)
    if overlap is None:
        return fly(is_solid, ball, radius)
    if overlap.distance > ROUNDING:
        # A ball that starts a little way in flies as the largest one that fits there.
        return fly(is_solid, ball, overlap.distance)
    if hypot(ball.dx, ball.dy) > radius:
        # A buried ball has no side, but must not jump the next wall on its way out.
        free = find_room(is_solid, ball, radius, overlap)
        if free is not None:
            return fly(is_solid, free, radius)
    return Ball(ball.x + ball.dx, ball.y + ball.dy, ball.dx, ball.dy)


def bounce(
    is_solid: IsSolid, x: float, y: float, radius: float, dx: float, dy: float
) -> tuple[float, float, float, float] | None:
    """Call after a move of (dx, dy). The new x, y, dx, dy, or nothing if the ball is clear."""
    radius = max(radius, 2 * ROUNDING)
    ball = Ball(x - dx, y - dy, dx, dy)
    if is_in_the_open(is_solid, ball, radius):
        return None
    ends_clear = nearest(is_solid, x, y, radius) is None
    if ends_clear and first_touch(is_solid, ball, radius, 1 - SKIN) is None:
        return None
    ball = replay(is_solid, ball, radius)
    contact = nearest(is_solid, ball.x, ball.y, radius)
    if contact is not None:
        ball = push_out(is_solid, ball, radius, contact)
    return ball.x, ball.y, ball.dx, ball.dy
