"""Where a sprite overlaps terrain: the pixels, their contacts, and the shortest way out."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from visualizer.core.geometry import ZERO, Vec
from visualizer.terrain.masks.mask import Mask, connected_runs
from visualizer.terrain.masks.picture import Bits, Floats
from visualizer.terrain.masks.sprite import Sprite

_MOST_CONTACTS = 4
_BLUR_PX = 3
_FIRST_REACH = 12
# The faces of a corner differ by more than this, and the two ends of a dent in a hill by less.
_CORNER_DEG = 50
_NEIGHBOURS = ((1, 0), (-1, 0), (0, 1), (0, -1))


class ContactPatch(NamedTuple):
    point: Vec
    """On the terrain's outline, unless the sprite is so deep that it covers none of that."""
    facing: Vec
    """Roughly out of the terrain, or zero."""
    pixels: int


@dataclass(frozen=True, eq=False)
class Overlap:
    sprite: Sprite
    centre: Vec
    pixels: Bits = field(repr=False)
    """Of the sprite's."""
    contacts: tuple[ContactPatch, ...] = ()
    """The largest first."""
    way_out: Vec | None = ZERO
    """None if there is no room nearby."""
    gradient: Vec = ZERO
    """How much less the overlap is a pixel to the right than to the left, and below than above."""

    @property
    def corner(self) -> Vec:
        return Vec(*self.sprite.pixel_corner(self.centre))

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.pixels))

    @property
    def first_pixel(self) -> Vec | None:
        """In reading order, which is the one that most engines return."""
        row, column = divmod(int(self.pixels.argmax()), self.pixels.shape[1])
        return self.corner + Vec(column, row) if self.count else None


def overlap_at(terrain: Mask, sprite: Sprite, centre: Vec) -> Overlap:
    left, top = sprite.pixel_corner(centre)
    pixels = sprite.overlap(terrain, left, top)
    if not pixels.any():
        return Overlap(sprite, centre, pixels)
    right_of, left_of, below, above = (
        int(np.count_nonzero(sprite.overlap(terrain, left + x, top + y))) for x, y in _NEIGHBOURS
    )
    out = way_out(terrain, sprite, centre)
    contacts = contacts_at(terrain, sprite, left, top, out or ZERO)
    return Overlap(sprite, centre, pixels, contacts, out, Vec(left_of - right_of, above - below))


def furthest_way_out(sprite: Sprite) -> int:
    return int(max(sprite.size)) + 32


def way_out(terrain: Mask, sprite: Sprite, centre: Vec) -> Vec | None:
    """The shortest move after which it overlaps nothing, with pixels taken as squares."""
    (x, y), reach, furthest = sprite.box_at(centre).origin, _FIRST_REACH, furthest_way_out(sprite)
    while True:
        left, top = math.floor(x) - reach, math.floor(y) - reach
        free = _free_places(terrain, sprite, left, top, 2 * reach + 2)
        # Between two pixels it is free only if it is free on both, and it then need not move.
        across, down = (np.arange(2 * reach + 2) + at for at in (left - x, top - y))
        if x % 1:
            free = np.column_stack([free, free[:, reach] & free[:, reach + 1]])
            across = np.append(across, 0)
        if y % 1:
            free, down = np.vstack([free, free[reach] & free[reach + 1]]), np.append(down, 0)
        lengths = np.where(free, np.hypot(across, down[:, None]), np.inf)
        row, column = divmod(int(lengths.argmin()), len(across))
        if (length := lengths[row, column]) <= reach:
            return Vec(float(across[column]), float(down[row]))
        if reach >= furthest:
            return None
        reach = min(math.ceil(length) if math.isfinite(length) else 3 * reach, furthest)


