"""The outline: the pixel edges between solid and free, inside the image."""

import math

import numpy as np

from visualizer.core.geometry import Vec
from visualizer.masks.mask import Mask

_BLOCK = 128


def nearest_outline_point(mask: Mask, point: Vec) -> Vec | None:
    """The closest point of the outline, however far; None when the mask has no outline."""
    lefts, tops = np.arange(0, mask.width, _BLOCK), np.arange(0, mask.height, _BLOCK)
    across = point.x - np.clip(point.x, lefts, lefts + _BLOCK)
    down = point.y - np.clip(point.y, tops, tops + _BLOCK)
    gaps = np.hypot(across, down[:, None]).ravel()

    # Blocks are searched from the nearest, until none can hold a closer point.
    best, best_distance = None, math.inf
    while gaps[block := int(gaps.argmin())] < best_distance:
        gaps[block] = math.inf
        row, column = divmod(block, len(lefts))
        for candidate in _nearest_in_block(mask, column * _BLOCK, row * _BLOCK, point):
            if (distance := (candidate - point).length) < best_distance:
                best, best_distance = candidate, distance
    return best


def _nearest_in_block(mask: Mask, left: int, top: int, point: Vec) -> list[Vec]:
    """The nearest point on an upright edge and on a level one, where the block has any."""
    pixels = mask.solid[top : top + _BLOCK + 1, left : left + _BLOCK + 1]
    if not pixels.any() or pixels.all():
        return []
    found = []
    for upright in (True, False):
        changes = pixels[:, 1:] != pixels[:, :-1] if upright else pixels[1:] != pixels[:-1]
        rows, columns = np.nonzero(changes)
        if rows.size:
            right, bottom = columns + (left + 1.0), rows + (top + 1.0)
            xs = right if upright else np.clip(point.x, right - 1, right)
            ys = np.clip(point.y, bottom - 1, bottom) if upright else bottom
            nearest = np.hypot(xs - point.x, ys - point.y).argmin()
            found.append(Vec(float(xs[nearest]), float(ys[nearest])))
    return found
