"""Exact geometry of a disc against solid pixels, near one place in a mask."""

import math
from typing import NamedTuple

import numpy as np

from visualizer.core.geometry import Box, Vec
from visualizer.masks.mask import Mask
from visualizer.masks.picture import Bits

# A longer move is swept in pieces, so that the pixels looked at stay near its line.
_PIECE_PX = 32
_SLACK = 1e-9


class Touch(NamedTuple):
    share: float
    """Of the move, at which it happens."""
    point: Vec
    normal: Vec
    """From the point to the disc's centre."""


def first_touch(mask: Mask, start: Vec, move: Vec, radius: float) -> Touch | None:
    """Where a disc that starts clear first meets a solid pixel."""
    pieces = math.ceil(move.length / _PIECE_PX)
    for piece in range(pieces):
        begin, step = start + move * (piece / pieces), move * (1 / pieces)
        area = Box.enclosing((begin, begin + step)).grown(radius)
        pixels, origin = _pixels_in(mask, area)
        if pixels is not None and (touch := _sweep(pixels, begin - origin, step, radius)):
            return Touch((piece + touch.share) / pieces, touch.point + origin, touch.normal)
    return None


def nearest_pixel_point(mask: Mask, centre: Vec, reach: float, solid: bool = True) -> Vec | None:
    """The closest point of any solid pixel, or of any free one, if it is nearer than `reach`."""
    left, top = (centre - Vec(reach, reach)).pixel
    right, bottom = (centre + Vec(reach + 1, reach + 1)).pixel
    rows, columns = np.nonzero(mask.region((left, top, right, bottom)) == solid)
    if not rows.size:
        return None
    xs = np.clip(centre.x, columns + left, columns + (left + 1))
    ys = np.clip(centre.y, rows + top, rows + (top + 1))
    best = np.hypot(xs - centre.x, ys - centre.y).argmin()
    point = Vec(float(xs[best]), float(ys[best]))
    return point if (point - centre).length < reach - _SLACK else None


def _pixels_in(mask: Mask, area: Box) -> tuple[Bits | None, Vec]:
    """With a border, so that every edge inside the area has both its pixels. None for all air."""
    (left, top), (right, bottom) = area.grown(1.5).origin.pixel, area.grown(2).end.pixel
    if mask.outside == "air" and not area.grown(1).touches(mask.bounds):
        return None, Vec(left, top)
    pixels = mask.region((left, top, right, bottom))
    return pixels if pixels.any() else None, Vec(left, top)


def _sweep(pixels: Bits, start: Vec, move: Vec, radius: float) -> Touch | None:
    upright = _against_edges(pixels.T, Vec(start.y, start.x), Vec(move.y, move.x), radius)
    touches = [
        _against_edges(pixels, start, move, radius),
        upright and Touch(upright.share, Vec(*upright.point[::-1]), Vec(*upright.normal[::-1])),
        _against_corners(pixels, start, move, radius),
    ]
    return min((touch for touch in touches if touch), key=lambda touch: touch.share, default=None)


def _against_edges(pixels: Bits, start: Vec, move: Vec, radius: float) -> Touch | None:
    """The level edges that face the move."""
    if not move.y:
        return None
    way = math.copysign(1, move.y)
    above, below = pixels[:-1], pixels[1:]
    rows, columns = np.nonzero(below > above if way > 0 else above > below)
    ahead = (rows + 1 - start.y) * way
    # Capped before the division, which a tiny move would make overflow.
    shares = np.clip(ahead - radius, 0, 2 * abs(move.y)) / abs(move.y)
    xs = start.x + move.x * shares
    hits = np.flatnonzero((ahead > 0) & (shares <= 1) & (xs >= columns) & (xs <= columns + 1))
    if not hits.size:
        return None
    first = hits[shares[hits].argmin()]
    return Touch(float(shares[first]), Vec(float(xs[first]), float(rows[first] + 1)), Vec(0, -way))


def _against_corners(pixels: Bits, start: Vec, move: Vec, radius: float) -> Touch | None:
    """Only corners that stick out can be met before an edge is."""
    solid = pixels.view(np.uint8)
    rows, columns = np.nonzero(
        solid[:-1, :-1] + solid[:-1, 1:] + solid[1:, :-1] + solid[1:, 1:] == 1
    )
    length, heading = move.length, move.unit()
    across, down = columns + 1 - start.x, rows + 1 - start.y
    along, aside = across * heading.x + down * heading.y, across * heading.y - down * heading.x
    # The slack lets a disc that slides along an edge pass the corner at its end.
    near = np.flatnonzero((along > 0) & (np.abs(aside) < radius - _SLACK))
    if not near.size:
        return None
    distances = along[near] - np.sqrt(radius**2 - aside[near] ** 2)
    share, first = max(0, float(distances.min())) / length, near[distances.argmin()]
    corner = Vec(float(columns[first] + 1), float(rows[first] + 1))
    return Touch(share, corner, (start + move * share - corner).unit()) if share <= 1 else None
