"""A collision mask: which pixels are solid, what lies beyond the image, and cleaning its specks."""

import io

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from visualizer.core.errors import InputError, choose
from visualizer.core.geometry import Box, Region
from visualizer.terrain.masks.picture import Bits, ExactNormal, Floats, Picture
from visualizer.terrain.masks.rules import SolidRule

Indices = NDArray[np.int64]
_STRIP_PIXELS = 1 << 22
OUTSIDES = {
    "air": "everything beyond the image is free",
    "solid": "everything beyond the image is solid",
    "extend": "the border pixels go on for ever",
}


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
        is_at_frame = (rows == 0) | (rows == height - 1) | (firsts == 0) | (lasts == width)
        sizes[groups[is_at_frame]] = fewest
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


class Mask:
    """Solid and free pixels. `solid` is any 2D array of truth values, indexed [row, column]."""

    def __init__(self, solid: ArrayLike, *, outside: str = "air", rule: str = "") -> None:
        self.solid: Bits = np.ascontiguousarray(solid, dtype=np.bool_)
        if self.solid.ndim != 2 or self.solid.size == 0:
            raise InputError("a mask needs a 2D array of at least one pixel")
        # Pillow stores True as 255, which would spoil any sum over the bytes.
        if (stored := self.solid.view(np.uint8)).max() > 1:
            self.solid = stored != 0
        self.height: int = self.solid.shape[0]
        self.width: int = self.solid.shape[1]
        self.outside = choose("outside", outside, OUTSIDES)
        self.rule = rule
        self.exact_normal: ExactNormal | None = None
        self.notes: tuple[str, ...] = ()
        self.edits: list[Region] = []
        """Each part that was painted in place, so that what was made from it can catch up."""

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.width, self.height)

    @property
    def solid_pixels(self) -> int:
        return int(np.count_nonzero(self.solid))

    def covers(self, column: int, row: int) -> bool:
        return 0 <= column < self.width and 0 <= row < self.height

    def is_solid(self, column: int, row: int) -> bool:
        if not self.covers(column, row):
            if self.outside != "extend":
                return self.outside == "solid"
            column, row = min(max(column, 0), self.width - 1), min(max(row, 0), self.height - 1)
        return self.solid.item(row, column)

    def solid_at(self, points: NDArray[np.complex128]) -> Bits:
        """`is_solid` for the pixel under each point x + iy."""
        pairs = points.view(np.float64)
        if not pairs.size or (pairs.min() >= 0 and self._holds(pairs)):
            whole = pairs.astype(np.int32)
            return self.solid.take(whole[1::2] * self.width + whole[::2])
        columns, rows = np.floor(points.real), np.floor(points.imag)
        in_columns, in_rows = columns.clip(0, self.width - 1), rows.clip(0, self.height - 1)
        found: Bits = self.solid.take((in_rows * self.width + in_columns).astype(np.intp))
        if self.outside != "extend":
            found[(columns != in_columns) | (rows != in_rows)] = self.outside == "solid"
        return found

    def _holds(self, pairs: Floats) -> bool:
        # One pass over both coordinates is enough for most points, and much quicker.
        return bool(
            pairs.max() < min(self.width, self.height)
            or (pairs[::2].max() < self.width and pairs[1::2].max() < self.height)
        )

    def region(self, region: Region) -> Bits:
        """The pixels of a rectangle, which may reach outside the image."""
        left, top, right, bottom = region
        if left >= 0 and top >= 0 and right <= self.width and bottom <= self.height:
            return self.solid[top:bottom, left:right]
        columns, rows = np.arange(left, right), np.arange(top, bottom)
        in_columns, in_rows = columns.clip(0, self.width - 1), rows.clip(0, self.height - 1)
        pixels: Bits = self.solid[np.ix_(in_rows, in_columns)]
        if self.outside != "extend":
            pixels[rows != in_rows] = pixels[:, columns != in_columns] = self.outside == "solid"
        return pixels

    def paint(self, region: Region, where: Bits, solid: Bits) -> int:
        """Set some pixels of a region, in place. Returns how many more are now solid."""
        if (inside := Box.between(*region).overlap(self.bounds)) is None:
            return 0
        (x, y, width, height), (left, top, *_) = map(int, inside), region
        part = np.s_[y - top : y - top + height, x - left : x - left + width]
        pixels = self.solid[y : y + height, x : x + width]
        before = np.count_nonzero(pixels)
        np.copyto(pixels, solid[part], where=where[part])
        self.edits.append((x, y, x + width, y + height))
        return int(np.count_nonzero(pixels) - before)

    def warning(self) -> str | None:
        """Why this mask has no surface, if it has none."""
        return no_surface_warning(self.solid_pixels, self.solid.size)

    def to_png(self) -> bytes:
        """Black for solid and white for free, which `auto` reads back the same."""
        rows = ~np.packbits(self.solid, axis=1)
        file = io.BytesIO()
        Image.frombytes("1", (self.width, self.height), rows.tobytes()).save(file, "PNG")
        return file.getvalue()


def make_mask(
    picture: Picture, rule: SolidRule, invert: bool, outside: str, clean: int = 0
) -> Mask:
    solid = rule.solid_pixels(picture)
    if invert:
        np.logical_not(solid, out=solid)
    solid = cleaned(solid, clean, outside) if clean > 1 else solid
    mask = Mask(solid, outside=outside, rule=str(rule))
    mask.exact_normal = None if invert else picture.exact_normal
    mask.notes = picture.notes
    return mask


def no_surface_warning(solid_pixels: int, pixels: int) -> str | None:
    if 0 < solid_pixels < pixels:
        return None
    what = "Everything" if solid_pixels else "Nothing"
    return f"{what} is solid, so there is no surface. Try another solid rule."
