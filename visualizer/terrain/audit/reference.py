"""The points of a mask's outline, each with a reference normal that depends on no setting.

The reference follows the outline itself to both sides, so thin walls cannot mislead it, and takes
the longest stretch that a smooth curve still fits as closely as pixels can.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from visualizer.core import limits
from visualizer.core.geometry import Vec
from visualizer.core.progress import Progress, unwatched
from visualizer.terrain.masks.mask import Mask
from visualizer.terrain.masks.picture import Bits, Floats
from visualizer.terrain.normals.batch import Points

PREVIOUS_WITHIN_DEG = 20
_STRETCHES = (3, 5, 8, 12, 18, 27, 40)
"""Pixel edges to each side of the point."""
_TWISTS_FROM = 12
"""Shorter stretches hold too little to tell a twist from the stairs of pixels."""
_STAIRS_PX = 0.3
"""The root mean square by which pixel edges miss the smooth curve that they stand for."""
_SPECK_EDGES = 16
_CHUNK = 2048
_STRIP_PIXELS = 1 << 20


@dataclass(frozen=True, eq=False)
class Reference:
    mask: Mask
    points: Points
    """The middles of pixel edges."""
    normal_deg: Floats
    is_speck: Bits
    """On an outline of only a few pixels."""
    outline_edges: int
    """More than there are points, when the outline had to be sampled."""

    @property
    def previous_deg(self) -> Floats:
        """What a moving object would bring: the reference, off by an evenly spread amount."""
        spread = np.arange(len(self.points)) * (math.sqrt(5) - 1) / 2 % 1 * 2 - 1
        previous: Floats = np.round(self.normal_deg + PREVIOUS_WITHIN_DEG * spread, 3) % 360
        return previous

    def clear_of_frame(self, distance: float) -> Bits:
        x, y = self.points.real, self.points.imag
        across, down = np.minimum(x, self.mask.width - x), np.minimum(y, self.mask.height - y)
        return (across > distance) & (down > distance)

    def nearest(self, point: Vec) -> int:
        return int(np.abs(self.points - complex(*point)).argmin())

    def point(self, index: int) -> Vec:
        return Vec(float(self.points[index].real), float(self.points[index].imag))


def reference_of(mask: Mask, progress: Progress = unwatched, most: int = 0) -> Reference:
    most = most or limits.AUDIT_POINTS
    total = sum(int(np.count_nonzero(changes)) for _, _, changes in _changes(mask))
    middles, outwards = _edges(mask, every=math.ceil(total / most) or 1)
    reference, is_speck = np.empty(len(middles)), np.empty(len(middles), np.bool_)
    for start in range(0, len(middles), _CHUNK):
        progress(start / len(middles))
        chunk = slice(start, start + _CHUNK)
        reference[chunk], is_speck[chunk] = _normals_at(mask, middles[chunk], outwards[chunk])
    return Reference(mask, middles, reference, is_speck, total)


def reference_at(mask: Mask, edge_middle: Vec, outwards: Vec) -> float:
    found, _ = _normals_at(mask, np.array([complex(*edge_middle)]), np.array([complex(*outwards)]))
    return float(found[0])


def _changes(mask: Mask) -> Iterator[tuple[int, complex, Bits]]:
    """In strips: the first row, the way to the neighbour, and where the two differ."""
    rows = max(1, _STRIP_PIXELS // mask.width)
    for top in range(0, mask.height, rows):
        strip = mask.solid[top : top + rows + 1]
        yield top, 1, strip[:rows, :-1] != strip[:rows, 1:]
        yield top, 1j, strip[:-1] != strip[1:]


def _edges(mask: Mask, every: int) -> tuple[Points, Points]:
    middles, outwards, passed = [], [], 0
    for top, way, changes in _changes(mask):
        found = np.flatnonzero(changes)
        rows, columns = np.divmod(found[-passed % every :: every], max(changes.shape[1], 1))
        passed += len(found)
        middles.append(columns + 0.5 + 1j * (rows + top + 0.5) + way / 2)
        outwards.append(np.where(mask.solid[rows + top, columns], way, -way).astype(np.complex128))
    return np.concatenate(middles), np.concatenate(outwards)


def _normals_at(mask: Mask, middles: Points, outwards: Points) -> tuple[Floats, Bits]:
    reach = _STRETCHES[-1]
    ways = np.repeat([1j, -1j], len(middles))
    both = _trace(mask, np.tile(middles, 2), np.tile(outwards, 2), ways)
    ahead, behind = np.split(np.stack(list(itertools.islice(both, reach)), axis=1), 2)
    around = np.hstack([behind[:, ::-1], middles[:, None], ahead]) - middles[:, None]
    comes_back = (around[:, reach + 1 : reach + 1 + _SPECK_EDGES] == 0).any(axis=1)
    is_speck = comes_back & (ahead[:, 0] != middles)

    tangents, fitting = outwards * 1j, np.arange(len(middles))
    for stretch in _STRETCHES:
        tangent, misfit = _fit(around[fitting, reach - stretch : reach + stretch + 1])
        # Where not even the shortest stretch fits, as at a corner, it is still the best there is.
        fits = (misfit <= _STAIRS_PX) & ~is_speck[fitting]
        taken = (fits | (stretch == _STRETCHES[0])) & (tangent != 0)
        tangents[fitting[taken]] = tangent[taken]
        fitting = fitting[fits]
    return -np.angle(tangents / 1j, deg=True) % 360, is_speck


def _fit(stretches: Points) -> tuple[Points, Floats]:
    """For each row: the tangent at its middle of a circle with a twist, and the misfit."""
    reach = stretches.shape[1] // 2
    chord = stretches @ np.arange(-reach, reach + 1)
    heading = chord / np.maximum(np.abs(chord), 1e-9)
    local = stretches * heading.conj()[:, None]
    along, height = local.real, local.imag
    terms = [np.ones_like(along), along, along**2 + height**2, along * along * along]
    design = np.stack(terms if reach >= _TWISTS_FROM else terms[:3], axis=1)
    gram = design @ design.transpose(0, 2, 1) + 1e-6 * np.eye(design.shape[1])
    weights = np.linalg.solve(gram, design @ height[..., None])
    misses = height - (weights.transpose(0, 2, 1) @ design)[:, 0]
    return heading * (1 + 1j * weights[:, 1, 0]), np.sqrt((misses**2).mean(axis=1))


def _trace(mask: Mask, middles: Points, outwards: Points, way: Points) -> Iterator[Points]:
    """`outline.trace` for many edges at once. At the image's frame an edge stays put."""
    while True:
        onwards = outwards * way
        next_pixel = middles - outwards / 2 + onwards
        x, y = next_pixel.real, next_pixel.imag
        can_move = (x > 0) & (x < mask.width) & (y > 0) & (y < mask.height)
        turned = np.where(mask.solid_at(next_pixel), outwards, onwards)
        turned = np.where(mask.solid_at(next_pixel + outwards), -onwards, turned)
        middles = np.where(can_move, middles + (onwards + turned * way) / 2, middles)
        outwards = np.where(can_move, turned, outwards)
        yield middles
