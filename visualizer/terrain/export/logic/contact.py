"""A disc against solid pixels."""

from math import cos, floor, hypot, radians, sin
from typing import NamedTuple

from visualizer.terrain.export.logic.ring import IsSolid

# A ball is left this far from what it hit, so that rounding cannot put it back inside.
SKIN = 1e-6
# Positions kept as 32-bit floats can be wrong by up to this.
ROUNDING = 0.01


class Ball(NamedTuple):
    """A centre, and a velocity or a move."""

    x: float
    y: float
    dx: float
    dy: float


class Contact(NamedTuple):
    """How far off a surface is, and the unit vector from it to the ball's centre."""

    distance: float
    nx: float
    ny: float


class Touch(NamedTuple):
    """The share of a move at which a ball meets a surface, and the same unit vector."""

    share: float
    nx: float
    ny: float


def contact_with(column: int, row: int, x: float, y: float) -> Contact:
    away_x = x - min(max(x, column), column + 1.0)
    away_y = y - min(max(y, row), row + 1.0)
    distance = hypot(away_x, away_y)
    if distance == 0:
        return Contact(0, 0, 0)
    return Contact(distance, away_x / distance, away_y / distance)


def nearest(is_solid: IsSolid, x: float, y: float, reach: float) -> Contact | None:
    """The closest solid pixel, if it is nearer than the reach."""
    best: Contact | None = None
    for row in range(floor(y - reach), floor(y + reach) + 1):
        for column in range(floor(x - reach), floor(x + reach) + 1):
            if is_solid(column, row):
                contact = contact_with(column, row, x, y)
                if contact.distance < (reach - 1e-9 if best is None else best.distance):
                    best = contact
    return best


def has_room(is_solid: IsSolid, x: float, y: float, radius: float) -> bool:
    return not is_solid(floor(x), floor(y)) and nearest(is_solid, x, y, radius) is None


def is_in_the_open(is_solid: IsSolid, ball: Ball, radius: float) -> bool:
    """Whether the box round a whole move is empty, as it is for most moves."""
    to_x, to_y = ball.x + ball.dx, ball.y + ball.dy
    left, right = floor(min(ball.x, to_x) - radius), floor(max(ball.x, to_x) + radius)
    for row in range(floor(min(ball.y, to_y) - radius), floor(max(ball.y, to_y) + radius) + 1):
        for column in range(left, right + 1):
            if is_solid(column, row):
                return False
    return True


def touch_pixel(column: int, row: int, ball: Ball, radius: float, most: float) -> Touch | None:
    """Where a move meets one pixel, by Newton's method."""
    share = 0.0
    for _attempt in range(40):
        contact = contact_with(column, row, ball.x + ball.dx * share, ball.y + ball.dy * share)
        closing = -(ball.dx * contact.nx + ball.dy * contact.ny)
        if closing < 1e-9 or share >= most:
            break
        if contact.distance < radius + 1e-10:
            return Touch(share, contact.nx, contact.ny)
        share += (contact.distance - radius) / closing
    return None


def is_brushed(is_solid: IsSolid, column: int, row: int, ball: Ball, touch: Touch) -> bool:
    """Whether a touch is on a corner that a ball only slides past, such as a seam in a floor."""
    if touch.nx == 0 or touch.ny == 0:
        return False
    if -(ball.dx * touch.nx + ball.dy * touch.ny) < 1e-4 * hypot(ball.dx, ball.dy):
        return True
    next_column = column + (1 if touch.nx > 0 else -1)
    if ball.dy * touch.ny > -1e-9 and is_solid(next_column, row):
        return True
    next_row = row + (1 if touch.ny > 0 else -1)
    return ball.dx * touch.nx > -1e-9 and bool(is_solid(column, next_row))


def first_touch(is_solid: IsSolid, ball: Ball, radius: float, most: float) -> Touch | None:
    """The first pixel met in a share of the move."""
    to_x, to_y = ball.x + ball.dx * most, ball.y + ball.dy * most
    left, right = floor(min(ball.x, to_x) - radius), floor(max(ball.x, to_x) + radius)
    top, bottom = floor(min(ball.y, to_y) - radius), floor(max(ball.y, to_y) + radius)
    first: Touch | None = None
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            if is_solid(column, row):
                touch = touch_pixel(column, row, ball, radius, most)
                if touch is not None and not is_brushed(is_solid, column, row, ball, touch):
                    first = touch
                    most = touch.share
    return first


def is_walled_off(is_solid: IsSolid, ball: Ball, x: float, y: float) -> bool:
    path = Ball(ball.x, ball.y, x - ball.x, y - ball.y)
    return first_touch(is_solid, path, ROUNDING, 1.0) is not None


def find_room(is_solid: IsSolid, ball: Ball, radius: float, contact: Contact) -> Ball | None:
    """The nearest place with room: straight out of the contact, or else on growing rings."""
    push = radius - contact.distance + SKIN
    x, y = ball.x + contact.nx * push, ball.y + contact.ny * push
    if has_room(is_solid, x, y, radius):
        return Ball(x, y, ball.dx, ball.dy)
    beyond_a_wall: Ball | None = None
    for ring in range(1, 65):
        distance = (2 * radius + 4) * ring * ring / 1024
        for spoke in range(24):
            x = ball.x + distance * cos(radians(90 + 15 * spoke))
            y = ball.y - distance * sin(radians(90 + 15 * spoke))
            if has_room(is_solid, x, y, radius):
                if contact.distance == 0 or not is_walled_off(is_solid, ball, x, y):
                    return Ball(x, y, ball.dx, ball.dy)
                if beyond_a_wall is None:
                    beyond_a_wall = Ball(x, y, ball.dx, ball.dy)
    return beyond_a_wall
