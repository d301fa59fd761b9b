"""A figure laid out in screen pixels: the five marks that every painter knows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace as change
from PIL import Image

from visualizer.core.geometry import Box, Region, Vec
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Key, PixelSource
from visualizer.figures.draw.style import Colour


class Path(Struct, frozen=True):
    points: Sequence[Vec]
    stroke: Colour | None
    width: float = 1
    closed: bool = False
    fill: Colour | None = None


class Disc(Struct, frozen=True):
    centre: Vec
    radius: float
    stroke: Colour | None
    width: float = 1
    fill: Colour | None = None


class Rects(Struct, frozen=True):
    boxes: Sequence[Box]
    fill: Colour
    rounding: float = 0


class Text(Struct, frozen=True):
    """One line, which fills the width of `box` and is centred in its height."""

    box: Box
    text: str
    colour: Colour
    size: float
    bold: bool = False


class Raster(Struct, frozen=True):
    source: PixelSource
    camera: Camera

    def shrink(self, scale: float) -> int:
        """The power of two that brings source pixels nearest to device pixels in size."""
        return 1 << max(0, round(-math.log2(self.camera.zoom * scale)))

    def pixels(self, scale: float) -> tuple[Image.Image, Box] | None:
        """The visible pixels, and their place on the screen."""
        shrink = self.shrink(scale)
        if (region := self.region(shrink)) is None:
            return None
        return self.source.render(region, shrink), self.camera.box_to_screen(Box.between(*region))

    def region(self, align: int) -> Region | None:
        """The visible source pixels, widened to multiples of `align`."""
        bounds = self.source.bounds
        seen = self.camera.visible.overlap(bounds)
        if seen is None:
            return None
        left, top = (math.floor(edge / align) * align for edge in seen.origin)
        right, bottom = (math.ceil(edge / align) * align for edge in seen.end)
        return left, top, min(right, int(bounds.right)), min(bottom, int(bounds.bottom))


Mark = Path | Disc | Rects | Text | Raster


class Part(NamedTuple):
    """Something in a pane that an author can move or reword."""

    kind: Literal["words", "mark", "legend", "magnifier"]
    box: Box
    words: str = ""
    """Ours, before any rewording, or those of the author's mark."""


@dataclass(frozen=True)
class Pane:
    """Marks clipped to a rectangle. Pixels come first and text last, so painters can batch."""

    box: Box
    background: Colour | None
    marks: Sequence[Mark]
    parts: Sequence[Part] = ()
    camera: Camera | None = None
    keys: Sequence[Key] = ()
    """Those that it does not show itself."""

    @property
    def is_covered(self) -> bool:
        """Whether pixels fill the pane, so that its background need not be drawn."""
        first = self.marks[0] if self.marks else None
        return (
            isinstance(first, Raster)
            and first.source.is_opaque
            and all(map(first.source.bounds.contains, first.camera.visible.corners))
        )


@dataclass(frozen=True)
class Drawing:
    size: Vec
    panes: Sequence[Pane]


def scaled(drawing: Drawing, by: float) -> Drawing:
    def place(box: Box) -> Box:
        return Box(*(part * by for part in box))

    def mark(old: Mark) -> Mark:
        match old:
            case Path():
                return change(old, points=[at * by for at in old.points], width=old.width * by)
            case Disc():
                return Disc(old.centre * by, old.radius * by, old.stroke, old.width * by, old.fill)
            case Rects():
                return Rects([*map(place, old.boxes)], old.fill, old.rounding * by)
            case Text():
                return change(old, box=place(old.box), size=old.size * by)
        seen = old.camera
        return Raster(old.source, Camera(place(seen.viewport), seen.visible.centre, seen.zoom * by))

    panes = (replace(p, box=place(p.box), marks=[*map(mark, p.marks)]) for p in drawing.panes)
    return Drawing(drawing.size * by, list(panes))