def _free_places(terrain: Mask, sprite: Sprite, left: int, top: int, side: int) -> Bits:
    """For each corner in a square. The overlaps are a correlation, so one transform gives all."""
    width, height = sprite.mask.width + side - 1, sprite.mask.height + side - 1
    ground = terrain.region((left, top, left + width, top + height))
    shape = -(-height // 16) * 16, -(-width // 16) * 16
    spectra = [np.fft.rfft2(each, shape) for each in (ground, sprite.mask.solid)]
    overlaps = np.fft.irfft2(spectra[0] * spectra[1].conj(), shape)
    return np.asarray(overlaps[:side, :side] < 0.5)


class _Edges(NamedTuple):
    """Sides of overlapping pixels that are on the terrain's outline."""

    middles: Floats
    faces: Floats
    normals: Floats
    """Of the terrain there, with its stairs smoothed."""

    def where(self, chosen: Bits) -> "_Edges":
        return _Edges(*(part[chosen] for part in self))


def contacts_at(
    terrain: Mask, sprite: Sprite, left: int, top: int, out: Vec
) -> tuple[ContactPatch, ...]:
    """`out` is the way by which the sprite leaves."""
    pixels = sprite.overlap(terrain, left, top)
    (height, width), pad = pixels.shape, _BLUR_PX
    ground = terrain.region((left - pad, top - pad, left + width + pad, top + height + pad))
    labels, found = _labelled(pixels), list[ContactPatch]()
    sizes = np.bincount(labels[pixels])
    for label in np.argsort(-sizes)[: min(np.count_nonzero(sizes), _MOST_CONTACTS)]:
        own = np.argwhere(pixels & (labels == label))[:, ::-1]
        edges = _edges_of(own, ground)
        # Of a thin wall's two sides, it is the one that the sprite leaves by.
        if (is_near := edges.normals @ out > -0.3 * out.length).any():
            edges = edges.where(is_near)
        sides = _sides_of(edges)
        nearest = np.argmin([_distances(own + 0.5, side) for side in sides], axis=0)
        found += (_contact(own[nearest == i], s) for i, s in enumerate(sides) if i in nearest)
    found.sort(key=lambda contact: -contact.pixels)
    return tuple(c._replace(point=c.point + Vec(left, top)) for c in found[:_MOST_CONTACTS])


def _labelled(pixels: Bits) -> NDArray[np.int64]:
    """A graze along a slope touches a row of separate stairs, which are joined here."""
    grown = pixels.copy()
    for _ in range(3):
        grown[1:] |= grown[:-1].copy()
        grown[:, 1:] |= grown[:, :-1].copy()
    labels = np.zeros(pixels.shape, np.int64)
    for row, first, end, group in zip(*connected_runs(grown, True, corner=1), strict=True):
        labels[row, first:end] = group
    return labels


def _edges_of(own: NDArray[np.int64], ground: Bits) -> _Edges:
    columns, rows = (own + _BLUR_PX).T
    opens = [(own[~ground[rows + y, columns + x]], (x, y)) for x, y in _NEIGHBOURS]
    at = np.concatenate([places for places, _ in opens])
    faces = np.concatenate([np.tile(face, (len(places), 1)) for places, face in opens]) * 1.0
    around = np.argwhere(np.ones((2 * _BLUR_PX + 1,) * 2)) - _BLUR_PX
    around = around[np.hypot(*around.T) <= _BLUR_PX + 0.2]
    xs, ys = (at[:, None, axis] + _BLUR_PX + around[:, axis] for axis in (0, 1))
    # The face itself decides in a wall so thin that both its sides are open.
    normals = ~ground[ys, xs] @ around * 1.0 + 2 * faces
    normals = np.where((normals * faces).sum(1, keepdims=True) > 0, normals, faces)
    return _Edges(at + 0.5 + faces / 2, faces, normals / np.hypot(*normals.T)[:, None])


def _sides_of(edges: _Edges) -> list[_Edges]:
    """Two where the surface folds round the sprite, as in a corner."""
    if len(edges.normals) < 4:
        return [edges]
    mean = edges.normals.mean(0)
    turns = np.arctan2(edges.normals @ (mean[1], -mean[0]), edges.normals @ mean)
    is_first = turns < sum(np.percentile(turns, (5, 95))) / 2
    if min(is_first.sum(), (~is_first).sum()) < 2:
        return [edges]
    one, other = edges.where(is_first), edges.where(~is_first)
    apart = math.degrees(np.median(turns[~is_first]) - np.median(turns[is_first]))
    between = one.middles.mean(0) - other.middles.mean(0)
    is_hollow = between @ (one.normals.mean(0) - other.normals.mean(0)) < 0
    return [one, other] if apart > _CORNER_DEG and is_hollow else [edges]


def _distances(points: NDArray[Any], edges: _Edges) -> Floats:
    """To a few of the edges, which is enough to tell two sides apart."""
    some = edges.middles[:: max(1, len(edges.middles) // 16)]
    return np.asarray(np.abs(points[:, None] - some).sum(2).min(1, initial=np.inf))


def _contact(own: NDArray[np.int64], edges: _Edges) -> ContactPatch:
    """The point of the outline that is nearest to the middle of the pixels."""
    middle = own.mean(0) + 0.5
    if not len(edges.middles):
        return ContactPatch(Vec(*middle.tolist()), ZERO, len(own))
    half = 0.5 - np.abs(edges.faces) / 2
    points = np.clip(middle, edges.middles - half, edges.middles + half)
    best = np.hypot(*(points - middle).T).argmin()
    point, facing = Vec(*points[best].round(3).tolist()), Vec(*edges.normals[best].tolist())
    return ContactPatch(point, facing, len(own))
