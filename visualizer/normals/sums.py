"""The per-pixel methods: every solid pixel near the point pushes the normal away from itself."""

import math

import numpy as np

from visualizer.core.geometry import ZERO, Vec
from visualizer.masks.picture import Bits
from visualizer.normals.search import Estimate, Search
from visualizer.normals.steps import RowSummed


def disc(search: Search) -> Estimate:
    reach = math.floor(search.radius)
    total = ZERO
    for down in range(-reach, reach + 1):
        half = math.floor(math.sqrt(search.radius**2 - down**2))
        solid = _read_row(search, down, half)
        across = np.arange(-half, half + 1)[solid]
        total -= Vec(int(across.sum()), down * across.size)
        _record(search, down, solid, total)
    return _from_sum(total)


def sobel(search: Search) -> Estimate:
    total = ZERO
    for down in (-1, 0, 1):
        solid = _read_row(search, down, 1)
        left, middle, right = solid.tolist()
        total -= Vec((right - left) * (1 if down else 2), down * (left + 2 * middle + right))
        _record(search, down, solid, total)
    return _from_sum(total)


def _read_row(search: Search, down: int, half: int) -> Bits:
    column, row = search.point.pixel
    search.tests += 2 * half + 1
    return search.mask.region((column - half, row + down, column + half + 1, row + down + 1))[0, :]


def _record(search: Search, down: int, solid: Bits, total: Vec) -> None:
    column, row = search.point.pixel
    search.steps.append(RowSummed((column - solid.size // 2, row + down), solid.tobytes(), total))


def _from_sum(total: Vec) -> Estimate:
    return Estimate(total.degrees) if total.length else Estimate(None, trouble="balanced")
