"""The shapes that are drawn in Tiled, as outlines."""

import math

from visualizer.core.geometry import Box, Vec, direction
from visualizer.formats.tiled import model
from visualizer.scenes.model.level import turned
from visualizer.scenes.model.outlines import Outline

_CLOSED_WITHIN_PX = 0.5


def outline_of(shape: model.Object) -> Outline:
    """A polyline stays open, unless it ends where it began."""
    box, drawn = Box(0, 0, shape.width, shape.height), shape.polygon or shape.polyline or ()
    points = [Vec(point.x, point.y) for point in drawn] or list(box.corners)
    if shape.ellipse or shape.capsule:
        radii = Vec(*[min(box.size) / 2] * 2) if shape.capsule else box.size * 0.5
        straight = box.size * 0.5 - radii
        points = [
            box.centre
            + Vec(
                x * radii.x + math.copysign(straight.x, x),
                y * radii.y + math.copysign(straight.y, y),
            )
            for x, y in (direction(degrees + 2.5) for degrees in range(0, 360, 5))
        ]
    is_shut = len(points) > 3 and (points[0] - points[-1]).length <= _CLOSED_WITHIN_PX
    is_open = len(points) < 3 or (shape.shape == "polyline" and not is_shut)
    kept = points[:-1] if is_shut and drawn else points
    return Outline(
        tuple(
            Vec(shape.x, shape.y) + turned(p, -shape.rotation) for p in kept * (1 + (len(kept) < 2))
        ),
        is_open,
    )
