"""Where a box may be. Each solid, widened by the box, is a convex region its corner must avoid."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.referee.solids import OUTWARD, Solid, slope_of

TOUCHING_PX = 0.01
"""A box this shallow in a solid merely touches it."""


class Face(NamedTuple):
    normal: Vec
    offset: float

    def depth(self, point: Vec) -> float:
        return self.offset - self.normal[0] * point[0] - self.normal[1] * point[1]


class Forbidden(NamedTuple):
    """The places of a box's top left corner at which it overlaps one solid."""

    solid: Solid
    faces: tuple[Face, ...]
    movement: Vec = ZERO

    def holds(self, corner: Vec) -> bool:
        return all(face.depth(corner) > TOUCHING_PX for face in self.faces)

    def corners(self) -> Iterator[Vec]:
        for one, other in itertools.combinations(self.faces, 2):
            corner = _crossing(one, other)
            if corner and all(face.depth(corner) > -TOUCHING_PX for face in self.faces):
                yield corner

    def entry(self, start: Vec, end: Vec) -> float | None:
        """The share of a straight move at which it comes into the region, if it does."""
        enter, leave = 0.0, 1.0
        for face in self.faces:
            before, after = face.depth(start) - TOUCHING_PX, face.depth(end) - TOUCHING_PX
            if before <= 0 and after <= 0:
                return None
            if before <= 0:
                enter = max(enter, before / (before - after))
            elif after <= 0:
                leave = min(leave, before / (before - after))
        return enter if enter < leave else None


def forbidden_by(solid: Solid, size: Vec, movement: Vec = ZERO) -> Forbidden:
    box, faces = solid.box, []
    if solid.tile and solid.tile.slope:
        slope = slope_of(solid.tile, box)
        box, normal = Box.enclosing(slope.region), slope.normal
        tested_corner = slope.corner_of(Box(0, 0, *size))
        faces.append(Face(normal, normal.dot(slope.part.centre - tested_corner)))
    faces += [
        Face(Vec(0, -1), size.y - box.top),
        Face(Vec(0, 1), box.bottom),
        Face(Vec(-1, 0), size.x - box.left),
        Face(Vec(1, 0), box.right),
    ]
    return Forbidden(solid, tuple(faces), movement)


def blocking_face(one_way: Solid, size: Vec) -> Face:
    faces = forbidden_by(one_way, size).faces
    outward = next((way for side, way in OUTWARD.items() if side == one_way.one_way), None)
    return next((face for face in faces if face.normal == outward), faces[0])


def can_get(start: Vec, end: Vec, regions: Sequence[Forbidden]) -> bool:
    """Straight, or along one axis and then the other, which is how a corner is rounded.

    A region that has moved sees the start moved with it.
    """

    def is_clear(region: Forbidden, turn: Callable[[Vec], Vec]) -> bool:
        begin = start + region.movement
        return region.entry(begin, turn(begin)) is None and region.entry(turn(begin), end) is None

    turns: tuple[Callable[[Vec], Vec], ...] = (
        lambda begin: begin,
        lambda begin: Vec(begin.x, end.y),
        lambda begin: Vec(end.x, begin.y),
    )
    return any(all(is_clear(region, turn) for region in regions) for turn in turns)


def places_near(point: Vec, regions: Sequence[Forbidden], within: float) -> Iterator[Vec]:
    """Every place that could be the nearest clear one: on one face, or where two cross."""
    every = dict.fromkeys(face for region in regions for face in region.faces)
    faces = [face for face in every if abs(face.depth(point)) <= within]
    yield point
    yield from (point + face.normal * face.depth(point) for face in faces)
    yield from filter(None, itertools.starmap(_crossing, itertools.combinations(faces, 2)))


def _crossing(first: Face, second: Face) -> Vec | None:
    (one, near), (other, far) = first, second
    if abs(determinant := one.x * other.y - one.y * other.x) <= 1e-9:
        return None
    return Vec(near * other.y - far * one.y, far * one.x - near * other.x) * (1 / determinant)
