"""Picture formats. Animations are written a frame at a time, as Pillow would hold them all."""

import io
import itertools
import shutil
import struct
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from visualizer.core.errors import InputError
from visualizer.core.geometry import Region
from visualizer.core.progress import Progress, tracked
from visualizer.core.saving import png_chunk
from visualizer.figures.draw.drawing import Drawing
from visualizer.figures.draw.png_painter import paint_image
from visualizer.figures.draw.svg_painter import paint_svg

CLEAR_INDEX = 255
_EXACT_COLOURS = 128
_OPAQUE_FROM = 128
_PALETTE_SAMPLES = 5
_LONGEST_MS = 65_000
_KEEP, _CLEAR = 1, 2
"""What a GIF does with a frame before it draws the next."""
_FRAMES_A_SECOND = 50
_CODECS = {
    "mp4": "-c:v libx264 -crf 18 -preset fast -tune animation -movflags +faststart",
    "webm": "-c:v libvpx-vp9 -crf 24 -b:v 0 -deadline good -cpu-used 5",
}
# Players want even sides and this pixel format. The rest keeps the colours, and the same bytes.
# The colours are named in the filter, as a newer ffmpeg takes them from the frames and not flags.
_OUTPUT = (
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,fillborders=right={}:bottom={},"
    "scale=out_color_matrix=bt709,format=yuv420p,"
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
    "-threads 2 -fflags +bitexact -flags +bitexact"
)


class Frames(Protocol):
    """What an encoder is given: drawings on demand, so that only one or two are ever held."""

    scale: int
    alt: str
    milliseconds: Sequence[int]
    """How long each frame shows."""

    def drawing(self, index: int) -> Drawing: ...


def painted(frames: Frames, index: int) -> Image.Image:
    return paint_image(frames.drawing(index), frames.scale)


def each_painted(frames: Frames, progress: Progress) -> Iterator[tuple[Image.Image, int]]:
    """With its milliseconds."""
    for index, milliseconds in enumerate(tracked(frames.milliseconds, progress)):
        yield painted(frames, index), milliseconds


class GifPalette:
    """One for a whole GIF, so that nothing flickers. The commonest colours are kept exactly."""

    def __init__(self, samples: Sequence[Image.Image]) -> None:
        counts: Counter[tuple[int, ...]] = Counter()
        for sample in samples:
            found = sample.convert("RGB").getcolors(sample.width * sample.height) or []
            counts.update({colour: count for count, colour in found if isinstance(colour, tuple)})
        ranked = np.array([colour for colour, _ in counts.most_common()], np.uint8)
        if len(ranked) > CLEAR_INDEX:
            rare = Image.fromarray(ranked[None, _EXACT_COLOURS:])
            merged = rare.quantize(CLEAR_INDEX - _EXACT_COLOURS).getpalette() or []
            ranked = np.vstack([ranked[:_EXACT_COLOURS], np.array(merged, np.uint8).reshape(-1, 3)])
        self._colours = ranked[:CLEAR_INDEX].astype(np.float32)
        # Unused entries must differ from every colour, or Pillow would merge them with it.
        taken = set(map(bytes, ranked[:CLEAR_INDEX]))
        reds = (bytes([255, n >> 8, n & 255]) for n in range(512))
        spare = [colour for colour in reds if colour not in taken]
        self.table = (ranked[:CLEAR_INDEX].tobytes() + b"".join(spare))[: 3 * 256]
        self._last: tuple[NDArray[np.uint32], NDArray[np.uint8]] | None = None

    def indexed(self, frame: Image.Image) -> Image.Image:
        """Only the pixels that differ from the frame before are looked up."""
        pixels = np.frombuffer(frame.convert("RGBA").tobytes(), "<u4")
        before, indices = self._last or (~pixels, np.zeros(pixels.size, np.uint8))
        changed = np.flatnonzero(pixels != before)
        colours, places = np.unique(pixels[changed], return_inverse=True)
        indices[changed] = self._nearest(colours.view(np.uint8).reshape(-1, 4))[places]
        self._last = pixels, indices
        image = Image.frombytes("P", frame.size, indices.tobytes())
        image.putpalette(self.table)
        return image

    def _nearest(self, rgba: NDArray[np.uint8]) -> NDArray[np.uint8]:
        nearest = np.empty(len(rgba), np.uint8)
        lengths = (self._colours**2).sum(axis=1)
        for start in range(0, len(rgba), 1 << 14):
            # Every number here is a whole one under 2**24, so float32 gives the same
            # on any machine.
            block = rgba[start : start + (1 << 14), :3].astype(np.float32)
            distances = lengths - 2 * block @ self._colours.T
            nearest[start : start + len(block)] = distances.argmin(axis=1)
        nearest[rgba[:, 3] < _OPAQUE_FROM] = CLEAR_INDEX
        return nearest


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
        differs = (pixels != (~pixels if before is None else before)).any(2)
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
        place, delay = (*part.size, *region[:2]), (milliseconds, 1000)
        control = struct.pack(">5I2H2B", next(serials), *place, *delay, 0, 0)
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


