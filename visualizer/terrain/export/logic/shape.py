"""A sprite against solid pixels. Here its place is the top left corner of its image."""

from math import ceil, floor
from typing import NamedTuple

from visualizer.terrain.export.logic.contact import Ball
from visualizer.terrain.export.logic.ring import IsSolid

SHAPE_WIDTH = 1.0
SHAPE_HEIGHT = 1.0
# How far a sprite that starts in solid may be moved to find room.
SHAPE_REACH = 64
# The sprite's solid pixels, as runs of three numbers: a row, its first column and its last.
SHAPE_ROWS = [0, 0, 0]
# The same pixels again: a column, its first row and its last.
SHAPE_COLUMNS = [0, 0, 0]


class Point(NamedTuple):
    """A place on the terrain."""

    x: float
    y: float


class Stop(NamedTuple):
    """Where a move ends, after what share of it, and the pixel face that ended it, if any."""

    x: float
    y: float
    share: float
    nx: float
    ny: float
    contact: Point | None


def shape_overlaps(is_solid: IsSolid, x: float, y: float) -> bool:
    """Between whole pixels, a sprite covers what it would at each whole pixel round it."""
    left, right, top, bottom = floor(x), ceil(x), floor(y), ceil(y)
    index = 0
    while index < len(SHAPE_ROWS):
        first, last = SHAPE_ROWS[index + 1], SHAPE_ROWS[index + 2]
        for row in range(top + SHAPE_ROWS[index], bottom + SHAPE_ROWS[index] + 1):
            for column in range(left + first, right + last + 1):
                if is_solid(column, row):
                    return True
        index += 3
    return False


def whole_pixels_from(place: float, count: int) -> float:
    if count == 0:
        return place
    return floor(place) + count if count > 0 else ceil(place) + count


def shape_room(is_solid: IsSolid, body: Ball) -> Ball | None:
    """The nearest place with room, searched in growing squares."""
    best: Ball | None = None
    least = 1e9
    for ring in range(SHAPE_REACH + 1):
        for down in range(-ring, ring + 1):
            across = -ring
            while across <= ring:
                x, y = whole_pixels_from(body.x, across), whole_pixels_from(body.y, down)
                squared = (x - body.x) * (x - body.x) + (y - body.y) * (y - body.y)
                if squared < least and not shape_overlaps(is_solid, x, y):
                    best = Ball(x, y, body.dx, body.dy)
                    least = squared
                across += 1 if abs(down) == ring else 2 * ring
        if least <= ring * ring:
            break
    return best


def middle_of(points: list[Point]) -> Point | None:
    """The one nearest to their mean, which may itself be in the air."""
    mean_x, mean_y, least = 0.0, 0.0, 1e9
    for point in points:
        mean_x += point.x / len(points)
        mean_y += point.y / len(points)
    best: Point | None = None
    for point in points:
        distance = abs(point.x - mean_x) + abs(point.y - mean_y)
        if distance < least - 1e-6:
            best = point
            least = distance
    return best


def shape_contact(
    is_solid: IsSolid, is_sideways: bool, line: int, way: int, low: int, high: int
) -> Point | None:
    """What stops a step on from a line, while the other coordinate covers low to high."""
    runs = SHAPE_ROWS if is_sideways else SHAPE_COLUMNS
    points: list[Point] = []
    index = 0
    while index < len(runs):
        # Only the leading end of a run reaches a pixel that the sprite does not cover already.
        ahead = line + way + (runs[index + 2] if way > 0 else runs[index + 1])
        face = ahead + (0.0 if way > 0 else 1.0)
        for beside in range(low + runs[index], high + runs[index] + 1):
            if is_sideways and is_solid(ahead, beside):
                points.append(Point(face, beside + 0.5))
            if not is_sideways and is_solid(beside, ahead):
                points.append(Point(beside + 0.5, face))
        index += 3
    return middle_of(points)


def held_behind(place: float, line: int, way: int) -> float:
    """Keeps a rounding error from crossing a line that has not been tested."""
    return min(max(place, min(line, line - way)), max(line, line - way))


def sweep_shape(is_solid: IsSolid, body: Ball, most: float) -> Stop:
    """A share of a move from a place with room, taken from one whole-pixel line to the next."""
    way_x, way_y = 1 if body.dx > 0 else -1, 1 if body.dy > 0 else -1
    line_x = ceil(body.x) if way_x > 0 else floor(body.x)
    line_y = ceil(body.y) if way_y > 0 else floor(body.y)
    share, x, y = 0.0, body.x, body.y
    while share < most:
        share_x = (line_x - body.x) / body.dx if abs(body.dx) > 1e-12 else most
        share_y = (line_y - body.y) / body.dy if abs(body.dy) > 1e-12 else most
        share = min(min(share_x, share_y), most)
        x = held_behind(body.x + body.dx * share, line_x, way_x)
        y = held_behind(body.y + body.dy * share, line_y, way_y)
        if share < most and share_x <= share_y:
            top, bottom = min(line_y, floor(y)), max(line_y, ceil(y))
            contact = shape_contact(is_solid, True, line_x, way_x, top, bottom)
            if contact is not None:
                return Stop(line_x, y, share, -way_x, 0, contact)
            line_x += way_x
        elif share < most:
            left, right = min(line_x, floor(x)), max(line_x, ceil(x))
            contact = shape_contact(is_solid, False, line_y, way_y, left, right)
            if contact is not None:
                return Stop(x, line_y, share, 0, -way_y, contact)
            line_y += way_y
    return Stop(x, y, most, 0, 0, None)
