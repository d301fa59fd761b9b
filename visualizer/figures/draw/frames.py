"""What an encoder is given: drawings on demand, so that only one or two are ever held."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from PIL import Image

from visualizer.core.progress import Progress
from visualizer.figures.draw.drawing import Drawing
from visualizer.figures.draw.png_painter import paint_image


class Frames(Protocol):
    scale: int
    alt: str
    milliseconds: Sequence[int]
    """How long each frame shows."""

    def drawing(self, index: int) -> Drawing: ...


def painted(frames: Frames, index: int) -> Image.Image:
    return paint_image(frames.drawing(index), frames.scale)


def each_painted(frames: Frames, progress: Progress) -> Iterator[tuple[Image.Image, int]]:
    """With its milliseconds."""
    for index, milliseconds in enumerate(frames.milliseconds):
        progress(index / len(frames.milliseconds))
        yield painted(frames, index), milliseconds
