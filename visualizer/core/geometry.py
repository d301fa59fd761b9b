"""Vectors, boxes and angles. x runs right, y runs down, and angles turn anticlockwise on screen."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

Region = tuple[int, int, int, int]
"""Left, top, right and bottom, in whole pixels."""


class Vec(NamedTuple):
    x: float
    y: float

    def __add__(self, other: Vec) -> Vec:  # type: ignore[override]
        return Vec(self.x + other.x, self.y + other.y)

    def __sub__(self, other: Vec) -> Vec:
        return Vec(self.x - other.x, self.y - other.y)

    def __mul__(self, factor: float) -> Vec:  # type: ignore[override]
        return Vec(self.x * factor, self.y * factor)

    def __neg__(self) -> Vec:
        return Vec(-self.x, -self.y)

    @property
    def length(self) -> float:
        return math.hypot(self.x, self.y)

    @property
    def degrees(self) -> float:
        return wrap(math.degrees(math.atan2(-self.y, self.x)))

    @property
    def pixel(self) -> tuple[int, int]:
        """The column and row of the pixel under this point."""
        return math.floor(self.x), math.floor(self.y)

    def dot(self, other: Vec) -> float:
        return self.x * other.x + self.y * other.y

    def unit(self) -> Vec:
        length = self.length
        return Vec(self.x / length, self.y / length) if length else self

    def rounded(self, decimals: int | None = None) -> Vec:
        return Vec(round(self.x, decimals), round(self.y, decimals))

    def perpendicular(self) -> Vec:
        """A quarter turn anticlockwise."""
        return Vec(self.y, -self.x)

    def towards(self, other: Vec, share: float) -> Vec:
        return Vec(self.x + (other.x - self.x) * share, self.y + (other.y - self.y) * share)

    def reflected(self, normal: Vec) -> Vec:
        return self - normal * (2 * self.dot(normal))


ZERO = Vec(0.0, 0.0)


def direction(degrees: float) -> Vec:
    radians = math.radians(degrees)
    return Vec(math.cos(radians), -math.sin(radians))


def wrap(degrees: float) -> float:
    """The same angle in [0, 360)."""
    wrapped = degrees % 360
    # A rounding error below zero would otherwise read as 360.
    return 0.0 if wrapped > 360 - 1e-9 else wrapped


def turn_between(start_deg: float, end_deg: float) -> float:
    """The shortest signed turn from one angle to another."""
    return (end_deg - start_deg + 180) % 360 - 180


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(high, value))


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @staticmethod
    def around(centre: Vec, reach: float) -> Box:
        return Box(centre.x - reach, centre.y - reach, 2 * reach, 2 * reach)

    @staticmethod
    def between(left: float, top: float, right: float, bottom: float) -> Box:
        return Box(left, top, right - left, bottom - top)

    @staticmethod
    def enclosing(points: Iterable[Vec]) -> Box:
        xs, ys = zip(*points, strict=True)
        return Box.between(min(xs), min(ys), max(xs), max(ys))

    @staticmethod
    def covering(boxes: Iterable[Box]) -> Box:
        return Box.enclosing(corner for box in boxes for corner in (box.origin, box.end))

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def origin(self) -> Vec:
        return Vec(self.left, self.top)

    @property
    def end(self) -> Vec:
        return Vec(self.right, self.bottom)

    @property
    def size(self) -> Vec:
        return Vec(self.width, self.height)

    @property
    def centre(self) -> Vec:
        return Vec(self.left + self.width / 2, self.top + self.height / 2)

    @property
    def corners(self) -> tuple[Vec, Vec, Vec, Vec]:
        """Clockwise from the top left."""
        return self.origin, Vec(self.right, self.top), self.end, Vec(self.left, self.bottom)

    def moved(self, by: Vec) -> Box:
        return Box(self.left + by.x, self.top + by.y, self.width, self.height)

    def grown(self, by: float) -> Box:
        return Box(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)

    def union(self, other: Box) -> Box:
        # Spelled out, as it is the commonest call in a tick, and `min` and `max` are slow.
        (left, top, width, height), (x, y, across, down) = self, other
        right, bottom, end, foot = left + width, top + height, x + across, y + down
        left, top = left if left < x else x, top if top < y else y
        right, bottom = right if right > end else end, bottom if bottom > foot else foot
        return Box(left, top, right - left, bottom - top)

    def contains(self, point: Vec) -> bool:
        return self.left <= point.x <= self.right and self.top <= point.y <= self.bottom

    def touches(self, other: Box) -> bool:
        """Whether the boxes overlap or share an edge."""
        left, top, width, height = self
        other_left, other_top, other_width, other_height = other
        return (
            left <= other_left + other_width
            and other_left <= left + width
            and top <= other_top + other_height
            and other_top <= top + height
        )

    def overlap(self, other: Box) -> Box | None:
        """The area that both cover, if there is any."""
        left, top = max(self[0], other[0]), max(self[1], other[1])
        width = min(self[0] + self[2], other[0] + other[2]) - left
        height = min(self[1] + self[3], other[1] + other[3]) - top
        return Box(left, top, width, height) if width > 0 and height > 0 else None

    def nearest(self, point: Vec) -> Vec:
        return Vec(clamp(point.x, self.left, self.right), clamp(point.y, self.top, self.bottom))
