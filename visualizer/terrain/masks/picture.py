"""Reading an image file into one of the few pixel layouts that the rest of the program knows.

The cases that Pillow's own conversion gets wrong are put right here.
"""

import io
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, PngImagePlugin, UnidentifiedImageError

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike, open_for_reading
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
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_SIZE_AT = slice(16, 24)
_PNG_DEPTH_AT = 24
_UNDO_ORIENTATION = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}
_PILLOW_SETTINGS = threading.Lock()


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


def read_picture(path: PathLike) -> Picture:
    with blame(path), open_for_reading(path) as opened, _our_limits():
        file = opened if opened.seekable() else io.BytesIO(opened.read())
        header = file.read(_PNG_DEPTH_AT + 1)
        is_png = header.startswith(_PNG_SIGNATURE)
        depth = 8
        if is_png and len(header) > _PNG_DEPTH_AT:
            limits.check_image_size(*np.frombuffer(header[_PNG_SIZE_AT], ">u4").tolist())
            depth = header[_PNG_DEPTH_AT]
        try:
            return _decode(file, depth)
        except InputError:
            raise
        except UnidentifiedImageError:
            if is_png:
                raise InputError("the PNG is cut off or damaged in its header") from None
            raise InputError("this is not an image in any known format") from None
        except MemoryError:
            raise InputError("there is not enough memory for this image") from None
        except Exception as error:  # Pillow's decoders raise many kinds on damaged data.
            raise InputError(f"the image is cut off or damaged ({error})") from None


@contextmanager
def _our_limits() -> Iterator[None]:
    """Pillow refuses valid files that are within our limits; lift its own while we read."""
    with _PILLOW_SETTINGS, warnings.catch_warnings(action="ignore"):
        before = Image.MAX_IMAGE_PIXELS, PngImagePlugin.MAX_TEXT_CHUNK
        Image.MAX_IMAGE_PIXELS, PngImagePlugin.MAX_TEXT_CHUNK = None, limits.TEXT_FILE_BYTES
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS, PngImagePlugin.MAX_TEXT_CHUNK = before


def _decode(file: BinaryIO, depth: int) -> Picture:
    image: Image.Image = Image.open(file)
    limits.check_image_size(*image.size)
    if image.format == "TIFF":
        image = _as_stored(image)
    key = image.info.get("transparency")
    if image.mode == "RGB" and key is not None:
        return _keyed_colour(file, key, depth)
    image.load()
    if image.mode == "P":
        return Picture(image, _palette_table(image))
    if image.mode in ("1", "L"):
        return Picture(image if image.mode == "L" else image.convert("L"), _grey_table(key, depth))
    if image.mode.startswith(("I", "F")):
        return _deep_grey(image, key)
    if image.mode in ("RGB", "RGBA", "LA"):
        return Picture(image)
    return Picture(image.convert("RGBA"))


def _as_stored(image: Image.Image) -> Image.Image:
    """Games' loaders ignore a file's orientation. So does Pillow, but for a TIFF."""
    undo = _UNDO_ORIENTATION.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    return image if undo is None else image.transpose(undo)


def _palette_table(image: Image.Image) -> Bytes:
    entries = image.crop((0, 0, 256, 1))
    entries.putdata(range(256))
    return np.asarray(entries.convert("RGBA")).reshape(256, 4)


def _grey_table(key: int | None = None, depth: int = 8) -> Bytes:
    table = np.full((256, 4), 255, np.uint8)
    table[:, :3] = np.arange(256)[:, None]
    if key is not None:
        # Pillow stretches 2- and 4-bit pixels to 0-255, but not the key that goes with them.
        top = (1 << depth) - 1
        table[(key & top) * 255 // top, 3] = 0
    return table


def _deep_grey(image: Image.Image, key: int | None) -> Picture:
    """Scale to 8 bits, where Pillow would clip. The key is compared at full depth."""
    white = 65535.0
    if image.mode in ("I", "F"):
        # These carry no depth, so take the smallest usual scale that holds the brightest pixel.
        brightest = max(np.nanmax(np.asarray(strip)) for _, strip in strips(image))
        white = next((top for top in (1.0, 255.0, 65535.0) if brightest <= top), float(brightest))
    levels = np.empty((image.height, image.width), np.uint8)
    for rows, strip in strips(image):
        values = np.asarray(strip)
        if values.itemsize == 2:
            levels[rows] = values >> 8
        else:
            levels[rows] = np.nan_to_num(values * (255 / white)).round().clip(0, 255)
    grey = Image.fromarray(levels)
    if key is None:
        return Picture(grey, _grey_table())
    clear = pixels_where(image, lambda strip: np.asarray(strip) == key)
    image.close()
    return _with_clear_pixels(grey, clear)


def _keyed_colour(file: BinaryIO, key: Sequence[int], depth: int) -> Picture:
    image = Image.open(file)
    if depth < 16:
        return _with_clear_pixels(image, _pixels_equal(image, [part & 255 for part in key]))
    # Pillow keeps only the high byte of each sample. Read as little-endian, it keeps the low one.
    image.tile = [tile._replace(args="RGB;16L") for tile in image.tile]
    clear = _pixels_equal(image, [part & 255 for part in key])
    image = Image.open(file)
    clear &= _pixels_equal(image, [part >> 8 for part in key])
    return _with_clear_pixels(image, clear)


def _pixels_equal(image: Image.Image, colour: Sequence[int]) -> Bits:
    def matches(strip: Image.Image) -> Bits:
        red, green, blue = (np.asarray(band) for band in strip.split())
        same: Bits = (red == colour[0]) & (green == colour[1]) & (blue == colour[2])
        return same

    return pixels_where(image, matches)


def _with_clear_pixels(image: Image.Image, clear: Bits) -> Picture:
    alpha = clear.view(np.uint8)
    alpha -= 1  # In place: clear wraps to 0 and opaque to 255.
    image.info.pop("transparency", None)
    image.putalpha(Image.fromarray(alpha))
    return Picture(image)
