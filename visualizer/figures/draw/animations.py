"""GIF, APNG and WebP, a frame at a time. Pillow's own writers would hold every frame."""

import io
import itertools
import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from visualizer.core.geometry import Region
from visualizer.core.progress import Progress
from visualizer.core.saving import png_chunk
from visualizer.figures.draw.frames import Frames, each_painted, painted
from visualizer.figures.draw.gif_palette import CLEAR_INDEX, GifPalette

_PALETTE_SAMPLES = 5
_LONGEST_MS = 65_000
_KEEP, _CLEAR = 1, 2
"""What a GIF does with a frame before it draws the next."""


class _Change(NamedTuple):
    image: Image.Image
    milliseconds: int
    region: Region
    is_same: NDArray[np.bool_]
    """Which pixels of the region are as in the frame before."""


def _changes(timed: Iterable[tuple[Image.Image, int]]) -> Iterator[_Change]:
    """Frames that are alike become one longer frame."""
    held: _Change | None = None
    before = None
    for image, milliseconds in timed:
        pixels = np.atleast_3d(np.asarray(image))
        differs = (
            np.ones(pixels.shape[:2], np.bool_) if before is None else (pixels != before).any(2)
        )
        before = pixels
        if held and not differs.any() and held.milliseconds + milliseconds <= _LONGEST_MS:
            held = held._replace(milliseconds=held.milliseconds + milliseconds)
            continue
        yield from [held] if held else []
        left, top, right, bottom = region = Image.fromarray(differs).getbbox() or (0, 0, 1, 1)
        held = _Change(image, milliseconds, region, ~differs[top:bottom, left:right])
    yield from [held] if held else []


def gif(frames: Frames, _: int, progress: Progress) -> bytes:
    last = len(frames.milliseconds) - 1
    chosen = sorted({last * part // (_PALETTE_SAMPLES - 1) for part in range(_PALETTE_SAMPLES)})
    samples = [painted(frames, index) for index in chosen]
    palette, is_transparent = GifPalette(samples), samples[0].mode == "RGBA"
    # Every frame uses this one table of 256 colours, and the animation loops for ever.
    screen = struct.pack("<2H3B", *samples[0].size, 0xF7, CLEAR_INDEX, 0)
    parts = [b"GIF89a", screen, palette.table, b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"]
    indexed = ((palette.indexed(image), ms) for image, ms in each_painted(frames, progress))
    for serial, (image, milliseconds, region, is_same) in enumerate(_changes(indexed)):
        if not is_transparent:
            image = image.crop(region)
            image.paste(CLEAR_INDEX, None, Image.fromarray(is_same))
        corner, disposal = ((0, 0), _CLEAR) if is_transparent else (region[:2], _KEEP)
        clear = {"transparency": CLEAR_INDEX} if serial or is_transparent else {}
        parts += GifImagePlugin.getdata(
            image, corner, duration=milliseconds, disposal=disposal, **clear
        )
    return b"".join(parts) + b";"


def apng(frames: Frames, _: int, progress: Progress) -> bytes:
    serials, header, body, count = itertools.count(), b"", [], 0
    for image, milliseconds, region, _same in _changes(each_painted(frames, progress)):
        (part := image.crop(region)).save(file := io.BytesIO(), "PNG")
        chunks = list(_chunks(file.getvalue()))
        pixels = b"".join(data for kind, data in chunks if kind == b"IDAT")
        control = struct.pack(
            ">5I2H2B", next(serials), *part.size, *region[:2], milliseconds, 1000, 0, 0
        )
        body.append(png_chunk(b"fcTL", control))
        if count:
            body.append(png_chunk(b"fdAT", struct.pack(">I", next(serials)) + pixels))
        else:
            header = png_chunk(*chunks[0])
            body.append(png_chunk(b"IDAT", pixels))
        count += 1
    animation = png_chunk(b"acTL", struct.pack(">2I", count, 0))
    return b"".join((b"\x89PNG\r\n\x1a\n", header, animation, *body, png_chunk(b"IEND", b"")))


def _chunks(png: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 8
    while at < len(png):
        length, kind = struct.unpack_from(">I4s", png, at)
        yield kind, png[at + 8 : at + 8 + length]
        at += length + 12


class _PaintedOnSeeking(Image.Image):
    """Pillow's WebP writer seeks through an image of many frames, and keeps none."""

    def __init__(self, frames: Frames, progress: Progress) -> None:
        super().__init__()
        self._frames, self._progress, self.n_frames = frames, progress, len(frames.milliseconds)
        self.seek(0)

    def seek(self, frame: int) -> None:
        self._progress(frame / self.n_frames)
        image = painted(self._frames, frame)
        self.im, self._mode, self._size = image.im, image.mode, image.size


def webp(frames: Frames, _: int, progress: Progress) -> bytes:
    file, delays = io.BytesIO(), list(frames.milliseconds)
    _PaintedOnSeeking(frames, progress).save(
        file, "WEBP", save_all=True, loop=0, duration=delays, lossless=True, quality=30, method=1
    )
    return file.getvalue()
