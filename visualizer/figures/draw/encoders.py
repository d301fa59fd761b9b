"""The registry of picture formats, each turning frames into the bytes of a file."""

import io
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from PIL import Image

from visualizer.core.progress import Progress
from visualizer.figures.draw.drawing import Drawing
from visualizer.figures.draw.gif_palette import CLEAR_INDEX, GifPalette
from visualizer.figures.draw.png_painter import paint_image
from visualizer.figures.draw.svg_painter import paint_svg

_PALETTE_SAMPLES = 5


class Frames(Protocol):
    scale: int
    alt: str
    milliseconds: Sequence[int]
    """How long each frame shows."""

    def drawing(self, index: int) -> Drawing: ...


class Format(NamedTuple):
    is_animated: bool
    encode: Callable[[Frames, int, Progress], bytes]
    """A still format encodes the frame that it is given; an animated one, all."""


def png_bytes(image: Image.Image) -> bytes:
    return _saved([image], "PNG")


def _saved(images: Sequence[Image.Image], kind: str, **options: Any) -> bytes:
    file = io.BytesIO()
    if options:
        options |= {"save_all": True, "append_images": images[1:], "loop": 0}
    images[0].save(file, kind, **options)
    return file.getvalue()


def _paint(frames: Frames, index: int) -> Image.Image:
    return paint_image(frames.drawing(index), frames.scale)


def _all(
    frames: Frames,
    progress: Progress,
    convert: Callable[[Image.Image], Image.Image] = lambda image: image,
) -> list[Image.Image]:
    images = []
    for index in range(len(frames.milliseconds)):
        progress(index / len(frames.milliseconds))
        images.append(convert(_paint(frames, index)))
    return images


def _png(frames: Frames, index: int, _: Progress) -> bytes:
    return png_bytes(_paint(frames, index))


def _svg(frames: Frames, index: int, _: Progress) -> bytes:
    return paint_svg(frames.drawing(index), frames.scale, frames.alt)


def _gif(frames: Frames, _: int, progress: Progress) -> bytes:
    last = len(frames.milliseconds) - 1
    chosen = sorted({last * part // (_PALETTE_SAMPLES - 1) for part in range(_PALETTE_SAMPLES)})
    samples = [_paint(frames, index) for index in chosen]
    palette = GifPalette(samples)
    options: dict[str, Any] = {"palette": palette.table, "optimize": True}
    if samples[0].mode == "RGBA":
        options = {
            "palette": palette.table,
            "optimize": False,
            "transparency": CLEAR_INDEX,
            "disposal": 2,
        }
    return _saved(
        _all(frames, progress, palette.indexed),
        "GIF",
        duration=list(frames.milliseconds),
        **options,
    )


def _apng(frames: Frames, _: int, progress: Progress) -> bytes:
    return _saved(_all(frames, progress), "PNG", duration=list(frames.milliseconds))


def _webp(frames: Frames, _: int, progress: Progress) -> bytes:
    quick = {"lossless": True, "quality": 30, "method": 1}
    return _saved(_all(frames, progress), "WEBP", duration=list(frames.milliseconds), **quick)


FORMATS = {
    ".png": Format(False, _png),
    ".svg": Format(False, _svg),
    ".gif": Format(True, _gif),
    ".apng": Format(True, _apng),
    ".webp": Format(True, _webp),
}
