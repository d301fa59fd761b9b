"""A decoded image, in the few pixel layouts that the rest of the program deals with."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Region, Vec

Bits = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Floats = NDArray[np.float64]
ExactNormal = Callable[[Vec], float | None]
"""The true normal at a point, where an image was drawn from shapes and knows it."""

ONE_WAY = 2
"""The byte of a one-way pixel, in a picture that was drawn from a level."""

# Small enough to stay in the processor's cache, and to add nothing to peak memory.
_STRIP_PIXELS = 1 << 17


@dataclass(frozen=True, eq=False)
class Picture:
    image: Image.Image
    """RGB, RGBA or LA; or one byte a pixel, to be looked up in `table`."""
    table: Bytes | None = None
    """The RGBA colour of each of the 256 byte values."""
    exact_normal: ExactNormal | None = None
    notes: tuple[str, ...] = ()
    """What was left out or guessed, if it was drawn from a level."""
    origin: Vec | None = None
    """Of its corner in the world, likewise."""

    @property
    def width(self) -> int:
        return self.image.width

    @property
    def height(self) -> int:
        return self.image.height

    @property
    def has_palette(self) -> bool:
        return self.image.mode == "P"

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.width, self.height)

    def cropped(self, box: Box | None) -> "Picture":
        """Its top left corner becomes (0, 0)."""
        if box is None:
            return self
        left, top, right, bottom = map(round, (*box.origin, *box.end))
        if not (0 <= left < right <= self.width and 0 <= top < bottom <= self.height):
            raise InputError(
                f"the crop from ({left}, {top}) to ({right}, {bottom}) is not inside the image, "
                f"which is {self.width}x{self.height}"
            )
        exact, corner = self.exact_normal, Vec(left, top)
        shifted = None if exact is None else lambda point: exact(point + corner)
        return Picture(self.image.crop((left, top, right, bottom)), self.table, shifted, self.notes)

    def rgba_image(self) -> Image.Image:
        return Image.fromarray(self.rgba((0, 0, self.width, self.height)))

    def rgba(self, region: Region, stride: int = 1) -> Bytes:
        """The colour of every `stride`-th pixel of a region."""
        left, top, right, bottom = region
        size = (-((left - right) // stride), -((top - bottom) // stride))
        part = self.image.resize(size, Image.Resampling.NEAREST, region)
        if self.table is None:
            return np.asarray(part.convert("RGBA"))
        return self.table.take(np.asarray(part), axis=0)

    def colour_at(self, column: int, row: int) -> tuple[int, int, int, int]:
        red, green, blue, alpha = self.rgba((column, row, column + 1, row + 1))[0, 0].tolist()
        return red, green, blue, alpha

    def index_at(self, column: int, row: int) -> int:
        return int(np.asarray(self.image.crop((column, row, column + 1, row + 1)))[0, 0])


def strips(image: Image.Image) -> Iterator[tuple[slice, Image.Image]]:
    """The image in bands of rows, so that no conversion ever copies it whole."""
    rows = max(1, _STRIP_PIXELS // image.width)
    for top in range(0, image.height, rows):
        bottom = min(top + rows, image.height)
        yield slice(top, bottom), image.crop((0, top, image.width, bottom))


def pixels_where(image: Image.Image, test: Callable[[Image.Image], Bits]) -> Bits:
    found = np.empty((image.height, image.width), np.bool_)
    for rows, strip in strips(image):
        found[rows] = test(strip)
    return found
