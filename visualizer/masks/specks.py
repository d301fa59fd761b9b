"""Finding specks and holes: small groups of pixels that join no larger one."""

import numpy as np
from numpy.typing import NDArray

from visualizer.masks.picture import Bits

Indices = NDArray[np.int64]
_STRIP_PIXELS = 1 << 22


def cleaned(solid: Bits, fewest: int, outside: str) -> Bits:
    """Without its specks, and then its holes, of fewer pixels than this.

    As on the outline, solid pixels that touch at a corner are joined, and free ones are not.
    A group at the frame is kept when what lies outside is the same.
    """
    solid = solid.copy()
    for value in (True, False):
        goes_on = outside in ("extend", "solid" if value else "air")
        for row, first, end in _small_runs(solid, value, fewest, goes_on).tolist():
            solid[row, first:end] = not value
    return solid


def _small_runs(solid: Bits, value: bool, fewest: int, goes_on: bool) -> Indices:
    height, width = solid.shape
    rows, firsts, lasts, groups = connected_runs(solid, value, corner=int(value))
    sizes = np.bincount(groups, lasts - firsts)
    if goes_on:
        sizes[groups[(rows == 0) | (rows == height - 1) | (firsts == 0) | (lasts == width)]] = (
            fewest
        )
    return np.stack([rows, firsts, lasts], axis=1)[sizes[groups] < fewest]


def connected_runs(
    solid: Bits, value: bool, corner: int
) -> tuple[Indices, Indices, Indices, Indices]:
    """The row, first column, end column and group of each run. `corner` is 1 to join diagonals."""
    pitch = solid.shape[1] + 2
    starts, ends = _runs(solid, value, pitch)
    return starts // pitch, starts % pitch, ends % pitch, _groups(starts, ends, pitch, corner)


def _runs(solid: Bits, value: bool, pitch: int) -> tuple[Indices, Indices]:
    """Where each stretch of a row begins and ends, as row * pitch + column."""
    rows, found = max(1, _STRIP_PIXELS // pitch), []
    for top in range(0, len(solid), rows):
        padded = np.pad(solid[top : top + rows] == value, ((0, 0), (1, 1))).ravel()
        found.append(np.flatnonzero(padded[1:] != padded[:-1]) + top * pitch)
    edges = np.concatenate(found)
    return edges[::2], edges[1::2]


def _groups(starts: Indices, ends: Indices, pitch: int, corner: int) -> Indices:
    """For each run, the first run that it is joined to."""
    first = np.searchsorted(ends, starts + pitch - corner, "right")
    counts = np.maximum(np.searchsorted(starts, ends + pitch + corner, "left") - first, 0)
    upper = np.repeat(np.arange(len(starts)), counts)
    lower = np.repeat(first - (np.cumsum(counts) - counts), counts) + np.arange(len(upper))
    groups = np.arange(len(starts))
    while len(upper):
        np.minimum.at(groups, np.maximum(upper, lower), np.minimum(upper, lower))
        while ((roots := groups[groups]) != groups).any():
            groups = roots
        is_apart = groups[upper] != groups[lower]
        upper, lower = groups[upper[is_apart]], groups[lower[is_apart]]
    return groups
