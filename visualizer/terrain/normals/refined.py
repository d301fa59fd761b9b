"""Our own circle search: walk down to the surface, follow it inwards, and fit what was found."""

import itertools
import math
from typing import NamedTuple

from visualizer.core.geometry import Vec, turn_between, wrap
from visualizer.terrain.normals import steps
from visualizer.terrain.normals.detectors import aim, ring_pixel

# Starting this far up in the air keeps a detector on the near side of a thin wall.
_LIFT_DEG = 24
_MOST_COLUMNS = 8
_MOST_BEND_DEG = 30

Pixel = tuple[int, int]


class _Crossing(NamedTuple):
    free: Pixel
    solid: Pixel
    degrees: float

    @property
    def middle(self) -> Vec:
        return _centre(self.free).towards(_centre(self.solid), 0.5)


class _Axes(NamedTuple):
    """The pixel axes nearest to the surface's, with the probe's point as origin."""

    origin: Vec
    up: Vec

    @property
    def along(self) -> Vec:
        return -self.up.perpendicular()

    def local(self, point: Vec) -> Vec:
        return Vec((point - self.origin).dot(self.along), (point - self.origin).dot(self.up))

    def world(self, local: Vec) -> Vec:
        return self.origin + self.along * local.x + self.up * local.y

    def normal_deg(self, slope: float) -> float:
        return (self.up - self.along * slope).degrees


def refined(search: steps.Search) -> steps.Estimate:
    search.seen = {}
    aim_deg = aim(search)
    left = _descend(search, "left", aim_deg - 90 + _LIFT_DEG)
    right = _descend(search, "right", aim_deg + 90 - _LIFT_DEG)
    left_deg, right_deg = (wrap(end.degrees) if end else None for end in (left, right))
    if left is None or right is None:
        return steps.Estimate(None, left_deg, right_deg, "exhausted")
    chord = left.middle - right.middle
    if not chord.length:
        return steps.Estimate(None, left_deg, right_deg, "met")
    search.steps.append(steps.Chord(left.degrees, right.degrees))

    rough = chord.perpendicular()
    is_level = abs(rough.y) >= abs(rough.x)
    up = Vec(0, math.copysign(1, rough.y)) if is_level else Vec(math.copysign(1, rough.x), 0)
    axes, slope = _Axes(search.point, up), chord.dot(up) / chord.dot(-up.perpendicular())
    ends = _follow(search, axes, "left", left, slope), _follow(search, axes, "right", right, slope)
    normal_deg = axes.normal_deg(slope)
    if all(ends):
        points = ends[0] + ends[1]
        search.steps.append(steps.Fitted(tuple(map(axes.world, points))))
        fitted_deg = normal_deg if (fitted := _fit(points)) is None else axes.normal_deg(fitted)
        if abs(turn_between(normal_deg, fitted_deg)) <= _MOST_BEND_DEG:
            normal_deg = fitted_deg
    crossed = not 0 < right.degrees - left.degrees < 360
    return steps.Estimate(normal_deg, left_deg, right_deg, "crossed" if crossed else None)


def _descend(search: steps.Search, side: steps.DetectorSide, degrees: float) -> _Crossing | None:
    """Round the ring pixel by pixel, and never diagonally, which would slip through a thin wall."""
    pixel = ring_pixel(search, degrees)
    began_solid = search.test(steps.Look(side, "start", degrees, pixel))
    way = 1 if began_solid == (side == "left") else -1
    for _ in range(int(4 * search.radius) + 2):
        after = _next_on_ring(search, pixel, way)
        turned = degrees + turn_between(degrees, (_centre(after) - search.point).degrees)
        if search.test(steps.Look(side, "turn", turned, after)) != began_solid:
            crossing = _Crossing(free=pixel, solid=after, degrees=degrees)
            if began_solid:
                crossing = _Crossing(free=after, solid=pixel, degrees=turned)
            search.steps.append(steps.Stopped(side, crossing.degrees))
            return crossing
        pixel, degrees = after, turned
    search.steps.append(steps.Stopped(side, None))
    return None


def _next_on_ring(search: steps.Search, pixel: Pixel, way: int) -> Pixel:
    (column, row), out = pixel, _centre(pixel) - search.point
    across = column + (1 if out.y * way > 0 else -1), row
    down = column, row + (-1 if out.x * way > 0 else 1)
    off = [abs((_centre(step) - search.point).length - search.radius) for step in (across, down)]
    return across if off[0] <= off[1] + 1e-9 else down


def _follow(
    search: steps.Search, axes: _Axes, side: steps.DetectorSide, end: _Crossing, slope: float
) -> list[Vec]:
    """The height of the surface in a few columns, from one end of the chord inwards."""
    inwards, at = -1 if side == "left" else 1, _centre(end.solid)
    points: list[Vec] = []
    for _ in range(max(1, min(int(search.radius / 2), _MOST_COLUMNS))):
        top = _top_of_column(search, side, at, axes.up)
        if top is None:
            break
        points.append(axes.local(top + axes.up * 0.5))
        here = points[-1]
        expected = sum(p.y + slope * (here.x + inwards - p.x) for p in points) / len(points)
        at = top + axes.along * inwards + axes.up * math.floor(expected - here.y + 0.5 + 1e-9)
    return points


def _top_of_column(search: steps.Search, side: steps.DetectorSide, at: Vec, up: Vec) -> Vec | None:
    def is_solid(centre: Vec) -> bool:
        return search.test(steps.Read(centre.pixel, side=side))

    for _ in range(3):
        if is_solid(at + up):
            at += up
        elif is_solid(at):
            return at
        else:
            at -= up
    return None


def _fit(points: list[Vec]) -> float | None:
    """The middle of the slopes that straight lines through these pixels can have.

    Where there is no such line, the slope at the origin of the best circle.
    """
    low, high = -math.inf, math.inf
    for one, other in itertools.combinations(points, 2):
        if abs(run := other.x - one.x) > 0.5:
            low = max(low, (other.y - one.y) / run - 1 / abs(run))
            high = min(high, (other.y - one.y) / run + 1 / abs(run))
    if high - low > 1e-9:
        return (low + high) / 2 if math.isfinite(low) else None

    def spread(one: list[float], other: list[float]) -> float:
        products = sum(a * b for a, b in zip(one, other, strict=True))
        return products - sum(one) * sum(other) / len(one)

    x, y, bend = [p.x for p in points], [p.y for p in points], [p.dot(p) for p in points]
    determinant = spread(x, x) * spread(bend, bend) - spread(x, bend) ** 2
    if determinant < 1e-6:
        return None
    return (spread(x, y) * spread(bend, bend) - spread(x, bend) * spread(y, bend)) / determinant


def _centre(pixel: Pixel) -> Vec:
    return Vec(pixel[0] + 0.5, pixel[1] + 0.5)