def find_ffmpeg() -> str:
    if (program := shutil.which("ffmpeg")) is None:
        raise InputError(
            "a video needs ffmpeg, which is not on the PATH. Get it with `winget install ffmpeg` "
            "on Windows, `brew install ffmpeg` on macOS, or `apt install ffmpeg` on Debian and "
            "Ubuntu. Without it, .webp and .gif still work"
        )
    return program


def video(kind: str, frames: Frames, _: int, progress: Progress) -> bytes:
    width, height = painted(frames, 0).size
    source = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {_FRAMES_A_SECOND} -i -"
    options = f"-v error {source} {_OUTPUT.format(width % 2, height % 2)} {_CODECS[kind]}".split()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        out = Path(folder) / f"video.{kind}"
        command = [find_ffmpeg(), *options, str(out)]
        with (
            suppress(BrokenPipeError),  # Its own message says more.
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log) as ffmpeg,
        ):
            assert ffmpeg.stdin is not None
            ffmpeg.stdin.writelines(_at_a_steady_rate(frames, progress))
        if ffmpeg.returncode or not out.exists():
            log.seek(0)
            raise InputError(f"ffmpeg failed: {log.read().decode(errors='replace').strip()[-300:]}")
        return out.read_bytes()


def _at_a_steady_rate(frames: Frames, progress: Progress) -> Iterator[bytes]:
    elapsed = written = 0
    for image, milliseconds in each_painted(frames, progress):
        elapsed += milliseconds
        due = max(written + 1, round(elapsed * _FRAMES_A_SECOND / 1000))
        yield from itertools.repeat(image.convert("RGB").tobytes(), due - written)
        written = due


class PictureFormat(NamedTuple):
    is_animated: bool
    encode: Callable[[Frames, int, Progress], bytes]
    """A still format encodes the frame that it is given; an animated one, all."""
    check: Callable[[], object] = lambda: None
    """Raises if this machine cannot write it."""


def png_bytes(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _png(frames: Frames, index: int, _: Progress) -> bytes:
    return png_bytes(painted(frames, index))


def _svg(frames: Frames, index: int, _: Progress) -> bytes:
    return paint_svg(frames.drawing(index), frames.scale, frames.alt)


FORMATS = {
    ".png": PictureFormat(False, _png),
    ".svg": PictureFormat(False, _svg),
    ".gif": PictureFormat(True, gif),
    ".apng": PictureFormat(True, apng),
    ".webp": PictureFormat(True, webp),
    ".mp4": PictureFormat(True, partial(video, "mp4"), find_ffmpeg),
    ".webm": PictureFormat(True, partial(video, "webm"), find_ffmpeg),
}
