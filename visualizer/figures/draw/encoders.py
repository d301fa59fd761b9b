"""The registry of picture formats, each turning frames into the bytes of a file."""

import io
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PIL import Image

from visualizer.core.progress import Progress
from visualizer.figures.draw import animations
from visualizer.figures.draw.animations import Frames, painted
from visualizer.figures.draw.svg_painter import paint_svg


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
    ".gif": PictureFormat(True, animations.gif),
    ".apng": PictureFormat(True, animations.apng),
    ".webp": PictureFormat(True, animations.webp),
    ".mp4": PictureFormat(True, partial(animations.video, "mp4"), animations.find_ffmpeg),
    ".webm": PictureFormat(True, partial(animations.video, "webm"), animations.find_ffmpeg),
}
